package io.fieldforge.compute;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.fieldforge.InvalidInputException;
import io.fieldforge.OnEveryDevice;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.reference.NaivePolynomials;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Vectors that are long enough for several threads, and for the loops that only many short rows repay. Plain loops give the answers. */
class LongVectorsTest extends OnEveryDevice {
    private static final List<Field> OF_EACH_SIZE =
            List.of(SmallFields.KOALA_BEAR, SmallFields.GOLDILOCKS, SmallFields.KOALA_BEAR_4, Bn254.FR, Bls12381.FP);
    private static final int ROWS = 601;
    private static final int LONG = 700_001;

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 5, 7, 8, 9, 31, 100})
    void shortRowsMoveAsTheirIndicesSay(int width) {
        for (Field field : OF_EACH_SIZE) {
            // What lies around the view must not be read into a result.
            FieldVector rows = scope.random(field, ROWS * width + 9L, width).slice(4, 4 + ROWS * width);
            int length = ROWS * width;
            assertTakes(rows, rows.reverse(), length, i -> length - 1 - i);
            assertTakes(rows, rows.repeatRows(width, 3), 3 * length, i -> i / (3 * width) * width + i % width);
            assertTakes(rows, rows.columns(width, width - 1, width), ROWS, i -> i * width + width - 1);
            int wider = width + 3;
            assertTakes(
                    rows,
                    rows.columns(width, -1, width + 2),
                    ROWS * wider,
                    i -> i % wider < 1 || i % wider > width ? -1 : i / wider * width + i % wider - 1);
            assertTakes(rows, rows.transpose(ROWS, width), length, i -> i % ROWS * width + i / ROWS);
            assertTakes(rows, rows.transpose(width, ROWS), length, i -> i % width * ROWS + i / width);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4, 32, 64})
    void shortRowsReverseTheirBits(int width) {
        int length = 9000 / width * width;
        for (Field field : OF_EACH_SIZE) {
            FieldVector rows = scope.random(field, length + 9L, width).slice(3, 3 + length);
            List<Integer> order = NaivePolynomials.bitReverse(
                    IntStream.range(0, width).boxed().toList());
            assertTakes(rows, rows.bitReverse(width), length, i -> i - i % width + order.get(i % width));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 17, 64, 65, 257, 1000})
    void eachRowHasItsSumAndItsValue(int width) {
        int count = 141;
        for (Field field : OF_EACH_SIZE) {
            FieldVector rows =
                    scope.random(field, (long) count * width + 1, width).slice(1, (long) count * width + 1);
            FieldVector points = scope.random(field, count, 0);
            List<FieldElement> sums = rows.rowSums(width).toList();
            List<FieldElement> values =
                    PolynomialRows.of(rows, count).evaluate(points).toList();
            List<FieldElement> items = rows.toList();
            for (int i = 0; i < count; i++) {
                List<FieldElement> row = items.subList(i * width, (i + 1) * width);
                FieldElement x = points.get(i);
                assertEquals(row.stream().reduce(field.zero(), FieldElement::add), sums.get(i));
                assertEquals(
                        row.reversed().stream()
                                .reduce(field.zero(), (sum, next) -> sum.mul(x).add(next)),
                        values.get(i));
            }
        }
    }

    @Test
    void aSearchFindsTheFirstOrLastOfSeveral() {
        for (int index : new int[] {0, 4095, 4096, 300_000, LONG - 2}) {
            int[] values = new int[LONG];
            values[index] = 1 << 16;
            assertEquals(index + 1, scope.vector(SmallFields.KOALA_BEAR, values).trimmedLength());
            values[LONG - 1] = 1;
            assertEquals(
                    OptionalLong.of(index),
                    scope.vector(SmallFields.KOALA_BEAR, values)
                            .firstDifference(scope.zeros(SmallFields.KOALA_BEAR, LONG)));
        }
    }

    @Test
    void aHistogramCountsEveryPartAndNamesTheFirstValueOutside() {
        int[] values = random.ints(LONG, 0, 1000).toArray();
        long[] counts = new long[1000];
        IntStream.of(values).forEach(value -> counts[value]++);
        assertArrayEquals(
                counts,
                scope.vector(SmallFields.KOALA_BEAR, values).histogram(1000).toLongs());
        values[LONG - 1] = -1;
        values[LONG / 2] = 1000;
        FieldVector outside = scope.vector(SmallFields.KOALA_BEAR, values);
        assertEquals(
                OptionalLong.of(LONG / 2),
                assertThrows(InvalidInputException.class, () -> outside.histogram(1000))
                        .index());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, ROWS})
    void aLargeSparseMatrixKeepsEveryEntry(int rowsInUse) {
        int entries = 70_000;
        int[] rows = random.ints(entries, 0, rowsInUse)
                .map(row -> (row + ROWS / 2) % ROWS)
                .toArray();
        int[] columns = random.ints(entries, 0, 99).toArray();
        int[] values = random.ints(entries, -99, 99).toArray();
        int[] x = random.ints(99, -99, 99).toArray();
        long[] expected = new long[ROWS];
        IntStream.range(0, entries).forEach(k -> expected[rows[k]] += (long) values[k] * x[columns[k]]);
        Field field = SmallFields.KOALA_BEAR;
        try (SparseMatrix matrix = SparseMatrix.of(ROWS, x.length, rows, columns, scope.vector(field, values))) {
            assertArrayEquals(expected, matrix.mul(scope.vector(field, x)).toLongs());
        }
    }

    @Test
    void longsOfEverySizeReduceInANarrowField() {
        long p = SmallFields.BABY_BEAR.modulus().longValueExact();
        for (long edge : new long[] {0, p, -p, 1L << 31, -(1L << 31) - 1, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE}) {
            long[] values = random.longs(4099, 1 - p, p).toArray();
            values[random.nextInt(values.length)] = edge;
            assertArrayEquals(
                    LongStream.of(values)
                            .map(value -> (Math.floorMod(value, p) + p / 2) % p - p / 2)
                            .toArray(),
                    scope.vector(SmallFields.BABY_BEAR, values).toLongs());
        }
    }

    /** An index of −1 stands for zero. */
    private static void assertTakes(FieldVector source, FieldVector moved, int length, IntUnaryOperator index) {
        List<FieldElement> items = source.toList();
        assertEquals(
                IntStream.range(0, length)
                        .map(index)
                        .mapToObj(i -> i < 0 ? source.field().zero() : items.get(i))
                        .toList(),
                moved.toList());
    }
}
