package io.fieldforge.hash;

import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.internal.arithmetic.field.Permutation;
import io.fieldforge.internal.backend.HashOps;
import io.fieldforge.internal.compute.Call;
import io.fieldforge.internal.compute.FieldTransfer;
import io.fieldforge.internal.driver.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/**
 * A tree of sponges over a field.
 *
 * @param leaves the sponge for rows of a width
 * @param nodes the sponge for two digests
 */
record SpongeHash(LongFunction<Use> leaves, Use nodes) implements TreeHash {
    record Use(Sponge sponge, Permutation.Mode mode) {}

    @Override
    public int digestBytes() {
        return length() * elementBytes();
    }

    @Override
    public boolean takes(Field field) {
        return field.equals(nodes.sponge.field());
    }

    @Override
    public void hashRows(Call call, Span out, int step, PrimeField field, HashOps.Table rows) {
        Use use = leaves.apply(rows.columns());
        use.sponge.absorb(call, use.mode, out.split(elementBytes()), (long) step * length(), rows);
    }

    @Override
    public void compress(Call call, Span out, int step, Span pairs) {
        nodes.sponge.absorb(
                call,
                nodes.mode,
                out.split(elementBytes()),
                (long) step * length(),
                HashOps.Table.ofRows(pairs.split(elementBytes()), 2L * length()));
    }

    @Override
    public List<Digest> download(Call call, Span digests) {
        List<FieldElement> all = new FieldTransfer(call, nodes.sponge.field()).toList(digests.split(elementBytes()));
        return IntStream.range(0, all.size() / length())
                .<Digest>mapToObj(i -> new Digest.Elements(all.subList(i * length(), (i + 1) * length())))
                .toList();
    }

    @Override
    public List<Digest> hashRows(List<List<FieldElement>> rows) {
        Use use = leaves.apply(rows.getFirst().size());
        return digests(use.sponge.absorb(use.mode, rows));
    }

    @Override
    public List<Digest> compress(List<Digest> pairs) {
        List<List<FieldElement>> rows = new ArrayList<>();
        for (int i = 0; i < pairs.size(); i += 2) {
            rows.add(new ArrayList<>(((Digest.Elements) pairs.get(i)).values()));
            rows.getLast().addAll(((Digest.Elements) pairs.get(i + 1)).values());
        }
        return digests(nodes.sponge.absorb(nodes.mode, rows));
    }

    @Override
    public boolean gives(Digest digest) {
        return digest instanceof Digest.Elements(List<FieldElement> values)
                && values.size() == length()
                && values.stream().allMatch(value -> takes(value.field()));
    }

    private static List<Digest> digests(List<List<FieldElement>> rows) {
        return rows.stream().<Digest>map(Digest.Elements::new).toList();
    }

    private int length() {
        return nodes.mode.outputs();
    }

    private int elementBytes() {
        return nodes.sponge.field().byteLength(Encoding.MONTGOMERY);
    }
}
