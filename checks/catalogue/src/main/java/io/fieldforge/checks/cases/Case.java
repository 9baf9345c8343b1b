package io.fieldforge.checks.cases;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.fieldforge.InvalidInputException;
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
import java.util.OptionalLong;
import java.util.Random;
import java.util.function.Consumer;

/** One run of a case: its seeded input, its memory of every kind, and its comparisons. A comparison that fails throws {@link Mismatch}. */
public final class Case implements AutoCloseable {
    /** A result differs from the reference. */
    public static final class Mismatch extends RuntimeException {
        Mismatch(String message) {
            super(message);
        }
    }

    private boolean plantsError;
    private final Random random;
    private final Scope scope;
    private final List<MemoryKind> kinds;
    private final Arena arena = Arena.ofAuto();

    /** Where a caller's bytes can be. */
    public enum MemoryKind {
        BYTES,
        NATIVE,
        INTS,
        LONGS;

        /**
         * The kinds that one JVM alternates between. The JIT compiles a call one way if it has seen two classes of segment there,
         * and another way for more, so JVMs differ in this.
         */
        public static List<MemoryKind> forSeed(long seed) {
            return switch (Math.floorMod(seed, 3)) {
                case 0 -> List.of(BYTES, INTS);
                case 1 -> List.of(BYTES, NATIVE);
                default -> List.of(values());
            };
        }
    }

    public Case(Engine engine, List<MemoryKind> kinds, long seed) {
        this.kinds = kinds;
        random = new Random(seed);
        scope = engine.scope();
    }

    public Random random() {
        return random;
    }

    public Scope scope() {
        return scope;
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** From now on, one bit of each vector that is downloaded is flipped, which shows that the comparisons can fail. */
    public void plantError() {
        plantsError = true;
    }

    /** A size from 1 to one of the bounds. */
    public int size(Integer... bounds) {
        return 1 + random.nextInt(pick(List.of(bounds)));
    }

    /** Mostly uniform values, and some at the edges of the field. */
    public List<BigInteger> integers(PrimeField field, int length) {
        List<BigInteger> edges = Integers.edges(field);
        return new NaivePolynomials(field.modulus())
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
    public void expect(String what, List<BigInteger> expected, FieldVector actual) {
        Encoding encoding = pick(List.of(Encoding.BIG_ENDIAN, Encoding.LITTLE_ENDIAN));
        byte[] bytes = Integers.bytes(actual.field(), expected, encoding);
        expect(what, bytes, written(bytes.length, target -> actual.copyTo(target, encoding)));
    }

    public void expect(String what, Object expected, Object actual) {
        if (!Objects.deepEquals(expected, actual)) {
            throw new Mismatch(what + ": expected " + shown(expected) + ", but got " + shown(actual));
        }
    }

    void expectRefusalAt(long index, String what, Runnable call) {
        try {
            call.run();
        } catch (InvalidInputException e) {
            expect("the index of " + what, OptionalLong.of(index), e.index());
            return;
        }
        throw new Mismatch(what + " was not refused");
    }

    MemorySegment holding(byte[] bytes) {
        MemorySegment memory = memory(bytes.length);
        MemorySegment.copy(bytes, 0, memory, JAVA_BYTE, 0, bytes.length);
        return memory;
    }

    byte[] written(int length, Consumer<MemorySegment> write) {
        MemorySegment memory = memory(length);
        write.accept(memory);
        byte[] bytes = memory.toArray(JAVA_BYTE);
        if (plantsError && length > 0) {
            bytes[length / 2] ^= 1;
        }
        return bytes;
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
