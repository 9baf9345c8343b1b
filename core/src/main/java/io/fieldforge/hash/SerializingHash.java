package io.fieldforge.hash;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.internal.arithmetic.digest.ByteFunction;
import io.fieldforge.internal.arithmetic.field.PrimeArithmetic;
import io.fieldforge.internal.backend.HashOps;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.compute.Call;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.internal.values.HostField;
import io.fieldforge.internal.values.IntegerForm;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.HexFormat;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A tree of a hash of bytes. {@link Merkle#of(ByteHash)} says which bytes an element is. */
record SerializingHash(ByteFunction function) implements TreeHash {
    private static final Pattern DIGEST = Pattern.compile("[0-9a-f]{" + 2 * ByteFunction.DIGEST_BYTES + "}");
    private static final int DIGEST_WORDS = ByteFunction.DIGEST_BYTES / Long.BYTES;
    private static final ValueLayout.OfLong WORD = ValueLayout.JAVA_LONG_UNALIGNED;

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
    public Rows hashRows(PrimeField field, int count, int width, Rows elements) {
        PrimeArithmetic arithmetic = HostField.of(field).arithmetic().prime();
        if (!staysInMontgomeryForm(field)) {
            arithmetic.toIntegers(count * width, elements, elements);
        }
        return hashEach(
                count,
                width * arithmetic.bytes(),
                (message, row) -> arithmetic.store(message, 0, width, elements.from(row * width)));
    }

    @Override
    public Rows compress(int count, Rows pairs) {
        return hashEach(
                count,
                2 * digestBytes(),
                (message, row) ->
                        MemorySegment.copy(pairs.words(), pairs.start(2 * row), message, WORD, 0, 2 * DIGEST_WORDS));
    }

    @Override
    public void copyWords(Digest digest, Rows target) {
        copyWords(HexFormat.of().parseHex(((Digest.Bytes) digest).hex()), target);
    }

    @Override
    public boolean gives(Digest digest) {
        return digest instanceof Digest.Bytes(String hex) && DIGEST.matcher(hex).matches();
    }

    /** The writer fills a message from its number. */
    private Rows hashEach(int count, int messageBytes, ObjIntConsumer<MemorySegment> writer) {
        Rows digests = Rows.allocate(count, DIGEST_WORDS);
        byte[] message = new byte[messageBytes];
        UnaryOperator<byte[]> hash = function.forOneThread();
        for (int row = 0; row < count; row++) {
            writer.accept(MemorySegment.ofArray(message), row);
            copyWords(hash.apply(message), digests.from(row));
        }
        return digests;
    }

    private static void copyWords(byte[] digest, Rows target) {
        MemorySegment.copy(MemorySegment.ofArray(digest), WORD, 0, target.words(), target.at(), DIGEST_WORDS);
    }

    private static boolean staysInMontgomeryForm(PrimeField field) {
        return field.equals(SmallFields.BABY_BEAR) || field.equals(SmallFields.KOALA_BEAR);
    }
}
