package io.fieldforge.internal.backend.cpu.moves;

import io.fieldforge.internal.backend.cpu.Reads;
import io.fieldforge.spi.Memory;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/**
 * Collects items that lie apart in an array, from which they leave in one copy. It takes a word of all items at a time: such reads do not
 * wait for each other, and cost a fraction of a copy for each item. One serves one thread.
 */
public abstract sealed class ItemCollector {
    private static final int BYTES = 16 << 10;

    /** The items that it holds. */
    public final int capacity;

    final int itemBytes;
    final int words;

    private ItemCollector(int itemBytes, int wordBytes, long items) {
        this.itemBytes = itemBytes;
        words = itemBytes / wordBytes;
        capacity = Math.clamp(BYTES / itemBytes, 1, Math.clamp(items, 1, BYTES));
    }

    /** For that many items in all. */
    public static ItemCollector of(int itemBytes, long items) {
        return itemBytes % Long.BYTES == 0 ? new OfLongs(itemBytes, items) : new OfInts(itemBytes, items);
    }

    /** Puts the items first, first + step, and so on, in the places at, at + stride, and so on. */
    final void take(int count, int at, int stride, MemorySegment source, long first, long step) {
        for (int word = 0; word < words; word++) {
            takeWords(count, at * words + word, stride * words, source, first * words + word, step * words);
        }
    }

    /** Puts the items of these indices in the first places. */
    public abstract void take(long[] indices, MemorySegment source);

    public abstract MemorySegment held();

    abstract void clear();

    final void flush(MemorySegment target, long first, int count) {
        Memory.copy(held(), 0, target, first * itemBytes, (long) count * itemBytes);
    }

    abstract void takeWords(int count, int at, int stride, MemorySegment source, long first, long step);

    private static final class OfInts extends ItemCollector {
        private final int[] held = new int[capacity * words];

        OfInts(int itemBytes, long items) {
            super(itemBytes, Integer.BYTES, items);
        }

        @Override
        void takeWords(int count, int at, int stride, MemorySegment source, long first, long step) {
            for (int i = 0; i < count; i++) {
                held[at + i * stride] = Reads.intAt(source, first + i * step);
            }
        }

        @Override
        public MemorySegment held() {
            return MemorySegment.ofArray(held);
        }

        @Override
        public void take(long[] indices, MemorySegment source) {
            for (int word = 0; word < words; word++) {
                for (int i = 0; i < indices.length; i++) {
                    held[i * words + word] = Reads.intAt(source, indices[i] * words + word);
                }
            }
        }

        @Override
        void clear() {
            Arrays.fill(held, 0);
        }
    }

    private static final class OfLongs extends ItemCollector {
        private final long[] held = new long[capacity * words];

        OfLongs(int itemBytes, long items) {
            super(itemBytes, Long.BYTES, items);
        }

        @Override
        void takeWords(int count, int at, int stride, MemorySegment source, long first, long step) {
            for (int i = 0; i < count; i++) {
                held[at + i * stride] = Reads.longAt(source, first + i * step);
            }
        }

        @Override
        public MemorySegment held() {
            return MemorySegment.ofArray(held);
        }

        @Override
        public void take(long[] indices, MemorySegment source) {
            for (int word = 0; word < words; word++) {
                for (int i = 0; i < indices.length; i++) {
                    held[i * words + word] = Reads.longAt(source, indices[i] * words + word);
                }
            }
        }

        @Override
        void clear() {
            Arrays.fill(held, 0);
        }
    }
}
