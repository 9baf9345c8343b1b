package io.fieldforge.compute;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Field;
import io.fieldforge.internal.backend.IntegerOps;
import io.fieldforge.internal.backend.Signedness;
import io.fieldforge.internal.compute.Call;
import io.fieldforge.internal.compute.FieldTransfer;
import io.fieldforge.internal.compute.Operands;
import io.fieldforge.internal.compute.Region;
import io.fieldforge.internal.driver.Span;
import java.lang.foreign.MemorySegment;
import java.util.OptionalLong;
import java.util.function.BiConsumer;

/**
 * Signed integers on a device, of 32 bits or of 64. Nothing wraps around: each operation looks at the {@link #range} of its operands, gives its
 * result 32 bits if they suffice, and throws {@link ArithmeticException} if 64 might not. A second operand has this vector's length, or one entry.
 *
 * {@snippet :
 * IntegerVector a = scope.integers(1, 2, 3, 4);
 * long[] halves = a.matmul(a, 2, 2, 2).floorDiv(scope.integers(2)).toLongs(); // 3, 5, 7, 11
 * }
 */
public final class IntegerVector extends DeviceVector<IntegerVector> {
    private static final IntegerRange NARROW = IntegerRange.signed(Integer.SIZE);

    IntegerVector(Region region) {
        super(region);
    }

    /** Returns the bits that an entry takes: 32 or 64. */
    public int bits() {
        return Byte.SIZE * region().itemBytes();
    }

    /** Returns the least and the greatest entry, or 0 for both if there is none. That takes a pass, and a trip to the host. */
    public IntegerRange range() {
        if (length() == 0) {
            return IntegerRange.of(0);
        }
        IntegerOps.Extremes extremes = region().query(call -> ops(call).extremes(call.read(region())));
        return new IntegerRange(extremes.min(), extremes.max());
    }

    /** Returns all entries. */
    public long[] toLongs() {
        long[] longs = new long[Math.toIntExact(length())];
        region().inspect(call -> call.stream().download(MemorySegment.ofArray(longs), read(call, Long.BYTES)));
        return longs;
    }

    /** Returns each entry modulo p. */
    public FieldVector toField(Field field) {
        return scope().newVector(
                        field,
                        length(),
                        (call, out) -> new FieldTransfer(call, field)
                                .fromIntegers(out, call.read(region()), Signedness.SIGNED));
    }

    /** Returns the sum, entry by entry. */
    public IntegerVector add(IntegerVector other) {
        return combine(IntegerOps.Operation.ADD, other, range().add(other.range()));
    }

    /** Returns the difference, entry by entry. */
    public IntegerVector sub(IntegerVector other) {
        return combine(IntegerOps.Operation.SUBTRACT, other, range().sub(other.range()));
    }

    /** Returns the product, entry by entry. */
    public IntegerVector mul(IntegerVector other) {
        return combine(IntegerOps.Operation.MULTIPLY, other, range().mul(other.range()));
    }

    /**
     * Returns each quotient, rounded down.
     *
     * @throws ArithmeticException unless every divisor is positive
     */
    public IntegerVector floorDiv(IntegerVector divisors) {
        IntegerRange by = rangeOfDivisors(divisors);
        IntegerRange quotients = range().floorDiv(by);
        return isOnePowerOfTwo(by)
                ? combine(IntegerOps.Operation.SHIFT_RIGHT, Long.numberOfTrailingZeros(by.min()), quotients)
                : combine(IntegerOps.Operation.FLOOR_DIVIDE, divisors, quotients);
    }

    /**
     * Returns what {@link #floorDiv} leaves, which is never negative.
     *
     * @throws ArithmeticException unless every divisor is positive
     */
    public IntegerVector floorMod(IntegerVector divisors) {
        IntegerRange by = rangeOfDivisors(divisors);
        IntegerRange remainders = by.remainders();
        return isOnePowerOfTwo(by)
                ? combine(IntegerOps.Operation.AND, by.min() - 1, remainders)
                : combine(IntegerOps.Operation.FLOOR_MODULO, divisors, remainders);
    }

    /**
     * Returns the table's entry at each of these indices.
     *
     * @throws InvalidInputException if one is outside the table
     */
    public IntegerVector lookUp(IntegerVector table) {
        IntegerRange indices = range();
        if (length() > 0 && (indices.min() < 0 || indices.max() >= table.length())) {
            throw new InvalidInputException(
                    "the indices range from " + indices + ", and the table has " + table.length() + " entries");
        }
        return result(
                length(),
                table.region().itemBytes(),
                (call, out) -> ops(call).lookUp(out, call.read(table.region()), call.read(region())));
    }

    /**
     * Returns the sum of each row.
     *
     * @param rowLength the number of entries in each row, which must divide the length
     */
    public IntegerVector rowSums(long rowLength) {
        Operands.rows(length(), rowLength);
        return reduce(IntegerOps.Reduction.SUM, rowLength, range().sumOf(rowLength));
    }

    /**
     * Returns the greatest entry of each row.
     *
     * @param rowLength the number of entries in each row, which must divide the length
     */
    public IntegerVector rowMaxima(long rowLength) {
        return reduce(IntegerOps.Reduction.MAXIMUM, rowLength, IntegerRange.signed(bits()));
    }

