package io.fieldforge.internal.driver;

import java.util.Objects;

/** {@code length} items of {@code itemBytes} each, from item {@code offset} of a buffer. */
public record Span(Buffer buffer, long offset, long length, int itemBytes) {
    public long byteOffset() {
        return offset * itemBytes;
    }

    public long bytes() {
        return length * itemBytes;
    }

    public Span slice(long from, long count) {
        Objects.checkFromIndexSize(from, count, length);
        return new Span(buffer, offset + from, count, itemBytes);
    }

    public Span from(long first) {
        return slice(first, length - first);
    }

    /** The same bytes as smaller items, whose size divides that of these. */
    public Span split(int smallerBytes) {
        int parts = itemBytes / smallerBytes;
        return new Span(buffer, offset * parts, length * parts, smallerBytes);
    }

    public boolean overlaps(Span other) {
        return buffer.equals(other.buffer)
                && byteOffset() < other.byteOffset() + other.bytes()
                && other.byteOffset() < byteOffset() + bytes();
    }
}
