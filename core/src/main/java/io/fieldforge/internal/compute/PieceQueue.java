package io.fieldforge.internal.compute;

import io.fieldforge.DeviceException;
import io.fieldforge.compute.DeviceGroup;
import io.fieldforge.compute.Engine;
import io.fieldforge.spi.Task;
import io.fieldforge.spi.Watch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One job of a {@link DeviceGroup}: each engine takes the next piece when it has finished one. */
final class PieceQueue<T extends @Nullable Object> {
    private final BiFunction<Engine, Integer, T> work;
    private final int count;
    private final Watch watch = Watch.current();
    private final DoubleConsumer progress;
    private final Deque<Integer> waiting = new ArrayDeque<>();
    private final SortedMap<Integer, T> results = new TreeMap<>();

    /** What ends the job, by piece, so that the first bad input is the one reported. */
    private final SortedMap<Integer, Throwable> failures = new TreeMap<>();

    PieceQueue(int count, BiFunction<Engine, Integer, T> work, DoubleConsumer progress) {
        this.work = work;
        this.count = count;
        this.progress = progress;
        IntStream.range(0, count).forEach(waiting::add);
    }

    /** A failed engine's piece may come back after the others have run out, which takes another round. */
    List<T> run(List<Pieces.Member> engines) {
        List<Pieces.Member> healthy = new CopyOnWriteArrayList<>(engines);
        while (results.size() < count && failures.isEmpty()) {
            List<Pieces.Member> round = List.copyOf(healthy);
            List<Task<Pieces.Member>> others = round.stream()
                    .skip(1)
                    .map(member -> Task.startLong(() -> {
                        ScopedValue.where(Watch.CURRENT, watch).run(() -> serve(member, healthy));
                        return member;
                    }))
                    .toList();
            serve(round.getFirst(), healthy);
            others.forEach(Task::get);
        }
        if (failures.isEmpty()) {
            return Collections.unmodifiableList(new ArrayList<>(results.values()));
        }
        if (failures.firstEntry().getValue() instanceof Error error) {
            throw error;
        }
        throw (RuntimeException) failures.firstEntry().getValue();
    }

    private void serve(Pieces.Member member, List<Pieces.Member> healthy) {
        for (Integer piece = take(); piece != null; piece = take()) {
            try {
                watch.checkpoint();
                int index = piece;
                finish(piece, member.gate().run(() -> work.apply(member.engine(), index)));
            } catch (RuntimeException | Error e) {
                fail(piece, e, member, healthy);
                return;
            }
        }
    }

    private synchronized @Nullable Integer take() {
        return failures.isEmpty() ? waiting.poll() : null;
    }

    private synchronized void finish(int piece, T result) {
        results.put(piece, result);
        progress.accept((double) results.size() / count);
    }

    private synchronized void fail(int piece, Throwable failure, Pieces.Member member, List<Pieces.Member> healthy) {
        if (failure instanceof DeviceException && healthy.size() > 1) {
            healthy.remove(member);
            waiting.addFirst(piece);
            System.getLogger("io.fieldforge")
                    .log(
                            System.Logger.Level.WARNING,
                            "The other devices take over from {0}: {1}",
                            member.engine().device(),
                            failure.getMessage());
        } else {
            failures.put(piece, failure);
        }
    }
}