    /**
     * Multiplies each matrix of {@code rows} by {@code inner} that this vector holds with the corresponding one of {@code inner} by {@code columns} in
     * the other. Each matrix is stored a row after another.
     *
     * @throws InvalidInputException unless both vectors hold equally many whole matrices
     */
    public IntegerVector matmul(IntegerVector other, long rows, long inner, long columns) {
        long matrices = Operands.rows(Operands.rows(length(), inner), rows);
        Operands.requireSameLength(matrices, Operands.rows(Operands.rows(other.length(), columns), inner));
        int operandBytes = Math.max(region().itemBytes(), other.region().itemBytes());
        return result(
                Operands.times(matrices * rows, columns),
                bytesFor(range().mul(other.range()).sumOf(inner)),
                (call, out) -> ops(call)
                        .matmul(
                                out,
                                read(call, operandBytes),
                                other.read(call, operandBytes),
                                new IntegerOps.MatrixSizes(rows, inner, columns)));
    }

    /**
     * Reads this vector as matrices with a row for each weight, and returns the weighted sum of the rows of each. That fixes some variables of a
     * multilinear polynomial, at one product for each entry at most, and never holds the entries as elements.
     *
     * @param weights elements of a prime field
     * @param rowLength the number of entries in each row
     * @throws InvalidInputException if the weights are in an extension, or the length is not a whole number of matrices
     */
    public FieldVector combineRows(FieldVector weights, long rowLength) {
        Field field = weights.field();
        Operands.requireSame(field.primeField(), field);
        long matrices = Operands.rows(Operands.rows(length(), rowLength), weights.length());
        DigitCombination byDigits = new DigitCombination(this, weights, rowLength);
        if (byDigits.pays()) {
            return byDigits.run();
        }
        return scope().newVector(
                        field,
                        matrices * rowLength,
                        (call, out) -> call.stream()
                                .field(field)
                                .combineRows(out, call.read(region()), call.read(weights.region()), rowLength));
    }

    @Override
    public IntegerVector concat(IntegerVector other) {
        int bytes = Math.max(region().itemBytes(), other.region().itemBytes());
        return result(length() + other.length(), bytes, (call, out) -> {
            call.stream().copy(out.slice(0, length()), read(call, bytes));
            call.stream().copy(out.from(length()), other.read(call, bytes));
        });
    }

    /**
     * Overwrites the entries with those of a vector of the same length, and returns this.
     *
     * @throws ArithmeticException if they do not fit in this vector's bits
     */
    @Override
    public IntegerVector setInPlace(IntegerVector source) {
        if (source.bits() == bits()) {
            return super.setInPlace(source);
        }
        Operands.requireSameLength(length(), source.length());
        if (!IntegerRange.signed(bits()).contains(source.range())) {
            throw new ArithmeticException("entries from " + source.range() + " do not fit in " + bits() + " bits");
        }
        return update((call, out) -> ops(call).convert(out, call.read(source.region())));
    }

    @Override
    public OptionalLong firstDifference(IntegerVector other) {
        if (other.bits() == bits()) {
            return super.firstDifference(other);
        }
        if (other.bits() < bits()) {
            return other.firstDifference(this);
        }
        return withScope(
                own -> own.scope().tidyAll(() -> own.converted(Long.BYTES).firstDifference(other)));
    }

    @Override
    public String toString() {
        return "vector of " + length() + " integers of " + bits() + " bits";
    }

    @Override
    IntegerVector wrap(Region other) {
        return new IntegerVector(other);
    }

    @Override
    IntegerVector self() {
        return this;
    }

    @Override
    void requireLike(IntegerVector other) {
        Operands.requireSameLength(bits(), other.bits());
    }

    /** This vector itself, unless its entries fit in fewer bits. */
    IntegerVector narrowed() {
        return bytesFor(range()) < region().itemBytes() ? converted(Integer.BYTES) : this;
    }

    private IntegerVector converted(int bytes) {
        return result(length(), bytes, (call, out) -> ops(call).convert(out, call.read(region())));
    }

    /** The entries as items of that size, for the length of the call. */
    private Span read(Call call, int bytes) {
        Span own = call.read(region());
        if (own.itemBytes() == bytes) {
            return own;
        }
        Span copy = call.temporary().allocate(length(), bytes);
        ops(call).convert(copy, own);
        return copy;
    }

    private IntegerVector combine(IntegerOps.Operation operation, long operand, IntegerRange results) {
        try (IntegerVector one = scope().integers(operand)) {
            return combine(operation, one, results);
        }
    }

    private IntegerVector combine(IntegerOps.Operation operation, IntegerVector other, IntegerRange results) {
        requireMatching(other);
        return result(
                length(),
                bytesFor(results),
                (call, out) -> ops(call).combine(operation, out, call.read(region()), call.read(other.region())));
    }

    private IntegerVector reduce(IntegerOps.Reduction reduction, long rowLength, IntegerRange results) {
        return result(
                Operands.rows(length(), rowLength),
                bytesFor(results),
                (call, out) -> ops(call).reduce(reduction, out, call.read(region()), rowLength));
    }

    private IntegerVector result(long length, int bytes, BiConsumer<Call, Span> fill) {
        return new IntegerVector(region().call(call -> call.result(length, bytes, out -> fill.accept(call, out))));
    }

    private IntegerRange rangeOfDivisors(IntegerVector divisors) {
        requireMatching(divisors);
        return divisors.length() == 0 ? IntegerRange.of(1) : divisors.range();
    }

    private void requireMatching(IntegerVector other) {
        if (other.length() != 1) {
            Operands.requireSameLength(length(), other.length());
        }
    }

    private static boolean isOnePowerOfTwo(IntegerRange range) {
        return range.min() == range.max() && Long.bitCount(range.min()) == 1;
    }

    private static int bytesFor(IntegerRange range) {
        return NARROW.contains(range) ? Integer.BYTES : Long.BYTES;
    }

    private static IntegerOps ops(Call call) {
        return call.stream().integers();
    }
}
