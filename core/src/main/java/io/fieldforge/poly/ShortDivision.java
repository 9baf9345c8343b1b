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
 * Divides by a polynomial of a low degree d, with about 3·d products for each coefficient.
 *
 * <p>The dividend is cut into rows of d coefficients. Long division goes down the rows and carries a remainder into each, which gives that
 * row of the quotient. Each carry is a linear function of the one before, so Blelloch's scan finds them all in logarithmic depth: it joins the rows
 * of a block into one, finds the carry into each block, and takes that down the block. Vectors here are transposed: a plane has one coefficient
 * of every block. Temporaries are left to the caller's {@link Scope#tidy}.
 */
final class ShortDivision {
    /** Above this, transforms are quicker. */
    static final int MAX_DEGREE = 4;

    /** Longer blocks would take fewer calls, but their formulas would be too long for the lanes of a wide field. */
    private static final int BLOCK_ROWS = 4;

    private static final String SHIFT = "shift";
    private static final String RESULT = "result";
    private static final List<Sweeps> SWEEPS =
            IntStream.rangeClosed(1, MAX_DEGREE).mapToObj(Sweeps::of).toList();

    /**
     * What one block computes, for one degree.
     *
     * @param up the remainder of the block's own rows
     * @param down for each row, the result of the carry into it
     */
    private record Sweeps(List<Expression> up, List<Expression> down) {
        static Sweeps of(int degree) {
            List<Expression> remainder = columns(rowName(BLOCK_ROWS - 1), degree);
            for (int row = BLOCK_ROWS - 2; row >= 0; row--) {
                remainder = carried(remainder, row);
            }
            List<Expression> results = new ArrayList<>();
            List<Expression> carry = columns("carry", degree);
            for (int row = BLOCK_ROWS - 1; row >= 0; row--) {
                results.addAll(0, image(RESULT, carry));
                carry = carried(carry, row);
            }
            return new Sweeps(remainder, List.copyOf(results));
        }

        /** What a row passes on, given what came into it. */
        private static List<Expression> carried(List<Expression> carry, int row) {
            List<Expression> shifted = image(SHIFT, carry);
            List<Expression> own = columns(rowName(row), carry.size());
            return IntStream.range(0, carry.size())
                    .mapToObj(k -> own.get(k).add(shifted.get(k)))
                    .toList();
        }

        private static List<Expression> image(String matrix, List<Expression> row) {
            return IntStream.range(0, row.size())
                    .mapToObj(j -> IntStream.range(0, row.size())
                            .mapToObj(k -> Expression.parameter(matrix + j + k).mul(row.get(k)))
                            .reduce(Expression::add)
                            .orElseThrow())
                    .toList();
        }

        private static List<Expression> columns(String name, int degree) {
            return IntStream.range(0, degree)
                    .mapToObj(k -> Expression.column(name + k))
                    .toList();
        }
    }

    /** A square matrix on the host, which takes rows to rows. */
    private record LinearMap(List<List<FieldElement>> columns) {
        int degree() {
            return columns.size();
        }

        LinearMap squared() {
            return new LinearMap(columns.stream().map(this::times).toList());
        }

        LinearMap identity() {
            Field field = columns.getFirst().getFirst().field();
            return new LinearMap(IntStream.range(0, degree())
                    .mapToObj(k -> IntStream.range(0, degree())
                            .mapToObj(j -> j == k ? field.one() : field.zero())
                            .toList())
                    .toList());
        }

        Evaluation bind(Evaluation evaluation, String name) {
            for (int k = 0; k < degree(); k++) {
                for (int j = 0; j < degree(); j++) {
                    evaluation.with(name + j + k, columns.get(k).get(j));
                }
            }
            return evaluation;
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
        int width = BLOCK_ROWS * degree;
        long blocks = Math.ceilDiv(dividend.length(), width);
        FieldVector whole = dividend.length() % width == 0 ? dividend : dividend.pad(blocks * width);
        return dividend.scope()
                .tidy(() -> scan(whole.transpose(blocks, width), new LinearMap(remainders), new LinearMap(quotients)))
                .transpose(width, blocks)
                .slice(0, dividend.length() - degree);
    }

    /**
     * For each row of each block, the image of the remainder of all the rows above it.
     *
     * @param planes those of the blocks' first rows, then those of their second, and so on
     * @param shift what takes a remainder one row down
     */
    private static FieldVector scan(FieldVector planes, LinearMap shift, LinearMap result) {
        int degree = shift.degree();
        Sweeps sweeps = SWEEPS.get(degree - 1);
        Evaluation up = shift.bind(Evaluation.of(sweeps.up), SHIFT);
        Evaluation down = result.bind(shift.bind(Evaluation.of(sweeps.down), SHIFT), RESULT);
        long each = planes.length() / BLOCK_ROWS;
        for (int row = 0; row < BLOCK_ROWS; row++) {
            bind(up, rowName(row), planes.slice(row * each, (row + 1) * each), degree);
            bind(down, rowName(row), planes.slice(row * each, (row + 1) * each), degree);
        }
        FieldVector intoBlocks = each == degree
                ? planes.scope().zeros(planes.field(), degree)
                : planes.scope()
                        .tidy(() -> carries(up.evaluate(), shift.squared().squared()));
        return bind(down, "carry", intoBlocks, degree).evaluate();
    }

    /** The remainder of all the rows above each, where a plane has one coefficient of every row. */
    private static FieldVector carries(FieldVector planes, LinearMap shift) {
        long rows = planes.length() / shift.degree();
        long padded = Math.ceilDiv(rows, BLOCK_ROWS) * BLOCK_ROWS;
        if (padded > rows) {
            return carries(planes.extendRows(rows, padded), shift).columns(padded, 0, rows);
        }
        long each = planes.length() / BLOCK_ROWS;
        return scan(planes.transpose(each, BLOCK_ROWS), shift, shift.identity()).transpose(BLOCK_ROWS, each);
    }

    private static Evaluation bind(Evaluation evaluation, String name, FieldVector planes, int degree) {
        long each = planes.length() / degree;
        IntStream.range(0, degree).forEach(k -> evaluation.with(name + k, planes.slice(k * each, (k + 1) * each)));
        return evaluation;
    }

    private static String rowName(int row) {
        return "row" + row + "_";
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
}
