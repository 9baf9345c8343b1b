package io.fieldforge.tensor;

import io.fieldforge.InvalidInputException;
import io.fieldforge.compute.IntegerRange;
import io.fieldforge.compute.IntegerVector;
import io.fieldforge.compute.Scope;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * A tensor of integers on a device. Its entries are an {@link IntegerVector}, so a result that could overflow throws {@link ArithmeticException},
 * and results belong to the receiver's scope. Two operands {@link Shape#broadcast stretch} to one shape. No method changes its receiver.
 *
 * {@snippet :
 * Tensor x = HostTensor.of(Shape.of(1, 2), 3, -5).in(scope);
 * Tensor weights = HostTensor.of(Shape.of(2, 2), 16, 32, 48, -64).in(scope);
 * HostTensor y = x.matmul(weights).rescale(4).apply(Table.relu(8)).toHost(); // 0, 26
 * }
 */
public final class Tensor implements AutoCloseable {
    private static final int MAX_SHIFT = Long.SIZE - 2;

    private final Shape shape;
    private final IntegerVector entries;

    private Tensor(Shape shape, IntegerVector entries) {
        this.shape = shape;
        this.entries = entries;
    }

    /**
     * Returns the tensor with these entries, which are not copied.
     *
     * @throws InvalidInputException if the shape has another number of them
     */
    public static Tensor of(Shape shape, IntegerVector entries) {
        if (entries.length() != shape.size()) {
            throw new InvalidInputException(
                    "a tensor of " + shape + " has " + shape.size() + " entries, not " + entries.length());
        }
        return new Tensor(shape, entries);
    }

    /** Runs work as {@link Scope#tidy} does, and frees all that it made but its result. */
    public static Tensor tidy(Scope scope, Supplier<Tensor> work) {
        AtomicReference<Shape> shape = new AtomicReference<>(Shape.of());
        IntegerVector entries = scope.tidy(() -> {
            Tensor result = work.get();
            shape.set(result.shape);
            return result.entries;
        });
        return new Tensor(shape.get(), entries);
    }

    /** Returns the shape. */
    public Shape shape() {
        return shape;
    }

    /** Returns the vector of entries itself. */
    public IntegerVector entries() {
        return entries;
    }

    /** Downloads the tensor. */
    public HostTensor toHost() {
        return new HostTensor(shape, entries.toLongs());
    }

    /** Returns the products of the matrices in the last two axes, by the rule of {@link Shape#matmul}. */
    public Tensor matmul(Tensor other) {
        Shape product = shape.matmul(other.shape);
        long rows = shape.before(-1).size() / other.shape.before(-2).size();
        return new Tensor(product, entries.matmul(other.entries, rows, shape.length(-1), product.length(-1)));
    }

    /** Returns the sum, entry by entry. */
    public Tensor add(Tensor other) {
        return combine(other, IntegerVector::add);
    }

    /** Returns each entry plus a number. */
    public Tensor add(long addend) {
        return combine(addend, IntegerVector::add);
    }

    /** Returns the difference, entry by entry. */
    public Tensor sub(Tensor other) {
        return combine(other, IntegerVector::sub);
    }

    /** Returns the product, entry by entry. */
    public Tensor mul(Tensor other) {
        return combine(other, IntegerVector::mul);
    }

    /** Returns each entry times a number. */
    public Tensor mul(long factor) {
        return combine(factor, IntegerVector::mul);
    }

    /** Returns each quotient by a positive divisor, rounded down. */
    public Tensor floorDiv(Tensor divisors) {
        return combine(divisors, IntegerVector::floorDiv);
    }

    /** Returns each quotient by one positive divisor, rounded down. */
    public Tensor floorDiv(long divisor) {
        return combine(divisor, IntegerVector::floorDiv);
    }

    /** Returns what {@link #floorDiv(Tensor)} leaves, which is never negative. */
    public Tensor floorMod(Tensor divisors) {
        return combine(divisors, IntegerVector::floorMod);
    }

    /** Returns what {@link #floorDiv(long)} leaves, which is never negative. */
    public Tensor floorMod(long divisor) {
        return combine(divisor, IntegerVector::floorMod);
    }

    /**
     * Returns each entry over 2^shift, rounded to the nearest, with ties upwards.
     *
     * @throws InvalidInputException unless the shift is from 0 to 62
     */
    public Tensor rescale(int shift) {
        long divisor = powerOfTwo(shift);
        return tidy(entries.scope(), () -> add(divisor / 2).floorDiv(divisor));
    }

