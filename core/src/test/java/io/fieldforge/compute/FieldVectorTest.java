package io.fieldforge.compute;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.InvalidInputException;
import io.fieldforge.Naive;
import io.fieldforge.OnEveryDevice;
import io.fieldforge.Samples;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.reference.NaiveField;
import io.fieldforge.reference.NaivePolynomials;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FieldVectorTest extends OnEveryDevice {
    private static final PrimeField FR = Bls12381.FR;
    private static final NaivePolynomials NAIVE = Naive.polynomials(FR);
    private static final BigInteger P = FR.modulus();

    @Test
    void narrowMatricesOfEveryShapeAreTransposed() {
        for (int[] shape : new int[][] {{1, 1}, {1, 5000}, {5000, 3}, {65, 130}, {64, 64}, {7, 9}}) {
            int height = shape[0];
            int width = shape[1];
            int size = height * width;
            FieldVector two = scope.random(SmallFields.BABY_BEAR, 2L * size, 3);
            List<BigInteger> given = Naive.of(two);
            assertEquals(
                    IntStream.range(0, 2 * size)
                            .mapToObj(i -> given.get(i / size * size + i % height * width + i % size / height))
                            .toList(),
                    Naive.of(two.transpose(height, width)));
        }
    }

    @Test
    void everyFieldMatchesTheReference() {
        compileQuickly();
        Stream<Field> odd = Stream.of(5, 32, 33, 129, 521, 1024)
                .map(bits -> PrimeField.of(Samples.primes(bits).getLast()));
        Stream.concat(Samples.fields().stream(), odd).forEach(field -> {
            NaiveField naive = Naive.field(field);
            List<FieldElement> left = Samples.elements(field, 20);
            List<FieldElement> right = left.reversed().stream()
                    .map(x -> x.isZero() ? field.one() : x)
                    .toList();
            FieldVector a = scope.vector(field, left);
            FieldVector b = scope.vector(field, right);
            Map<FieldVector, BinaryOperator<List<BigInteger>>> results =
                    Map.of(a.add(b), naive::add, a.sub(b), naive::sub, a.mul(b), naive::mul, a.div(b), naive::div);
            results.forEach((result, operation) -> assertEquals(
                    IntStream.range(0, left.size())
                            .mapToObj(i -> operation.apply(Naive.of(left.get(i)), Naive.of(right.get(i))))
                            .toList(),
                    result.toList().stream().map(Naive::of).toList(),
                    field.name()));
            for (Encoding encoding :
                    List.of(Encoding.BIG_ENDIAN, Encoding.LITTLE_ENDIAN, Encoding.MONTGOMERY, Encoding.EVM)) {
                byte[] bytes = Samples.concat(
                        left.stream().map(x -> x.toBytes(encoding)).toList());
                assertArrayEquals(bytes, a.toBytes(encoding));
                assertEquals(left, scope.vector(field, bytes, encoding).toList());
            }
            long[] longs = {0, -1, 12_345, Long.MIN_VALUE, Long.MAX_VALUE};
            assertEquals(
                    LongStream.of(longs).mapToObj(naive::of).toList(),
                    scope.vector(field, longs).toList().stream().map(Naive::of).toList());
            try (Engine java = Engine.open("cpu")) {
                assertEquals(
                        java.scope().random(field, 50, 7).toList(),
                        scope.random(field, 50, 7).toList());
            }
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 31, 32, 33, 127, 128, 129, 257, 1025, 40_001})
    void everyLengthMatchesTheReference(int length) {
        List<BigInteger> x = NAIVE.random(length, random);
        List<BigInteger> y = NAIVE.random(length, random);
        FieldVector a = vector(FR, x);
        FieldVector b = vector(FR, y);
        FieldElement scalar = FR.random(random);
        BigInteger s = scalar.toBigInteger();
        assertEquals(
                NAIVE.zip(x, y, (u, v) -> u.multiply(v.modInverse(P))),
                Naive.of(a.copy().divInPlace(b)));
        assertEquals(
                NAIVE.zip(x, y, (u, v) -> u.add(v.multiply(s))),
                Naive.of(a.copy().addScaledInPlace(b, scalar)));
        assertEquals(
                NAIVE.zip(x, x, (u, _) -> u.add(s).multiply(s).negate().subtract(s)),
                Naive.of(a.add(scalar).mul(scalar).neg().sub(scalar)));
        assertEquals(
                x,
                Naive.of(a.copy()
                        .addInPlace(scalar)
                        .mulInPlace(scalar)
                        .negInPlace()
                        .div(scalar.neg())
                        .subInPlace(scalar)));
        assertEquals(x, Naive.of(a.inverse().inverseInPlace().divInPlace(scalar).mulInPlace(scalar)));
        assertEquals(NAIVE.prefixes(x, BigInteger::add), Naive.of(a.prefixSums()));
        assertEquals(NAIVE.prefixes(x, BigInteger::multiply), Naive.of(a.prefixProducts()));
        assertEquals(NAIVE.evaluate(x, BigInteger.ONE), a.sum().toBigInteger());
        assertEquals(
                x.stream().reduce(BigInteger.ONE, (u, v) -> u.multiply(v).mod(P)),
                a.product().toBigInteger());
        assertEquals(NAIVE.innerProduct(x, y), a.innerProduct(b).toBigInteger());
        assertEquals(
                NAIVE.prefixes(Collections.nCopies(length, s), BigInteger::multiply),
                Naive.of(scope.powers(scalar, scalar, length)));
    }

    @Test
    void operandsMayBeTheReceiverOrOverlapIt() {
        List<BigInteger> x = NAIVE.random(3000, random);
        FieldVector a = vector(FR, x);
        assertEquals(NAIVE.zip(x, x, BigInteger::multiply), Naive.of(a.mulInPlace(a)));
        assertEquals(Collections.nCopies(3000, BigInteger.ONE), Naive.of(a.divInPlace(a)));
        FieldVector b = vector(FR, x);
        b.slice(1, 3000).subInPlace(b.slice(0, 2999));
        assertEquals(x, Naive.of(b.prefixSums()));
        b.setInPlace(vector(FR, x)).slice(1, 3000).setInPlace(b.slice(0, 2999));
        assertEquals(x.subList(0, 2999), Naive.of(b.slice(1, 3000)));
    }

    @Test
    void itemsMoveAsDocumented() {
        for (Field field : List.of(FR, SmallFields.BABY_BEAR, SmallFields.GOLDILOCKS)) {
            FieldVector a = scope.vector(field, 9, 1, 2, 3, 4, 5, 6).slice(1, 7);
            assertArrayEquals(new int[] {1, 2, 3, 4, 5, 6, 0, 0}, a.pad(8).toInts());
            assertArrayEquals(
                    new int[] {1, 5, 3, 0, 2, 6, 4, 0}, a.pad(8).bitReverse().toInts());
            assertArrayEquals(
                    new int[] {1, 3, 2, 4, 5, 0, 6, 0}, a.pad(8).bitReverse(4).toInts());
            assertArrayEquals(
                    new int[] {1, 4, 2, 5, 3, 6, 1, 4, 2, 5, 3, 6},
                    a.repeat(2).transpose(2, 3).toInts());
            assertArrayEquals(
                    new int[] {6, 5, 4, 3, 2, 1, 1},
                    a.reverse().concat(a.slice(0, 1)).toInts());
            assertArrayEquals(
                    new int[] {0, 1, 2, 3, 0, 0, 4, 5, 6, 0},
                    a.columns(3, -1, 4).toInts());
            assertArrayEquals(new int[] {2, 5}, a.columns(3, 1, 2).toInts());
            assertArrayEquals(
                    new int[] {6, 1, 6}, a.gather(scope.indices(5, 0, 5)).toInts());
            assertArrayEquals(new int[] {6, 15}, a.rowSums(3).toInts());
            assertArrayEquals(
                    new int[] {1, -2, 3, -4, 5, -6},
                    a.mulRows(scope.vector(field, new int[] {1, -1})).toInts());
        }
    }

    @Test
    void comparisonNamesTheFirstDifference() {
        FieldVector a = scope.random(FR, 5000, 1);
        FieldVector b = a.copy();
        assertTrue(a.contentEquals(b));
        b.slice(4321, 5000).addInPlace(FR.one());
        assertEquals(OptionalLong.of(4321), a.firstDifference(b));
        assertEquals(OptionalLong.of(17), a.firstDifference(a.slice(0, 17)));
        assertFalse(a.contentEquals(scope.random(FR, 5000, 2)));
    }

    @Test
    void signedIntegersComeBack() {
        long[] longs = {0, 1, -1, Long.MAX_VALUE, Long.MIN_VALUE};
        FieldVector a = scope.vector(FR, longs);
        assertArrayEquals(longs, a.toLongs());
        assertTrue(assertThrows(ArithmeticException.class, a.add(FR.one())::toLongs)
                .getMessage()
                .contains("index 3"));
        assertTrue(assertThrows(ArithmeticException.class, a.sub(FR.one())::toLongs)
                .getMessage()
                .contains("index 4"));
        assertTrue(
                assertThrows(ArithmeticException.class, a::toInts).getMessage().contains("index 3"));
    }

    /** Each edge value stands in both halves of a word, among values that are usual, and the last block has an odd length. */
    @Test
    void narrowFieldsConvertEveryEdgeValue() {
        for (PrimeField field :
                List.of(SmallFields.BABY_BEAR, SmallFields.MERSENNE_31, PrimeField.of(BigInteger.valueOf(97)))) {
            int p = field.modulus().intValueExact();
            for (int edge : new int[] {
                0, -1, p / 2, p / 2 + 1, -p / 2, p - 1, p, -p, -p - 1, Integer.MAX_VALUE, Integer.MIN_VALUE
            }) {
                int[] ints = random.ints(4099, 1 - p, p).toArray();
                ints[random.nextInt(2000)] = edge;
                ints[2049] = edge;
                ints[4098] = edge;
                ByteBuffer bytes = ByteBuffer.allocate(4 * ints.length);
                IntStream.of(ints).forEach(value -> bytes.putInt(Math.floorMod(value, p)));
                FieldVector a = scope.vector(field, ints);
                assertEquals(
                        IntStream.of(ints)
                                .mapToObj(value -> field.element(BigInteger.valueOf(Math.floorMod(value, p))))
                                .toList(),
                        a.toList());
                assertArrayEquals(
                        IntStream.of(ints)
                                .map(value -> Math.floorMod((long) value + p / 2, p) - p / 2)
                                .toArray(),
                        a.toInts());
                if (field.byteLength(Encoding.BIG_ENDIAN) == 4) {
                    assertArrayEquals(bytes.array(), a.toBytes(Encoding.BIG_ENDIAN));
                    assertTrue(a.contentEquals(scope.vector(field, bytes.array(), Encoding.BIG_ENDIAN)));
                    bytes.putInt(4 * 4098, p).putInt(4 * 3001, edge >= 0 && edge < p ? p : edge);
                    assertEquals(
                            OptionalLong.of(3001),
                            assertThrows(
                                            InvalidInputException.class,
                                            () -> scope.vector(field, bytes.array(), Encoding.BIG_ENDIAN))
                                    .index());
                }
            }
        }
    }

    @Test
    void aConfinedSegmentOfManyMegabytesRoundTrips() {
        for (Field field : List.of(FR, Bn254.FP2)) {
            try (Arena arena = Arena.ofConfined()) {
                FieldVector a = scope.random(field, 150_001, 3);
                MemorySegment bytes = arena.allocate(a.length() * field.byteLength(Encoding.EVM));
                a.copyTo(bytes, Encoding.EVM);
                assertEquals(
                        a.get(150_000),
                        field.fromBytes(
                                bytes.asSlice(150_000L * field.byteLength(Encoding.EVM))
                                        .toArray(JAVA_BYTE),
                                Encoding.EVM));
                assertTrue(scope.vector(field, bytes, Encoding.EVM).contentEquals(a));
            }
        }
    }

    @Test
    void severalSegmentsAreReadAndWrittenAsOne() {
        for (Field field : List.of(FR, Bn254.FP2)) {
            try (Arena arena = Arena.ofConfined()) {
                int each = field.byteLength(Encoding.EVM);
                FieldVector a = scope.random(field, 150_001, 3);
                List<MemorySegment> segments = List.of(
                        MemorySegment.ofArray(new byte[0]),
                        MemorySegment.ofArray(new byte[70_000 * each]),
                        arena.allocate(each),
                        MemorySegment.ofArray(new byte[0]),
                        arena.allocate(80_000L * each));
                a.copyTo(segments, Encoding.EVM);
                ByteBuffer joined = ByteBuffer.allocate(150_001 * each);
                segments.forEach(segment -> joined.put(segment.asByteBuffer()));
                assertArrayEquals(a.toBytes(Encoding.EVM), joined.array());
                assertTrue(scope.vector(field, segments, Encoding.EVM).contentEquals(a));

                segments.getLast().asByteBuffer().put(0, (byte) -1);
                assertEquals(
                        OptionalLong.of(70_001),
                        assertThrows(InvalidInputException.class, () -> scope.vector(field, segments, Encoding.EVM))
                                .index());
                List<MemorySegment> cutWithin = List.of(arena.allocate(each - 1L), arena.allocate(1));
                assertThrows(InvalidInputException.class, () -> scope.vector(field, cutWithin, Encoding.EVM));
                assertThrows(InvalidInputException.class, () -> a.slice(0, 1).copyTo(cutWithin, Encoding.EVM));
                assertThrows(InvalidInputException.class, () -> a.copyTo(segments.subList(0, 4), Encoding.EVM));
                assertEquals(
                        0,
                        scope.vector(field, List.<MemorySegment>of(), Encoding.EVM)
                                .length());
            }
        }
    }

    @Test
    void aSparseMatrixTakesEntriesInAnyOrder() {
        int entries = 3000;
        // Row 0 is long, and the last row is empty.
        int[] rows = IntStream.range(0, entries)
                .map(k -> k % 2 == 0 ? 0 : random.nextInt(40))
                .toArray();
        int[] columns = random.ints(entries, 0, 70).toArray();
        List<BigInteger> values = NAIVE.random(entries, random);
        List<BigInteger> x = NAIVE.random(70, random);
        List<BigInteger> expected = new ArrayList<>(Collections.nCopies(41, BigInteger.ZERO));
        for (int k = 0; k < entries; k++) {
            expected.set(
                    rows[k],
                    expected.get(rows[k])
                            .add(values.get(k).multiply(x.get(columns[k])))
                            .mod(P));
        }
        try (SparseMatrix matrix = SparseMatrix.of(41, 70, rows, columns, vector(FR, values))) {
            assertEquals(expected, Naive.of(matrix.mul(vector(FR, x))));
        }
        assertRefused("at index 0", () -> SparseMatrix.of(1, 1, new int[] {0}, new int[] {1}, scope.zeros(FR, 1)));
    }

    /** In Java, a list this long is downloaded in several pieces. */
    @Test
    void aListAndItsPartsAreFixedAndOutliveTheVector() {
        int length = 40_000 * Runtime.getRuntime().availableProcessors();
        List<FieldElement> all;
        try (FieldVector numbers = scope.vector(FR, LongStream.range(0, length).toArray())) {
            all = numbers.toList();
        }
        assertEquals(IntStream.range(0, length).mapToObj(FR::element).toList(), all);
        List<FieldElement> part = all.subList(10, length).subList(length - 13, length - 11);
        assertEquals(List.of(FR.element(length - 3), FR.element(length - 2)), part);
        assertThrows(IndexOutOfBoundsException.class, () -> part.get(2));
        assertThrows(IndexOutOfBoundsException.class, () -> part.subList(1, 3));
        assertThrows(UnsupportedOperationException.class, () -> part.set(0, FR.one()));
        assertEquals(List.of(), scope.zeros(FR, 0).toList());
    }

    @Test
    void divisionByZeroNamesTheIndexAndChangesNothing() {
        FieldVector a = scope.vector(FR, 3, 4, 0, 5, 0);
        assertEquals(
                "division by zero at index 2",
                assertThrows(ArithmeticException.class, a::inverseInPlace).getMessage());
        assertThrows(ArithmeticException.class, () -> a.divInPlace(a));
        assertArrayEquals(new int[] {3, 4, 0, 5, 0}, a.toInts());
    }

    @Test
    void badInputIsRefused() {
        byte[] bytes = new byte[32 * 500];
        System.arraycopy(P.toByteArray(), 0, bytes, 32 * 321, 32);
        Arrays.fill(bytes, 32 * 400, 32 * 500, (byte) -1);
        FieldVector a = scope.zeros(FR, 6);
        long before = engine.memoryInUse();
        assertRefused(
                "at index 321: the value is past the modulus", () -> scope.vector(FR, bytes, Encoding.BIG_ENDIAN));
        assertRefused("not a whole number", () -> scope.vector(FR, new byte[33], Encoding.BIG_ENDIAN));
        assertRefused("lengths differ", () -> a.add(a.slice(0, 5)));
        assertRefused("bn254-fr", () -> a.mul(Bn254.FR.one()));
        assertRefused("power of two", a::bitReverse);
        assertRefused("cannot pad", () -> a.pad(5));
        assertRefused("rows of 4", () -> a.transpose(4, 2));
        assertRefused("negative", () -> scope.zeros(FR, -1));
        assertRefused("negative", () -> scope.indices(0, -1));
        assertThrows(IndexOutOfBoundsException.class, () -> a.get(6));
        assertEquals(before, engine.memoryInUse());
        assertRefused("past a vector of 6", () -> a.gather(scope.indices(6)));
    }

    @Test
    void intsAreSignedInEveryField() {
        int[] ints = {0, 1, -1, Integer.MAX_VALUE, Integer.MIN_VALUE};
        for (Field field :
                List.of(Bn254.FR, SmallFields.GOLDILOCKS, SmallFields.KOALA_BEAR, SmallFields.KOALA_BEAR_4)) {
            assertEquals(
                    IntStream.of(ints).mapToObj(field::element).toList(),
                    scope.vector(field, ints).toList());
            assertEquals(0, scope.vector(field, new int[0]).length());
        }
    }

    @Test
    void aHistogramOfMostlyEqualValuesCountsThemAll() {
        int[] values =
                random.ints(300_000, 0, 12).map(value -> value < 4 ? value : 2).toArray();
        long[] counts = new long[5];
        IntStream.of(values).forEach(value -> counts[value]++);
        assertArrayEquals(
                counts, scope.vector(SmallFields.BABY_BEAR, values).histogram(5).toLongs());
    }
}
