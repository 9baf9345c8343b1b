package io.fieldforge.formats;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.spi.Workers;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The encoded items of a text file, with their lines. One thread cuts the text into words, and all encode them, a batch at a time. */
final class PackedItems implements AutoCloseable {
    /** Even the longest words then fit in a small heap. */
    private static final int WORDS_PER_BATCH = 1 << 13;

    private static final int PARTS_PER_BATCH = 16;

    private final Spool items;
    private final Spool lines = new Spool(false);
    private final InputFile file;
    private final int itemBytes;
    private final Encoder encoder;
    private List<Entry> batch = new ArrayList<>();
    private int wordsInBatch;
    private long count;

    /** Writes the items of some words over zeros, or refuses them. Several threads call it at once. */
    interface Encoder {
        void write(List<String> words, byte[] target, int at);
    }

    private record Entry(List<String> words, int items, int line) {}

    @SuppressWarnings("ArrayRecordComponent") // Nothing compares these.
    private record Part(byte[] items, byte[] lines) {}

    PackedItems(InputFile file, int itemBytes, Encoder encoder) {
        this.items = new Spool(file.isSecret());
        this.file = file;
        this.itemBytes = itemBytes;
        this.encoder = encoder;
    }

    long count() {
        return count;
    }

    /** Runs a reader that adds items. If it fails, the refusal of an item that it has added comes first, as that does in the file. */
    void fill(Runnable reader) {
        try {
            reader.run();
        } finally {
            file.blaming(this::flush);
        }
    }

    /** Adds the words of one item or several, from one line. */
    void add(List<String> words, int itemCount, int line) {
        batch.add(new Entry(words, itemCount, line));
        count += itemCount;
        // An empty JSON array has no words, and must not pile up.
        wordsInBatch += Math.max(1, words.size());
        if (wordsInBatch >= WORDS_PER_BATCH) {
            flush();
        }
    }

    /** Encodes all that has been added. A refusal starts with its line. */
    PackedItems flush() {
        if (batch.isEmpty()) {
            return this;
        }
        List<Entry> entries = batch;
        int size = entries.size();
        int parts = Math.min(size, 1 + wordsInBatch * PARTS_PER_BATCH / WORDS_PER_BATCH);
        batch = new ArrayList<>(entries.size());
        wordsInBatch = 0;
        for (Part part :
                Workers.map(parts, 1, i -> encode(entries.subList(i * size / parts, (i + 1) * size / parts)))) {
            items.write(part.items);
            lines.write(part.lines);
        }
        return this;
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

    private Part encode(List<Entry> entries) {
        int total = entries.stream().mapToInt(Entry::items).sum();
        byte[] bytes = new byte[total * itemBytes];
        ByteBuffer numbers = ByteBuffer.allocate(total * Integer.BYTES).order(ByteOrder.nativeOrder());
        for (Entry entry : entries) {
            try {
                encoder.write(entry.words, bytes, numbers.position() / Integer.BYTES * itemBytes);
            } catch (InvalidInputException e) {
                throw new InvalidInputException("line " + entry.line + ": " + e.reason());
            }
            for (int i = 0; i < entry.items; i++) {
                numbers.putInt(entry.line);
            }
        }
        return new Part(bytes, numbers.array());
    }
}
