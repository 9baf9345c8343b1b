package io.fieldforge.internal.backend.cpu;

import io.fieldforge.internal.arithmetic.field.FieldArithmetic;
import io.fieldforge.internal.arithmetic.field.PrimeArithmetic;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.driver.Span;
import java.lang.foreign.MemorySegment;

/**
 * A span, seen as items of some elements of a field each: one, or two for points. Work happens on copies in arrays, a block at a time.
 *
 * @param coefficients the elements of the prime field in one item
 */
public record Elements(PrimeArithmetic prime, MemorySegment memory, long length, int coefficients) {

    public static Elements of(FieldArithmetic field, Span span) {
        return new Elements(
                field.prime(),
                HostMemory.of(span),
                span.length(),
                span.itemBytes() / field.prime().bytes());
    }

    /** Copies items to rows without gaps, and returns those. */
    public Rows load(long first, int count, Rows target) {
        prime.load(memory, first * coefficients, count * coefficients, target);
        return target;
    }

    /** As {@link #load}, with the span repeated without end. */
    Rows loadCyclic(long first, int count, Rows target) {
        int period = (int) Math.min(count, length);
        long start = first % length;
        int beforeWrap = (int) Math.min(period, length - start);
        load(start, beforeWrap, target);
        load(0, period - beforeWrap, target.from(beforeWrap));
        for (int known = period; known < count; known *= 2) {
            target.from(known).setAll(Math.min(known, count - known), target, target.step());
        }
        return target;
    }

    /** Reads a little of some items. Unlike copies, these reads do not wait for each other, so the items reach the cache together. */
    public void prefetch(long[] indices, int from, int to) {
        long itemInts = (long) coefficients * prime.bytes() / Integer.BYTES;
        int seen = 0;
        for (int i = from; i < to; i++) {
            seen += (byte) Reads.intAt(memory, indices[i] * itemInts)
                    + (byte) Reads.intAt(memory, (indices[i] + 1) * itemInts - 1);
        }
        // The JIT would drop reads that nothing depends on. No sum of so few bytes is this.
        if (seen == Integer.MIN_VALUE) {
            Thread.onSpinWait();
        }
    }

    /** Copies items to new rows. */
    public Rows get(long first, int count) {
        return loadCyclic(first, count, Rows.allocate(count, coefficients * prime.words()));
    }

    public void store(long first, int count, Rows source) {
        prime.store(memory, first * coefficients, count * coefficients, source);
    }
}
