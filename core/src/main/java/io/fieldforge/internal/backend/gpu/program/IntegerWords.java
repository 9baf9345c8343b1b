package io.fieldforge.internal.backend.gpu.program;

import io.fieldforge.internal.driver.Span;

/** A span of integers, as integer_words.cl takes it: its 32-bit words, and how many of those each integer has. */
public record IntegerWords(Span span, int words) {
    public static IntegerWords of(Span integers) {
        return new IntegerWords(integers.split(Integer.BYTES), integers.itemBytes() / Integer.BYTES);
    }
}
