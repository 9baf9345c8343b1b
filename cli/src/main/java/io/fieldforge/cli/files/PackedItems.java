package io.fieldforge.cli.files;

import io.fieldforge.algebra.Encoding;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** The encoded items of a text file, with their lines. */
final class PackedItems implements AutoCloseable {
    private final Spool items = new Spool();
    private final Spool lines = new Spool();
    private final int itemBytes;
    private long count;

    PackedItems(int itemBytes) {
        this.itemBytes = itemBytes;
    }

    long count() {
        return count;
    }

    void add(byte[] item, int line) {
        items.write(item);
        lines.write(ByteBuffer.allocate(Integer.BYTES)
                .order(ByteOrder.nativeOrder())
                .putInt(line)
                .array());
        count++;
    }

    Items items(InputFile file, Encoding encoding, @Nullable BitSet places) {
        return new Items(file, items.content(), encoding, itemBytes, lines.content(), places);
    }

    @Override
    public void close() {
        try (items) {
            lines.close();
        }
    }
}
