package io.fieldforge.spi;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Spreads a loop over the host's cores. The caller takes pieces too, and waits only for those that others have begun.
 * Unlike a join in the common pool, it never runs an unrelated task while it holds a lock.
 */
public final class Workers {
    /** The size of a team, the caller included, where no engine sets it. The system property fieldforge.threads does. */
    public static final int DEFAULT_THREADS = Math.max(
            1, Integer.getInteger("fieldforge.threads", Runtime.getRuntime().availableProcessors()));

    private static final ScopedValue<Integer> TEAM = ScopedValue.newInstance();
    private static final int PIECES_PER_THREAD = 8;
    private static final int ITEMS_PER_PIECE = 8;

    /** One piece of a loop. */
    public interface Range {
        void run(long from, long to);
    }

    private Workers() {}

    /** Counts an engine in, by +1, or out, by −1. */
    public static void countEngines(int change) {
        Helpers.countEngines(change);
    }

    /** The size of the current thread's team. */
    public static int threads() {
        return TEAM.orElse(DEFAULT_THREADS);
    }

    /** Runs work whose loops take that many threads. */
    public static <T> T withThreads(int threads, Supplier<T> work) {
        return threads == threads()
                ? work.get()
                : ScopedValue.where(TEAM, threads).call(work::get);
    }

    /** Covers 0..count with pieces of at least {@code grain}. Rethrows the first failure once all pieces have ended. */
    public static void forRange(long count, long grain, Range body) {
        long size = Math.max(grain, Math.ceilDiv(count, (long) PIECES_PER_THREAD * threads()));
        forEach(Math.ceilDiv(count, size), piece -> body.run(piece * size, Math.min(count, (piece + 1) * size)));
    }

    /** As {@link #forRange}, on the calling thread alone if a segment is confined to it. */
    public static void forRange(MemorySegment touched, long count, long grain, Range body) {
        forRange(List.of(touched), count, grain, body);
    }

    /** The same, for a loop that touches several segments. */
    public static void forRange(List<MemorySegment> touched, long count, long grain, Range body) {
        forRange(count, count <= grain || touched.stream().allMatch(Memory::isShared) ? grain : count, body);
    }

    /** Returns the items in order. It is not cancelled, and of several failures it throws that of the lowest index. Items after a failure may be skipped. */
    public static <T> List<T> map(int count, IntFunction<T> item) {
        return map(count, ITEMS_PER_PIECE, item);
    }

    /** The same, where {@code grain} items are worth waking a thread for. */
    public static <T> List<T> map(int count, int grain, IntFunction<T> item) {
        List<Task<List<T>>> parts =
                new ArrayList<>(Collections.nCopies(Math.ceilDiv(count, grain), Task.now(List::of)));
        AtomicLong firstFailed = new AtomicLong(Long.MAX_VALUE);
        forEach(parts.size(), () -> false, part -> {
            if (part > firstFailed.get()) {
                return;
            }
            int first = (int) part * grain;
            Task<List<T>> done = Task.now(() -> IntStream.range(first, Math.min(count, first + grain))
                    .mapToObj(item)
                    .toList());
            parts.set((int) part, done);
            if (done.fails()) {
                firstFailed.accumulateAndGet(part, Math::min);
            }
        });
        return parts.stream().flatMap(part -> part.get().stream()).toList();
    }

    public static void forEach(long count, LongConsumer piecework) {
        forEach(count, Watch.current(), piecework);
    }

    private static void forEach(long count, Watch watch, LongConsumer piecework) {
        LongConsumer task = piece -> {
            watch.checkpoint();
            piecework.accept(piece);
        };
        int threads = threads();
        if (count <= 1 || threads == 1) {
            LongStream.range(0, count).forEach(task);
            return;
        }
        ScopedValue.Carrier team = ScopedValue.where(TEAM, threads);
        Helpers.run(
                new SharedLoop(count, (int) Math.min(count, threads) - 1, piece -> team.run(() -> task.accept(piece))));
    }
}
