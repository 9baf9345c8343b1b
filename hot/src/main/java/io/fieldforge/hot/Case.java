package io.fieldforge.hot;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.reference.NaivePolynomials;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Consumer;

/** One case: its seeded input, its memory of every kind, and its comparisons. */
final class Case implements AutoCloseable {
    private final Random random;
    private final Scope scope;
    private final List<MemoryKind> kinds;
    private final Arena arena = Arena.ofAuto();

    /** Where a caller's bytes can be. */
    enum MemoryKind {
        BYTES,
        NATIVE,
        INTS,
        LONGS;

        /**
         * The kinds that one JVM alternates between. The JIT compiles a call one way if it has seen two classes of segment there,
         * and another way for more, so JVMs differ in this.
         */
        static List<MemoryKind> forSeed(long seed) {
            return switch (Math.floorMod(seed, 3)) {
                case 0 -> List.of(BYTES, INTS);
                case 1 -> List.of(BYTES, NATIVE);
                default -> List.of(values());
            };
        }
    }

    Case(Engine engine, List<MemoryKind> kinds, long seed) {
        this.kinds = kinds;
        random = new Random(seed);
        scope = engine.scope();
    }

    Random random() {
        return random;
    }

    Scope scope() {
        return scope;
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Mostly uniform values, and some at the edges of the field. */
    List<BigInteger> integers(PrimeField field, int length) {
        BigInteger p = field.modulus();
        List<BigInteger> edges = List.of(BigInteger.ZERO, BigInteger.ONE, p.shiftRight(1), p.subtract(BigInteger.ONE));
        return new NaivePolynomials(p)
                .random(length, random).stream()
                        .map(value -> random.nextInt(16) == 0 ? pick(edges) : value)
                        .toList();
    }

    /** Uploads the values through memory of a random kind. */
    FieldVector vector(Field field, List<BigInteger> coefficients) {
        Encoding encoding = pick(List.of(Encoding.BIG_ENDIAN, Encoding.LITTLE_ENDIAN));
        return scope.vector(field, holding(Integers.bytes(field, coefficients, encoding)), encoding);
    }

    /** Downloads the vector through memory of a random kind, and compares its coefficients. */
    void expect(String what, List<BigInteger> expected, FieldVector actual) {
        Encoding encoding = pick(List.of(Encoding.BIG_ENDIAN, Encoding.LITTLE_ENDIAN));
        byte[] bytes = Integers.bytes(actual.field(), expected, encoding);
        expect(what, bytes, written(bytes.length, target -> actual.copyTo(target, encoding)));
    }

    void expect(String what, Object expected, Object actual) {
        if (!Objects.deepEquals(expected, actual)) {
            throw new AssertionError(what + ": expected " + shown(expected) + ", but got " + shown(actual));
        }
    }

    MemorySegment holding(byte[] bytes) {
        MemorySegment memory = memory(bytes.length);
        MemorySegment.copy(bytes, 0, memory, JAVA_BYTE, 0, bytes.length);
        return memory;
    }

    byte[] written(int length, Consumer<MemorySegment> write) {
        MemorySegment memory = memory(length);
        write.accept(memory);
        return memory.toArray(JAVA_BYTE);
    }

    @Override
    public void close() {
        scope.close();
    }

    private MemorySegment memory(int length) {
        return switch (pick(kinds)) {
            case BYTES -> MemorySegment.ofArray(new byte[length]);
            case INTS ->
                MemorySegment.ofArray(new int[length / Integer.BYTES + 1]).asSlice(0, length);
            case LONGS ->
                MemorySegment.ofArray(new long[length / Long.BYTES + 1]).asSlice(0, length);
            case NATIVE -> arena.allocate(length);
        };
    }

    private static String shown(Object value) {
        String text = value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value.toString();
        return text.length() > 400 ? text.substring(0, 400) + "..." : text;
    }
}
