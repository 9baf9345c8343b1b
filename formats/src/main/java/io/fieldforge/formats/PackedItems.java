package io.fieldforge.formats;

import io.fieldforge.algebra.Encoding;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** The encoded items of a text file, with their lines. */
final class PackedItems implements AutoCloseable {
    private final Spool items;
    private final Spool lines = new Spool(false);
    private final InputFile file;
    private final int itemBytes;
    private long count;

    PackedItems(InputFile file, int itemBytes) {
        this.items = new Spool(file.isSecret());
        this.file = file;
        this.itemBytes = itemBytes;
    }

    long count() {
        return count;
    }

    /** Adds one item or several, from one line. */
    void add(byte[] some, int line) {
        int more = some.length / itemBytes;
        ByteBuffer numbers = ByteBuffer.allocate(more * Integer.BYTES).order(ByteOrder.nativeOrder());
        while (numbers.hasRemaining()) {
            numbers.putInt(line);
        }
        items.write(some);
        lines.write(numbers.array());
        count += more;
    }

    Items items(Encoding encoding, @Nullable BitSet places) {
        return new Items(file, items.content(), encoding, itemBytes, lines.content(), places);
    }

    @Override
    public void close() {
        try (items) {
            lines.close();
        }
    }
}
