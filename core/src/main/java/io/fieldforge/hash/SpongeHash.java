package io.fieldforge.hash;

import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.internal.arithmetic.field.Permutation;
import io.fieldforge.internal.backend.HashOps;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.compute.Call;
import io.fieldforge.internal.compute.FieldTransfer;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.internal.values.ElementList;
import io.fieldforge.internal.values.HostField;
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
    public Rows hashRows(PrimeField field, int count, int width, Rows elements) {
        Use use = leaves.apply(width);
        return use.sponge.absorb(use.mode, count, width, elements).every(length());
    }

    @Override
    public Rows compress(int count, Rows pairs) {
        return nodes.sponge
                .absorb(nodes.mode, count, 2 * length(), asElements(pairs))
                .every(length());
    }

    @Override
    public void copyWords(Digest digest, Rows target) {
        ElementList.copyWords(
                HostField.of(nodes.sponge.field()), ((Digest.Elements) digest).values(), asElements(target));
    }

    @Override
    public boolean gives(Digest digest) {
        return digest instanceof Digest.Elements(List<FieldElement> values)
                && values.size() == length()
                && ElementList.areAllIn(nodes.sponge.field(), values);
    }

    private Rows asElements(Rows digests) {
        return new Rows(digests.words(), digests.at(), digests.step() / length());
    }

    private int length() {
        return nodes.mode.outputs();
    }

    private int elementBytes() {
        return nodes.sponge.field().byteLength(Encoding.MONTGOMERY);
    }
}
