package io.fieldforge.hash;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.internal.arithmetic.digest.ByteFunction;
import io.fieldforge.internal.backend.HashOps;
import io.fieldforge.internal.compute.Call;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.internal.values.IntegerForm;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/** A tree of a hash of bytes. {@link Merkle#of(ByteHash)} says which bytes an element is. */
record SerializingHash(ByteFunction function) implements TreeHash {
    private static final Pattern DIGEST = Pattern.compile("[0-9a-f]{" + 2 * ByteFunction.DIGEST_BYTES + "}");

    @Override
    public int digestBytes() {
        return ByteFunction.DIGEST_BYTES;
    }

    @Override
    public boolean takes(Field field) {
        return field.degree() == 1;
    }

    @Override
    public void hashRows(Call call, Span out, int step, PrimeField field, HashOps.Table rows) {
        Span items = rows.items();
        if (!staysInMontgomeryForm(field)) {
            items = call.temporary().like(items);
            call.stream().field(field).encode(items, rows.items(), IntegerForm.of(Encoding.LITTLE_ENDIAN));
        }
        call.stream().hashes().digest(function, out, step, rows.on(items), rows.columns() * items.itemBytes());
    }

    @Override
    public void compress(Call call, Span out, int step, Span pairs) {
        call.stream().hashes().digest(function, out, step, HashOps.Table.ofRows(pairs, 2), 2L * digestBytes());
    }

    @Override
    public List<Digest> download(Call call, Span digests) {
        byte[] bytes = call.stream().download(digests).toArray(JAVA_BYTE);
        return IntStream.range(0, (int) digests.length())
                .<Digest>mapToObj(i ->
                        new Digest.Bytes(HexFormat.of().formatHex(bytes, i * digestBytes(), (i + 1) * digestBytes())))
                .toList();
    }

    @Override
    public List<Digest> hashRows(List<List<FieldElement>> rows) {
        return rows.stream()
                .map(row -> {
                    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                    row.forEach(element -> bytes.writeBytes(serialized(element)));
                    return hash(bytes.toByteArray());
                })
                .toList();
    }

    @Override
    public List<Digest> compress(List<Digest> pairs) {
        return pairs.stream()
                .map(digest -> ((Digest.Bytes) digest).hex())
                .gather(Gatherers.windowFixed(2))
                .map(pair -> hash(HexFormat.of().parseHex(String.join("", pair))))
                .toList();
    }

    @Override
    public boolean gives(Digest digest) {
        return digest instanceof Digest.Bytes(String hex) && DIGEST.matcher(hex).matches();
    }

    private Digest hash(byte[] message) {
        return new Digest.Bytes(HexFormat.of().formatHex(function.hash(message)));
    }

    private static byte[] serialized(FieldElement element) {
        PrimeField field = element.field().primeField();
        byte[] bytes = element.toBytes(staysInMontgomeryForm(field) ? Encoding.MONTGOMERY : Encoding.LITTLE_ENDIAN);
        return Arrays.copyOf(bytes, field.byteLength(Encoding.MONTGOMERY));
    }

    private static boolean staysInMontgomeryForm(PrimeField field) {
        return field.equals(SmallFields.BABY_BEAR) || field.equals(SmallFields.KOALA_BEAR);
    }
}