    /**
     * Returns the digits in base 2^bits, lowest first. The last takes all that is left, with the sign, so that they always add up to the entry.
     *
     * @throws InvalidInputException if there are no digits or no bits, or the last would start past bit 62
     */
    public List<Tensor> digits(int bits, int count) {
        if (bits < 1 || count < 1 || (long) bits * (count - 1) > MAX_SHIFT) {
            throw new InvalidInputException(
                    "an integer of 64 bits does not have " + count + " digits of " + bits + " bits");
        }
        return IntStream.range(0, count)
                .mapToObj(digit -> tidy(entries.scope(), () -> {
                    Tensor rest = floorDiv(powerOfTwo(digit * bits));
                    return digit == count - 1 ? rest : rest.floorMod(powerOfTwo(bits));
                }))
                .toList();
    }

    /**
     * Returns the table's value for each entry.
     *
     * @throws InvalidInputException if an entry is outside the table
     */
    public Tensor apply(Table table) {
        IntegerRange range = entries.range();
        if (!table.inputs().contains(range)) {
            throw new InvalidInputException("the entries range from " + range + ", outside the " + table);
        }
        Scope scope = entries.scope();
        return new Tensor(
                shape,
                scope.tidy(() -> entries.sub(scope.integers(table.inputs().min()))
                        .lookUp(table.outputs().in(scope).entries)));
    }

    /** Returns the sums along the last axis, which then has length 1. */
    public Tensor sum() {
        return new Tensor(shape.before(-1).append(1), entries.rowSums(shape.length(-1)));
    }

    /** Returns the greatest entries along the last axis, which then has length 1. */
    public Tensor max() {
        return new Tensor(shape.before(-1).append(1), entries.rowMaxima(shape.length(-1)));
    }

    /** Returns the tensor with its last two axes exchanged. */
    public Tensor transpose() {
        return permute(shape.transposition());
    }

    /** Returns the tensor whose axis i is axis {@code order[i]} of this one. */
    public Tensor permute(int... order) {
        Shape permuted = shape.permute(order);
        return new Tensor(permuted, entries.scope().tidy(() -> {
            // The longest start of the order that rises stays in front. Each other axis moves to the end in its turn.
            int settled = Math.min(1, order.length);
            while (settled < order.length && order[settled] > order[settled - 1]) {
                settled++;
            }
            List<Integer> current =
                    new ArrayList<>(IntStream.range(0, order.length).boxed().toList());
            IntegerVector moved = settled == order.length ? entries.copy() : entries;
            for (int axis : Arrays.copyOfRange(order, settled, order.length)) {
                int place = current.indexOf(axis);
                long behind = current.stream()
                        .skip(place + 1L)
                        .mapToLong(shape::length)
                        .reduce(1, Math::multiplyExact);
                moved = moved.transpose(shape.length(axis), behind);
                current.add(current.remove(/* index */ place));
            }
            return moved;
        }));
    }

    /** Returns a view of the same entries in another shape. */
    public Tensor reshape(Shape other) {
        return new Tensor(shape.reshape(other), entries.slice(0, entries.length()));
    }

    /**
     * Returns the tensor stretched to a shape, or a view of it if it has that many entries.
     *
     * @throws InvalidInputException if it does not stretch to that
     */
    public Tensor broadcastTo(Shape target) {
        if (!shape.broadcast(target).equals(target)) {
            throw new InvalidInputException("a tensor of " + shape + " does not stretch to " + target);
        }
        Shape own = shape.withRank(target.rank());
        return new Tensor(target, entries.scope().tidy(() -> {
            IntegerVector stretched = entries.slice(0, entries.length());
            for (int axis = target.rank() - 1; axis >= 0; axis--) {
                if (own.length(axis) < target.length(axis)) {
                    stretched = stretched.repeatRows(target.from(axis + 1).size(), target.length(axis));
                }
            }
            return stretched;
        }));
    }

    /** Closes the vector of entries. */
    @Override
    public void close() {
        entries.close();
    }

    @Override
    public String toString() {
        return "tensor of " + shape;
    }

    private Tensor combine(Tensor other, BinaryOperator<IntegerVector> operation) {
        Shape joint = shape.broadcast(other.shape);
        Scope scope = entries.scope();
        Tensor second = new Tensor(other.shape, other.entries.in(scope));
        return new Tensor(
                joint,
                scope.tidy(() -> operation.apply(
                        broadcastTo(joint).entries,
                        second.shape.size() == 1 ? second.entries : second.broadcastTo(joint).entries)));
    }

    private Tensor combine(long number, BinaryOperator<IntegerVector> operation) {
        try (IntegerVector one = entries.scope().integers(number)) {
            return new Tensor(shape, operation.apply(entries, one));
        }
    }

    private static long powerOfTwo(int exponent) {
        if (exponent < 0 || exponent > MAX_SHIFT) {
            throw new InvalidInputException("a shift is from 0 to " + MAX_SHIFT + " bits, not " + exponent);
        }
        return 1L << exponent;
    }
}
