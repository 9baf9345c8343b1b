package io.fieldforge.compute;

import io.fieldforge.InvalidInputException;
import io.fieldforge.internal.backend.Moves;
import io.fieldforge.internal.compute.Call;
import io.fieldforge.internal.compute.Operands;
import io.fieldforge.internal.compute.Region;
import io.fieldforge.internal.compute.ScopeState;
import io.fieldforge.internal.driver.Span;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * A vector in a device's memory: what vectors of elements, integers and points share. Only methods named
 * {@code ...InPlace} change their receiver; others return a new vector in the receiver's scope.
 *
 * <p>A batch is a vector read as rows of equal length, one after another. "Zero" is infinity in a vector of points.
 */
public abstract sealed class DeviceVector<V extends DeviceVector<V>> extends Region.Owner implements AutoCloseable
        permits FieldVector, IntegerVector, PointVector {
    private final Region region;

    DeviceVector(Region region) {
        super(region);
        this.region = region;
    }

    /** Returns the number of items. */
    public final long length() {
        return region.length();
    }

    /**
     * Returns the scope that results go to.
     *
     * @throws IllegalStateException if the vector is shared, and not {@link #in} a scope
     */
    public final Scope scope() {
        return region.call(Call::scope);
    }

    /**
     * Returns a view of the items from {@code from} up to {@code to}. It sees, and can make, changes to this vector.
     *
     * @param from the first index, inclusive
     * @param to the last index, exclusive
     * @throws IndexOutOfBoundsException if the range is not within the vector
     */
    public final V slice(long from, long to) {
        Operands.requireRange(from, to, length());
        return wrap(region.view(region.span().slice(from, to - from)));
    }

    /** Returns a new vector with the same items. */
    public final V copy() {
        return derive(length(), (call, out) -> call.stream().copy(out, call.read(region)));
    }

    /**
     * Overwrites the items with those of a vector of the same length, and returns this.
     *
     * @throws InvalidInputException if the source has another field, curve or length
     */
    public V setInPlace(V source) {
        requireLike(source);
        Operands.requireSameLength(length(), source.length());
        return update((call, out) -> {
            call.overwrites();
            call.stream().copy(out, call.readBeside(out, source.region()));
        });
    }

    /** Returns this vector followed by another. */
    public V concat(V other) {
        requireLike(other);
        return derive(length() + other.length(), (call, out) -> {
            call.stream().copy(out.slice(0, length()), call.read(region));
            call.stream().copy(out.from(length()), call.read(other.region()));
        });
    }

    /**
     * Returns this vector followed by zeros, to a length that is no less than its own.
     *
     * @param newLength the length of the result
     * @throws InvalidInputException if the new length is shorter
     */
    public final V pad(long newLength) {
        if (newLength < length()) {
            throw new InvalidInputException(
                    "cannot pad " + length() + " items to " + newLength + "; use slice to shorten");
        }
        return derive(newLength, (call, out) -> {
            call.stream().copy(out.slice(0, length()), call.read(region));
            call.stream().zero(out.from(length()));
        });
    }

    /**
     * Returns this vector with zeros after each row. On rows of coefficients, that prepares a transform on a larger
     * domain.
     *
     * @param rowLength the number of items in each row, which must divide the length
     * @param newRowLength the number of items in each row of the result
     * @throws InvalidInputException if the new rows are shorter, or the length is not a whole number of rows
     */
    public final V extendRows(long rowLength, long newRowLength) {
        if (newRowLength < rowLength) {
            throw new InvalidInputException(
                    "cannot extend rows of " + rowLength + " to " + newRowLength + "; use columns to shorten");
        }
        return Operands.rows(length(), rowLength) == 1 ? pad(newRowLength) : columns(rowLength, 0, newRowLength);
    }

    /**
     * Returns the vector whose item i is item i + {@code rows} of this one, counted cyclically.
     *
     * @param rows how far to rotate; it may be negative, or larger than the length
     */
    public final V rotate(long rows) {
        long start = length() == 0 ? 0 : Math.floorMod(rows, length());
        return map((call, out, in) -> {
            call.stream().copy(out.slice(0, length() - start), in.from(start));
            call.stream().copy(out.from(length() - start), in.slice(0, start));
        });
    }

    /** Returns this vector, {@code times} over. */
    public final V repeat(long times) {
        return rearrange(times < 0 ? times : Operands.times(times, length()), Moves.Layout.repeating(length()));
    }

    /**
     * Returns each row {@code times} over, before the next one comes.
     *
     * @param rowLength the number of items in each row, which must divide the length
     */
    public final V repeatRows(long rowLength, long times) {
        Operands.rows(length(), rowLength);
        return rearrange(
                times < 0 ? times : Operands.times(times, length()), Moves.Layout.repeatingRows(rowLength, times));
    }

    /** Returns the items in reverse order. */
    public final V reverse() {
        return rearrange(length(), Moves.Layout.reversing(length()));
    }

    /**
     * Returns columns {@code from} up to {@code to} of each row. Those outside the row are zeros, so this also pads
     * rows.
     *
     * @param rowLength the number of items in each row, which must divide the length
     * @param from the first column, which may be negative
     * @param to the end of the columns, exclusive, which may be past the row
     */
    public final V columns(long rowLength, long from, long to) {
        long rows = Operands.rows(length(), rowLength);
        long width = Math.subtractExact(to, from);
        return rearrange(width < 0 ? width : Operands.times(rows, width), Moves.Layout.columns(rowLength, from, to));
    }

    /**
     * Transposes each matrix of {@code rows} rows and {@code columns} columns that this vector holds.
     *
     * @param rows the number of rows of each matrix
     * @param columns the number of columns of each matrix
     */
    public final V transpose(long rows, long columns) {
        Operands.rows(Operands.rows(length(), columns), rows);
        return rearrange(length(), Moves.Layout.transposing(rows, columns));
    }

    /** Returns the items in bit-reversed order. The length must be a power of two. */
    public final V bitReverse() {
        return bitReverse(length());
    }

    /**
     * Returns each row in bit-reversed order. The row length must be a power of two.
     *
     * @param rowLength the number of items in each row, which must divide the length
     * @throws InvalidInputException if the row length is not a power of two that divides the length
     */
    public final V bitReverse(long rowLength) {
        if (Long.bitCount(rowLength) != 1) {
            throw new InvalidInputException("bit reversal needs a power of two, not " + rowLength);
        }
        Operands.rows(length(), rowLength);
        return derive(
                length(),
                (call, out) -> call.stream()
                        .moves()
                        .bitReverse(out, call.read(region), Long.numberOfTrailingZeros(rowLength)));
    }

    /**
     * Returns the items at the given indices.
     *
     * @param indices for each item of the result, its index in this vector
     * @throws InvalidInputException if an index is past the end
     */
    public final V gather(IndexVector indices) {
        indices.requireBelow(length());
        return derive(
                indices.length(),
                (call, out) -> call.stream().moves().gather(out, call.read(region), call.read(indices.region())));
    }

    /**
     * Returns the first index at which the two vectors differ. If one is a prefix of the other, that is the shorter
     * length. It is empty if they are equal.
     */
    public OptionalLong firstDifference(V other) {
        requireLike(other);
        long common = Math.min(length(), other.length());
        long index = (region.scope() == null ? other.region() : region)
                .query(call -> call.stream()
                        .moves()
                        .find(
                                Moves.Search.FIRST_DIFFERENCE,
                                call.read(region).slice(0, common),
                                call.read(other.region()).slice(0, common)));
        if (index >= 0) {
            return OptionalLong.of(index);
        }
        return length() == other.length() ? OptionalLong.empty() : OptionalLong.of(common);
    }

    /** Returns whether the two hold the same items. ({@code equals} compares identity.) */
    public final boolean contentEquals(V other) {
        return firstDifference(other).isEmpty();
    }

    /** Makes this vector read-only, the engine's rather than its scope's, and an operand for any thread. Returns it. */
    public final V share() {
        region.share();
        return self();
    }

    /**
     * Returns a view of this shared vector whose results go to {@code scope}; a vector of that scope is returned as it
     * is.
     */
    public final V in(Scope scope) {
        scope.state().run(call -> call.read(region));
        return region.scope() == scope.state() ? self() : wrap(region.in(scope.state()));
    }

    /**
     * Runs work on this vector in its scope. A shared vector that is in no scope gets one for just this call, so the
     * work must return a host value or shared data.
     *
     * @param work gets this vector, in a scope
     */
    public final <T> T withScope(Function<V, T> work) {
        if (region.scope() != null) {
            return work.apply(self());
        }
        try (Scope brief = region.allocation().engine().openScope().scope()) {
            return work.apply(in(brief));
        }
    }

    /**
     * Hands this vector, and its views, to another scope of the same engine. Returns it.
     *
     * @param target the new owner
     * @throws IllegalStateException if this is a view, or is shared
     */
    public final V moveTo(Scope target) {
        ScopeState owner = region.requireOwner("moved").owner();
        if (owner == null) {
            throw new IllegalStateException("a shared vector belongs to the engine; use in(scope)");
        }
        owner.move(region, target.state());
        return self();
    }

    /** Frees the memory before its scope or engine does, after the work queued on it. Closing a view frees nothing. */
    @Override
    public final void close() {
        region.close();
    }

    final Region region() {
        return region;
    }

    /** A vector of the same kind on other memory. */
    abstract V wrap(Region other);

    abstract V self();

    /** Throws unless the other holds items of the same field or curve. */
    abstract void requireLike(V other);

    final V derive(long length, BiConsumer<Call, Span> fill) {
        return wrap(region.call(call -> call.result(length, region.itemBytes(), out -> fill.accept(call, out))));
    }

    final V update(BiConsumer<Call, Span> change) {
        return region.query(call -> {
            change.accept(call, call.write(region));
            return self();
        });
    }

    /** A new vector of this length, which {@code work} fills from this one. */
    final V map(Work work) {
        return derive(length(), (call, out) -> work.run(call, out, call.read(region)));
    }

    /** This vector, after {@code work} has run with it as both output and input. */
    final V mapInPlace(Work work) {
        return update((call, out) -> work.run(call, out, out));
    }

    interface Work {
        void run(Call call, Span out, Span in);
    }

    private V rearrange(long newLength, Moves.Layout layout) {
        return derive(newLength, (call, out) -> call.stream().moves().rearrange(out, call.read(region), layout));
    }
}
