package io.fieldforge.poly;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The polynomial of each round, and the value of each table at the end. Immutable.
 *
 * <p>Version 1 of its bytes is "FFSC", then one byte each for the version, the rounds, the degree and the tables; then
 * degree + 1 coefficients for each round, lowest first, and the final values, all as {@link Encoding#BIG_ENDIAN}.
 * Version 2 is written only for more than 255 tables, and gives their number two bytes, high byte first.
 */
public final class SumcheckProof {
    static final int MAX_IN_A_BYTE = 255;

    private static final int MAGIC = 0x46465343;
    private static final int LATEST_VERSION = 2;
    private static final int HEADER_BYTES = 8;

    private final Field field;
    private final int degree;
    private final List<List<FieldElement>> rounds;
    private final List<FieldElement> finalValues;

    SumcheckProof(Field field, int degree, List<List<FieldElement>> rounds, List<FieldElement> finalValues) {
        this.field = field;
        this.degree = degree;
        this.rounds = rounds;
        this.finalValues = finalValues;
    }

    /**
     * Reads what {@link #toBytes} wrote.
     *
     * @throws InvalidInputException if the bytes are malformed, or of a later version
     */
    public static SumcheckProof fromBytes(Field field, byte[] bytes) {
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        if (bytes.length < HEADER_BYTES || buffer.getInt() != MAGIC) {
            throw new InvalidInputException("this is not a sumcheck proof: it does not start with FFSC");
        }
        int version = Byte.toUnsignedInt(buffer.get());
        if (version < 1 || version > LATEST_VERSION) {
            throw new InvalidInputException(
                    "the proof has format version " + version + ", and this release reads 1 to " + LATEST_VERSION);
        }
        int rounds = Byte.toUnsignedInt(buffer.get());
        int degree = Byte.toUnsignedInt(buffer.get());
        int tables = Byte.toUnsignedInt(buffer.get());
        if (version > 1) {
            tables = buffer.hasRemaining() ? tables << Byte.SIZE | Byte.toUnsignedInt(buffer.get()) : 0;
            if (tables <= MAX_IN_A_BYTE) {
                throw new InvalidInputException(
                        "the proof's header is malformed: version 2 is for over 255 tables, not " + tables);
            }
        }
        byte[] element = new byte[field.byteLength(Encoding.BIG_ENDIAN)];
        int expected = buffer.position() + (rounds * (degree + 1) + tables) * element.length;
        if (bytes.length != expected) {
            throw new InvalidInputException(
                    "by its header, a proof over " + field + " has " + expected + " bytes, not " + bytes.length);
        }
        IntFunction<List<FieldElement>> read = count -> IntStream.range(0, count)
                .mapToObj(_ -> {
                    buffer.get(element);
                    return field.fromBytes(element, Encoding.BIG_ENDIAN);
                })
                .toList();
        return new SumcheckProof(
                field,
                degree,
                IntStream.range(0, rounds).mapToObj(_ -> read.apply(degree + 1)).toList(),
                read.apply(tables));
    }

    /** Returns the polynomial of each round, on the host. */
    public List<Polynomial> rounds() {
        return rounds.stream()
                .map(coefficients -> Polynomial.of(field, coefficients))
                .toList();
    }

    /** Returns the value that the prover claims for each table. */
    public List<FieldElement> finalValues() {
        return finalValues;
    }

    /** Returns the versioned bytes. */
    public byte[] toBytes() {
        List<FieldElement> elements = Stream.concat(rounds.stream().flatMap(List::stream), finalValues.stream())
                .toList();
        boolean wide = finalValues.size() > MAX_IN_A_BYTE;
        ByteBuffer buffer = ByteBuffer.allocate(
                HEADER_BYTES + (wide ? 1 : 0) + elements.size() * field.byteLength(Encoding.BIG_ENDIAN));
        buffer.putInt(MAGIC)
                .put((byte) (wide ? 2 : 1))
                .put((byte) rounds.size())
                .put((byte) degree);
        if (wide) {
            buffer.put((byte) (finalValues.size() >> Byte.SIZE));
        }
        buffer.put((byte) finalValues.size());
        elements.forEach(element -> buffer.put(element.toBytes(Encoding.BIG_ENDIAN)));
        return buffer.array();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SumcheckProof proof
                && field.equals(proof.field)
                && Arrays.equals(toBytes(), proof.toBytes());
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(toBytes());
    }

    List<List<FieldElement>> roundCoefficients() {
        return rounds;
    }

    boolean hasShape(SumOfProducts sum, int variables) {
        return field.equals(sum.field())
                && degree == sum.degree()
                && rounds.size() == variables
                && finalValues.size() == sum.tables();
    }
}
