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

    void add(byte[] item, int line) {
        items.write(item);
        lines.write(ByteBuffer.allocate(Integer.BYTES)
                .order(ByteOrder.nativeOrder())
                .putInt(line)
                .array());
        count++;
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
