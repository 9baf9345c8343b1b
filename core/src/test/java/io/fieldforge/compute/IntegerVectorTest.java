package io.fieldforge.compute;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.Naive;
import io.fieldforge.OnEveryDevice;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.Secp256k1;
import io.fieldforge.algebra.SmallFields;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.IntFunction;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IntegerVectorTest extends OnEveryDevice {
    @Test
    void elementsGiveTheirDigitsAndTheirIntegers() {
        Map<Field, Integer> counts =
                Map.of(SmallFields.MERSENNE_31, 2, SmallFields.GOLDILOCKS_2, 4, Secp256k1.FP, 16, Bls12381.FP, 24);
        counts.forEach((field, count) -> {
            FieldVector elements = scope.random(field, 40, 1)
                    .concat(scope.vector(field, 0, -1, 1 << 15))
                    .slice(1, 43);
            long[] digits = elements.coefficients().toList().stream()
                    .map(FieldElement::toBigInteger)
                    .flatMapToLong(value -> IntStream.range(0, count)
                            .mapToLong(i -> value.shiftRight(16 * i).longValue() & 0xffff))
                    .toArray();
            assertArrayEquals(digits, elements.toDigits().toLongs());
            assertEquals(0, elements.slice(0, 0).toDigits().length());
        });
        long[] integers = {0, -1, Long.MAX_VALUE, Long.MIN_VALUE};
        FieldVector elements = scope.vector(Secp256k1.FP, integers);
        assertArrayEquals(integers, elements.toIntegers().toLongs());
        assertThrows(ArithmeticException.class, () -> elements.add(elements).toIntegers());
    }

    @ParameterizedTest
    @CsvSource({"0,8,8", "1,8,8", "1031,15,15", "70001,31,31", "300,40,20", "300,8,54"})
    void entriesCombineAsLongsDo(int length, int leftBits, int rightBits) {
        long[] a = draw(length, leftBits);
        long[] b = draw(length, rightBits);
        long[] positive = LongStream.of(b).map(x -> Math.abs(x) + 1).toArray();
        IntegerVector left = scope.integers(a);
        assertArrayEquals(zip(a, b, Math::addExact), left.add(scope.integers(b)).toLongs());
        assertArrayEquals(
                zip(a, b, Math::subtractExact), left.sub(scope.integers(b)).toLongs());
        assertArrayEquals(
                zip(a, b, Math::multiplyExact), left.mul(scope.integers(b)).toLongs());
        assertArrayEquals(
                zip(a, positive, Math::floorDiv),
                left.floorDiv(scope.integers(positive)).toLongs());
        assertArrayEquals(
                zip(a, positive, Math::floorMod),
                left.floorMod(scope.integers(positive)).toLongs());
        for (long divisor : new long[] {1, 7, 64, 1L << 40}) {
            assertArrayEquals(
                    zip(a, a, (x, _) -> Math.floorDiv(x, divisor)),
                    left.floorDiv(scope.integers(divisor)).toLongs());
            assertArrayEquals(
                    zip(a, a, (x, _) -> Math.floorMod(x, divisor)),
                    left.floorMod(scope.integers(divisor)).toLongs());
        }
    }

    @Test
    void aResultTakesTheBitsThatItNeeds() {
        IntegerVector top = scope.integers(Integer.MAX_VALUE, Integer.MIN_VALUE, 0L);
        assertEquals(32, top.bits());
        IntegerVector wider = top.add(scope.integers(1));
        assertEquals(64, wider.bits());
        assertEquals(new IntegerRange(Integer.MIN_VALUE + 1L, 1L << 31), wider.range());
        assertEquals(32, wider.sub(scope.integers(1)).bits());
        assertEquals(OptionalLong.of(0), top.firstDifference(wider));
        assertTrue(wider.concat(top).slice(3, 6).contentEquals(top));
        assertThrows(ArithmeticException.class, () -> top.setInPlace(wider));
        assertArrayEquals(top.toLongs(), wider.setInPlace(top).toLongs());
    }

    @Test
    void theEndsOfTheRangeDivideRightly() {
        IntegerVector ends = scope.integers(Long.MIN_VALUE, Long.MAX_VALUE, -1);
        for (long divisor : new long[] {3, Long.MAX_VALUE}) {
            long[] all = ends.toLongs();
            assertArrayEquals(
                    zip(all, all, (x, _) -> Math.floorDiv(x, divisor)),
                    ends.floorDiv(scope.integers(divisor)).toLongs());
            assertArrayEquals(
                    zip(all, all, (x, _) -> Math.floorMod(x, divisor)),
                    ends.floorMod(scope.integers(divisor)).toLongs());
        }
    }

    @Test
    void intsNextToAMultipleOfTheDivisorDivideRightly() {
        for (int divisor : new int[] {1, 3, 46_341, (1 << 30) + 1, Integer.MAX_VALUE - 1, Integer.MAX_VALUE}) {
            int top = Integer.MAX_VALUE / divisor * divisor;
            int[] ints = {Integer.MIN_VALUE, Integer.MAX_VALUE, top, top - 1, -top, -top - 1, 1 - top, 0, -1};
            assertArrayEquals(
                    IntStream.of(ints).mapToLong(x -> Math.floorDiv(x, divisor)).toArray(),
                    scope.integers(ints)
                            .floorDiv(scope.integers(new int[] {divisor}))
                            .toLongs());
            assertArrayEquals(
                    IntStream.of(ints).mapToLong(x -> Math.floorMod(x, divisor)).toArray(),
                    scope.integers(ints)
                            .floorMod(scope.integers(new int[] {divisor}))
                            .toLongs());
        }
    }

    @Test
    void whatCouldOverflowIsRefused() {
        IntegerVector large = scope.integers(1L << 62, 1L << 62);
        IntegerVector root = scope.integers(1L << 31, 1L << 31);
        for (Executable call : List.<Executable>of(
                () -> large.add(large),
                () -> large.mul(root),
                () -> large.rowSums(2),
                () -> root.matmul(root, 1, 2, 1),
                () -> scope.integers(0).sub(scope.integers(Long.MIN_VALUE)))) {
            assertTrue(
                    assertThrows(ArithmeticException.class, call).getMessage().contains("could overflow"));
        }
        assertThrows(ArithmeticException.class, () -> root.floorDiv(scope.integers(1, 0)));
        assertThrows(ArithmeticException.class, () -> root.floorMod(scope.integers(-3)));
        assertRefused("the table has 2", () -> scope.integers(0, 2).lookUp(root));
        assertRefused("lengths differ", () -> root.add(scope.integers(1, 2, 3)));
        assertRefused("lengths differ", () -> root.matmul(root.repeat(2), 1, 2, 1));
    }

    @ParameterizedTest
    @CsvSource({"1,1,1,1,8", "3,5,7,2,8", "2,65,33,67,15", "1,130,70,1,25", "1,3,5,1100,15", "2,9,18,17,36"})
    void matricesMultiplyAsThePlainLoopDoes(int batch, int rows, int inner, int columns, int bits) {
        long[] a = draw(batch * rows * inner, bits);
        long[] b = draw(batch * inner * columns, Math.min(bits, 20));
        long[] expected = new long[batch * rows * columns];
        Arrays.setAll(
                expected,
                i -> IntStream.range(0, inner)
                        .mapToLong(k -> a[i / columns * inner + k]
                                * b[(i / columns / rows * inner + k) * columns + i % columns])
                        .sum());
        assertArrayEquals(
                expected,
                scope.integers(a)
                        .matmul(scope.integers(b), rows, inner, columns)
                        .toLongs());
    }

    @ParameterizedTest
    @CsvSource({"1,1,31", "2500,3,31", "40001,5,31", "3,2500,31", "1,70001,31", "2500,3,40", "3,2500,40"})
    void rowsAreSummedAndSearched(int rows, int rowLength, int bits) {
        long[] a = draw(rows * rowLength, bits);
        IntFunction<LongStream> row = i -> Arrays.stream(a, i * rowLength, (i + 1) * rowLength);
        IntegerVector vector = scope.integers(a);
        assertArrayEquals(
                IntStream.range(0, rows).mapToLong(i -> row.apply(i).sum()).toArray(),
                vector.rowSums(rowLength).toLongs());
        assertArrayEquals(
                IntStream.range(0, rows)
                        .mapToLong(i -> row.apply(i).max().orElseThrow())
                        .toArray(),
                vector.rowMaxima(rowLength).toLongs());
        assertArrayEquals(
                IntStream.range(0, 3 * rows)
                        .boxed()
                        .flatMapToLong(i -> row.apply(i / 3))
                        .toArray(),
                vector.repeatRows(rowLength, 3).toLongs());
        long[] indices = random.longs(100, 0, a.length).toArray();
        assertArrayEquals(
                zip(indices, indices, (i, _) -> a[(int) i]),
                scope.integers(indices).lookUp(vector).toLongs());
    }

    @ParameterizedTest
    @CsvSource({
        "1,1,1,8",
        "3,700,1,15",
        "2,5,300,63",
        "1,300,3,63",
        "1,100,20,31",
        "3,70,30,15",
        "60,70,1,31",
        "1,200,40,39",
        "1,200,40,40"
    })
    void rowsCombineWithWeightsInAnyPrimeField(int matrices, int rows, int rowLength, int bits) {
        long[] a = draw(matrices * rows * rowLength, bits);
        a[0] = -1L << bits;
        for (PrimeField field : List.of(Bls12381.FR, SmallFields.GOLDILOCKS, SmallFields.BABY_BEAR)) {
            List<BigInteger> weights = Naive.polynomials(field).random(rows, random);
            List<BigInteger> expected = IntStream.range(0, matrices * rowLength)
                    .mapToObj(i -> IntStream.range(0, rows)
                            .mapToObj(k -> weights.get(k)
                                    .multiply(BigInteger.valueOf(
                                            a[(i / rowLength * rows + k) * rowLength + i % rowLength])))
                            .reduce(BigInteger.ZERO, BigInteger::add)
                            .mod(field.modulus()))
                    .toList();
            assertEquals(expected, Naive.of(scope.integers(a).combineRows(vector(field, weights), rowLength)));
            List<BigInteger> residues = LongStream.of(a)
                    .mapToObj(x -> BigInteger.valueOf(x).mod(field.modulus()))
                    .toList();
            assertEquals(residues, Naive.of(scope.integers(a).toField(field)));
            assertEquals(residues.getFirst(), field.element(a[0]).toBigInteger());
            if (rowLength == 1) {
                assertEquals(expected, Naive.integers(field.weightedSums(a, Naive.elements(field, weights))));
            }
        }
    }

    /** The lowest word of this modulus is 1 and the next is 0, so a negative value borrows twice. */
    @Test
    void aBorrowRunsThroughTheWordsOfTheModulus() {
        PrimeField field =
                PrimeField.of(new BigInteger("800000000000011000000000000000000000000000000000000000000000001", 16));
        assertEquals(field.modulus().subtract(BigInteger.TWO), field.element(-2).toBigInteger());
    }

    private long[] draw(int length, int bits) {
        return random.longs(length).map(x -> x >> (63 - bits)).toArray();
    }

    private static long[] zip(long[] a, long[] b, LongBinaryOperator operation) {
        return IntStream.range(0, a.length)
                .mapToLong(i -> operation.applyAsLong(a[i], b[i]))
                .toArray();
    }

    @Test
    void anOuterProductHasEveryPair() {
        for (Field field : List.of(Bn254.FR, SmallFields.KOALA_BEAR, SmallFields.GOLDILOCKS_2)) {
            List<FieldElement> rows = scope.random(field, 37, 1).toList();
            for (int length : new int[] {1, 3, 1100}) {
                List<FieldElement> columns = scope.random(field, length, 2).toList();
                assertEquals(
                        rows.stream()
                                .flatMap(row -> columns.stream().map(row::mul))
                                .toList(),
                        scope.vector(field, rows)
                                .outer(scope.vector(field, columns))
                                .toList());
            }
        }
    }
}
