package io.fieldforge.poly;

import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Evaluation;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Divides by a polynomial of a low degree d, with 3·d products for each coefficient.
 *
 * <p>The dividend is cut into rows of d coefficients. Long division goes down the rows and carries a remainder into each, which gives that
 * row of the quotient. Each carry is a linear function of the one before, so Blelloch's scan finds them all in logarithmic depth. Vectors
 * here are transposed: a plane has one coefficient of every row. Temporaries are left to the caller's {@link Scope#tidy}.
 */
final class ShortDivision {
    /** Above this, transforms are quicker. */
    static final int MAX_DEGREE = 4;

    /** For each degree, the planes of a + m·b, where m is a matrix. */
    private static final List<List<Expression>> AFFINE_MAPS = IntStream.rangeClosed(0, MAX_DEGREE)
            .mapToObj(ShortDivision::affineMap)
            .toList();

    /** A square matrix on the host, which takes rows to rows. */
    private record LinearMap(List<List<FieldElement>> columns) {
        int degree() {
            return columns.size();
        }

        LinearMap squared() {
            return new LinearMap(columns.stream().map(this::times).toList());
        }

        /** Adds the image of each row of some planes to that row of others, and returns those. */
        FieldVector addImages(FieldVector sums, FieldVector planes) {
            long rows = planes.length() / degree();
            Evaluation map = Evaluation.of(AFFINE_MAPS.get(degree()));
            List<FieldVector> targets = new ArrayList<>();
            for (int k = 0; k < degree(); k++) {
                targets.add(sums.slice(k * rows, (k + 1) * rows));
                map.with("a" + k, targets.getLast()).with("b" + k, planes.slice(k * rows, (k + 1) * rows));
                for (int j = 0; j < degree(); j++) {
                    map.with("m" + j + k, columns.get(k).get(j));
                }
            }
            map.evaluateInto(targets);
            return sums;
        }

        private List<FieldElement> times(List<FieldElement> row) {
            return IntStream.range(0, degree())
                    .mapToObj(j -> IntStream.range(0, degree())
                            .mapToObj(k -> columns.get(k).get(j).mul(row.get(k)))
                            .reduce(FieldElement::add)
                            .orElseThrow())
                    .toList();
        }
    }

    private ShortDivision() {}

    /** The dividend is at least as long as the divisor. */
    static FieldVector quotient(FieldVector dividend, List<FieldElement> divisor, FieldElement inverseOfTop) {
        int degree = divisor.size() - 1;
        List<List<FieldElement>> remainders = new ArrayList<>();
        List<List<FieldElement>> quotients = new ArrayList<>();
        for (int k = 0; k < degree; k++) {
            List<FieldElement> both = dividedPower(degree + k, divisor, inverseOfTop);
            remainders.add(both.subList(0, degree));
            quotients.add(both.subList(degree, 2 * degree));
        }
        long rows = Math.ceilDiv(dividend.length(), degree);
        FieldVector carries = dividend.scope()
                .tidy(() -> carries(dividend.pad(rows * degree).transpose(rows, degree), new LinearMap(remainders)));
        return new LinearMap(quotients)
                .addImages(dividend.scope().zeros(dividend.field(), carries.length()), carries)
                .transpose(degree, rows)
                .slice(0, dividend.length() - degree);
    }

    /** For each row, the remainder of all the rows above it. The shift takes a remainder one row down. */
    private static FieldVector carries(FieldVector planes, LinearMap shift) {
        long rows = planes.length() / shift.degree();
        if (rows == 1) {
            return planes.scope().zeros(planes.field(), planes.length());
        }
        if (rows % 2 == 1) {
            return carries(planes.extendRows(rows, rows + 1), shift).columns(rows + 1, 0, rows);
        }
        long half = planes.length() / 2;
        FieldVector pairs = planes.transpose(half, 2);
        FieldVector lower = pairs.slice(0, half);
        FieldVector upper = pairs.slice(half, 2 * half);
        FieldVector intoPairs = planes.scope().tidy(() -> carries(shift.addImages(lower, upper), shift.squared()));
        lower.setInPlace(shift.addImages(upper, intoPairs));
        upper.setInPlace(intoPairs);
        return pairs.transpose(2, half);
    }

    /** The remainder of X^power, and then its quotient, in d coefficients each. */
    private static List<FieldElement> dividedPower(int power, List<FieldElement> divisor, FieldElement inverseOfTop) {
        int degree = divisor.size() - 1;
        Field field = inverseOfTop.field();
        List<FieldElement> both = new ArrayList<>(Collections.nCopies(2 * degree, field.zero()));
        both.set(power, field.one());
        for (int i = power - degree; i >= 0; i--) {
            both.set(i + degree, both.get(i + degree).mul(inverseOfTop));
            for (int j = 0; j < degree; j++) {
                both.set(i + j, both.get(i + j).sub(both.get(i + degree).mul(divisor.get(j))));
            }
        }
        return both;
    }

    private static List<Expression> affineMap(int degree) {
        return IntStream.range(0, degree)
                .mapToObj(j -> IntStream.range(0, degree)
                        .mapToObj(k -> Expression.parameter("m" + j + k).mul(Expression.column("b" + k)))
                        .reduce(Expression.column("a" + j), Expression::add))
                .toList();
    }
}
