package io.fieldforge.backend.cpu;

import io.fieldforge.arithmetic.FieldArithmetic;
import io.fieldforge.driver.Span;
import java.lang.foreign.MemorySegment;

/** A span, seen as elements of a field. */
record Elements(FieldArithmetic field, MemorySegment memory, long length) {
    Elements(FieldArithmetic field, Span span) {
        this(field, HostMemory.of(span), span.length());
    }

    /** Unpacks an element into {@code limbs}, and returns them. */
    long[] get(long index, long[] limbs) {
        field.load(limbs, memory, index);
        return limbs;
    }

    /** As {@link #get}, with the span repeated without end. */
    long[] getCyclic(long index, long[] limbs) {
        return get(index < length ? index : index % length, limbs);
    }

    void set(long index, long[] limbs) {
        field.store(memory, index, limbs);
    }
}
