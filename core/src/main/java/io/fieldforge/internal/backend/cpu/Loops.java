package io.fieldforge.internal.backend.cpu;

import io.fieldforge.internal.arithmetic.field.FieldArithmetic;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.spi.Workers;
import java.util.concurrent.atomic.AtomicLong;

/** Parallel loops over blocks of elements. */
public final class Loops {
    /** Elements of light work that are worth waking a thread for. */
    public static final int GRAIN = 1024;

    /** A few blocks of this many words stay in the first-level cache. */
    private static final int BLOCK_WORDS = 1024;

    private static final int MIN_BLOCK_ROWS = 64;

    /** Works on {@code count} elements from {@code first} on. It gets two blocks of scratch rows. */
    public interface Body {
        void run(long first, int count, Rows x, Rows y);
    }

    /** The lowest index that any thread has reported. */
    public static final class FirstIndex {
        private final AtomicLong lowest = new AtomicLong(Long.MAX_VALUE);

        public void report(long index) {
            lowest.accumulateAndGet(index, Math::min);
        }

        public boolean isBefore(long index) {
            return lowest.get() < index;
        }

        /** −1 if there is none. */
        public long get() {
            return lowest.get() == Long.MAX_VALUE ? -1 : lowest.get();
        }
    }

    private Loops() {}

    /** The rows of a block: a power of two. */
    public static int blockRows(FieldArithmetic field) {
        return Math.max(MIN_BLOCK_ROWS, Integer.highestOneBit(BLOCK_WORDS / field.words()));
    }

    /** A grain for items that each take {@code work} light steps. */
    public static long grain(FieldArithmetic field, long work) {
        return Math.max(1, (field.words() == 1 ? 16L : 1L) * GRAIN / Math.max(1, work));
    }

    public static void inBlocks(FieldArithmetic field, long count, Body body) {
        Workers.forRange(count, grain(field, 1), (from, to) -> {
            int rows = (int) Math.min(blockRows(field), to - from);
            Rows x = field.rows(rows);
            Rows y = field.rows(rows);
            for (long first = from; first < to; first += rows) {
                body.run(first, (int) Math.min(rows, to - first), x, y);
            }
        });
    }
}
