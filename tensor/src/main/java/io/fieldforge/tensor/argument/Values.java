package io.fieldforge.tensor.argument;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.DeviceVector;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.IntegerVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.poly.Multilinear;
import io.fieldforge.tensor.Shape;
import io.fieldforge.tensor.Tensor;
import java.util.List;
import java.util.stream.LongStream;

/** The values of a multilinear polynomial on a device. They are elements, or integers that become elements only a piece at a time. */
public abstract sealed class Values {
    /** The most values that become elements at once. */
    private static final long PIECE = 1 << 24;

    /** Takes a piece of the values, as a vector of its own. */
    interface PieceWork {
        void run(long first, FieldVector elements);
    }

    private Values() {}

    /** Returns the values of a polynomial, which are not copied. */
    public static Values of(Multilinear polynomial) {
        return new OfElements(polynomial);
    }

    /** Returns the values of a tensor's {@link Shape polynomial}. They are copied only if it has padding. */
    public static Values of(Tensor tensor, PrimeField field) {
        return new OfIntegers(tensor.shape().pad(tensor.entries()), field);
    }

    /** Returns the number of variables. */
    public final int variables() {
        return Long.numberOfTrailingZeros(vector().length());
    }

    /** Returns the polynomial, with elements of its own. */
    public final Multilinear toMultilinear() {
        return Multilinear.of(elements(0, vector().length()));
    }

    /** Returns the values of the polynomial in the other variables, with those from {@code first} on set to the coordinates. */
    public abstract FieldVector fix(int first, List<FieldElement> coordinates);

    /**
     * Returns the value at a point.
     *
     * @throws InvalidInputException unless it has a coordinate for each variable
     */
    public final FieldElement evaluate(List<FieldElement> point) {
        if (point.size() != variables()) {
            throw new InvalidInputException(
                    "the point has " + point.size() + " coordinates, for " + variables() + " variables");
        }
        int half = (point.size() + 1) / 2;
        return scope().tidyAll(() -> {
            FieldVector rest = fix(0, point.subList(0, half));
            return rest.innerProduct(Multilinear.eq(scope(), rest.field(), point.subList(half, point.size()))
                    .values());
        });
    }

    final Scope scope() {
        return vector().scope();
    }

    /** A piece has a whole number of rows. All that the work makes is freed after each. */
    final void inPieces(long rowLength, PieceWork work) {
        long step = Math.min(vector().length(), Math.max(PIECE, rowLength));
        LongStream.range(0, vector().length() / step)
                .forEach(piece ->
                        scope().tidy(() -> work.run(piece * step, elements(piece * step, (piece + 1) * step))));
    }

    /** A new vector. */
    abstract FieldVector elements(long from, long to);

    abstract DeviceVector<?> vector();

    private static final class OfElements extends Values {
        private final Multilinear polynomial;

        OfElements(Multilinear polynomial) {
            this.polynomial = polynomial;
        }

        @Override
        public FieldVector fix(int first, List<FieldElement> coordinates) {
            // The first transposition brings the fixed variables to the front, and the second puts the others back in
            // their order.
            long before = 1L << first;
            long after = vector().length() >> (first + coordinates.size());
            return scope().tidy(() -> {
                FieldVector values = first == 0
                        ? vector()
                        : vector().transpose(before, vector().length() / before).transpose(after, before);
                return Multilinear.of(values).fixFirst(coordinates).values();
            });
        }

        @Override
        FieldVector elements(long from, long to) {
            return vector().slice(from, to).copy();
        }

        @Override
        FieldVector vector() {
            return polynomial.values();
        }
    }

    private static final class OfIntegers extends Values {
        private final IntegerVector integers;
        private final PrimeField field;

        OfIntegers(IntegerVector integers, PrimeField field) {
            this.integers = integers;
            this.field = field;
        }

        @Override
        public FieldVector fix(int first, List<FieldElement> coordinates) {
            try (Multilinear weights = Multilinear.eq(scope(), field, coordinates)) {
                return integers.combineRows(weights.values(), integers.length() >> (first + coordinates.size()));
            }
        }

        @Override
        FieldVector elements(long from, long to) {
            return integers.slice(from, to).toField(field);
        }

        @Override
        IntegerVector vector() {
            return integers;
        }
    }
}
