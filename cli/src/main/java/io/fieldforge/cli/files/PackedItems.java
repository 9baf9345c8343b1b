package io.fieldforge.cli.files;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Encoding;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** The encoded items of a text file with their lines, outside the heap. */
final class PackedItems implements AutoCloseable {
    static final int MAX_ITEMS = 1 << 22;

    private static final int FIRST_CAPACITY = 1024;

    private final Arena arena = Arena.ofShared();
    private final int itemBytes;
    private MemorySegment items = MemorySegment.NULL;
    private MemorySegment lines = MemorySegment.NULL;
    private long count;

    PackedItems(int itemBytes) {
        this.itemBytes = itemBytes;
    }

    long count() {
        return count;
    }

    void add(byte[] item, int line) {
        if (count == MAX_ITEMS) {
            throw new InvalidInputException("text is limited to " + MAX_ITEMS + " items; use --format binary");
        }
        if (count * itemBytes == items.byteSize()) {
            long capacity = Math.max(FIRST_CAPACITY, 2 * count);
            items = arena.allocate(capacity * itemBytes).copyFrom(items);
            lines = arena.allocate(JAVA_INT, capacity).copyFrom(lines);
        }
        MemorySegment.copy(item, 0, items, JAVA_BYTE, count * itemBytes, itemBytes);
        lines.setAtIndex(JAVA_INT, count++, line);
    }

    Items items(InputFile file, Encoding encoding, @Nullable BitSet places) {
        return new Items(file, items.asSlice(0, count * itemBytes), encoding, itemBytes, lines, places);
    }

    @Override
    public void close() {
        arena.close();
    }
}
