package io.fieldforge.checks.cases;

import io.fieldforge.algebra.Field;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PolynomialRows;
import io.fieldforge.poly.Polynomial;
import io.fieldforge.reference.NaiveField;
import io.fieldforge.reference.NaivePolynomials;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Vectors that fill some blocks and tiles, read as rows of any length, and held against the reference. */
final class BlockCases {
    private final Case one;
    private final Field field;
    private final NaiveField naive;

    /** Each is its coefficients. None is zero, since that would hide every later product. */
    private final List<List<BigInteger>> values;

    private final FieldVector vector;
    private final int rows;
    private final int rowLength;

    private BlockCases(Case one, Field field, int rows, int rowLength) {
        this.one = one;
        this.field = field;
        this.rows = rows;
        this.rowLength = rowLength;
        naive = Integers.reference(field);
        values = one.integers(field.primeField(), rows * rowLength * field.degree()).stream()
                .map(BigInteger.ONE::max)
                .gather(Gatherers.windowFixed(field.degree()))
                .toList();
        vector = one.vector(field, joined(values.stream()));
    }

    static void all(Case one, Field field, int rows, int rowLength) {
        BlockCases cases = new BlockCases(one, field, rows, rowLength);
        cases.scans();
        cases.rowByRow();
        cases.inverses();
        cases.polynomials();
        cases.layouts();
    }

    private void scans() {
        List<List<BigInteger>> products = values.stream()
                .gather(Gatherers.scan(() -> naive.of(1), naive::mul))
                .toList();
        one.expect(
                "suffix sums",
                suffixSums(values.getLast()),
                vector.suffixSums(vector.get(values.size() - 1L), rowLength));
        one.expect("plain suffix sums", suffixSums(naive.of(1)), vector.suffixSums(field.one(), rowLength));
        one.expect("prefix products", joined(products.stream()), vector.prefixProducts());
        one.expect("product", products.getLast(), Integers.of(List.of(vector.product())));
        one.expect(
                "row sums",
                forEachRow(row -> Stream.of(row.stream().reduce(naive::add).orElseThrow())),
                vector.rowSums(rowLength));
    }

    private List<BigInteger> suffixSums(List<BigInteger> factor) {
        List<List<BigInteger>> sums = new ArrayList<>(values);
        for (int i = sums.size() - 1 - rowLength; i >= 0; i--) {
            sums.set(i, naive.add(sums.get(i), naive.mul(factor, sums.get(i + rowLength))));
        }
        return joined(sums.stream());
    }

    /** The addend is a part of the vector that it changes. */
    private void rowByRow() {
        FieldVector scaled = vector.mulRows(vector.slice(0, rowLength));
        one.expect(
                "rows times the first, plus the first of those",
                forEachRow(row -> IntStream.range(0, rowLength)
                        .mapToObj(i -> naive.mul(naive.add(row.get(i), values.get(i)), values.get(i)))),
                scaled.addRowsInPlace(scaled.slice(0, rowLength)));
    }

    /** The last item of each row is zero. An inverse is known by its product. */
    private void inverses() {
        FieldVector holed = vector.columns(rowLength, 0, rowLength - 1L);
        holed = rowLength == 1 ? vector.slice(0, 0).pad(rows) : holed.extendRows(rowLength - 1L, rowLength);
        List<List<BigInteger>> inverses = Integers.of(holed.inverseOrZero().toList()).stream()
                .gather(Gatherers.windowFixed(field.degree()))
                .toList();
        for (int i = 0; i < values.size(); i++) {
            one.expect(
                    "an element times its inverse",
                    naive.of(i % rowLength == rowLength - 1 ? 0 : 1),
                    naive.mul(inverses.get(i), values.get(i)));
        }
        one.expect(
                "inverses of inverses",
                joined(values.stream()),
                vector.inverse().inverseInPlace());
        try {
            holed.inverse();
            throw new Case.Mismatch("a zero was inverted");
        } catch (ArithmeticException e) {
            one.expect(
                    "the first zero", "division by zero at index " + (rowLength - 1), String.valueOf(e.getMessage()));
        }
    }

    private void polynomials() {
        FieldVector points = vector.slice(0, rows);
        one.expect(
                "each row at its point",
                joined(IntStream.range(0, rows).mapToObj(i -> valueAt(row(i), values.get(i)))),
                Polynomial.evaluateRows(vector, points));
        one.expect(
                "a row at all points",
                joined(IntStream.range(0, rows).mapToObj(i -> valueAt(row(0), values.get(i)))),
                PolynomialRows.of(vector.slice(0, rowLength), 1).evaluate(points));
        int terms = Math.min(3, rowLength);
        one.expect(
                "each row times its start",
                forEachRow(row -> product(row, row.subList(0, terms))),
                PolynomialRows.of(vector, rows)
                        .schoolbookProduct(PolynomialRows.of(vector.columns(rowLength, 0, terms), rows)));
    }

    private void layouts() {
        List<BigInteger> zero = naive.of(0);
        one.expect("reversed", joined(values.reversed().stream()), vector.reverse());
        one.expect(
                "repeated",
                forEachRow(_ -> row(0).stream()),
                vector.slice(0, rowLength).repeat(rows));
        one.expect(
                "each row twice",
                forEachRow(row -> Collections.nCopies(2, row).stream().flatMap(List::stream)),
                vector.repeatRows(rowLength, 2));
        one.expect(
                "columns",
                forEachRow(
                        row -> Stream.concat(Stream.of(zero, zero), row.stream().limit(rowLength - 1L))),
                vector.columns(rowLength, -2, rowLength - 1L));
        one.expect(
                "transposed",
                joined(IntStream.range(0, values.size()).mapToObj(i -> values.get(i % rows * rowLength + i / rows))),
                vector.transpose(rows, rowLength));
        int start = Integer.highestOneBit(rowLength);
        one.expect(
                "the start of each row, in bit-reversed order",
                forEachRow(row -> NaivePolynomials.bitReverse(row.subList(0, start)).stream()),
                vector.columns(rowLength, 0, start).bitReverse(start));
        one.expect(
                "length without zeros",
                (long) rows,
                vector.slice(0, rows).pad(vector.length()).trimmedLength());
    }

    private List<BigInteger> valueAt(List<List<BigInteger>> coefficients, List<BigInteger> point) {
        return coefficients.reversed().stream()
                .reduce(naive.of(0), (value, next) -> naive.add(naive.mul(value, point), next));
    }

    private Stream<List<BigInteger>> product(List<List<BigInteger>> longer, List<List<BigInteger>> shorter) {
        return IntStream.range(0, longer.size() + shorter.size() - 1)
                .mapToObj(degree -> IntStream.range(0, shorter.size())
                        .filter(k -> k <= degree && degree - k < longer.size())
                        .mapToObj(k -> naive.mul(shorter.get(k), longer.get(degree - k)))
                        .reduce(naive.of(0), naive::add));
    }

    private List<List<BigInteger>> row(int index) {
        return values.subList(index * rowLength, (index + 1) * rowLength);
    }

    private List<BigInteger> forEachRow(Function<List<List<BigInteger>>, Stream<List<BigInteger>>> results) {
        return joined(IntStream.range(0, rows).mapToObj(this::row).flatMap(results));
    }

    private static List<BigInteger> joined(Stream<List<BigInteger>> elements) {
        return elements.flatMap(List::stream).toList();
    }
}
