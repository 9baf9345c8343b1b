package io.fieldforge.internal.compiler.target;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.fieldforge.spi.Memo;
import io.fieldforge.spi.Memory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Copies items of any size from one order to another, as a transposition or a bit reversal does. An item has a digit on each of some
 * axes, and on either side its place is the sum of each digit times that axis's step. It is for as many items as a cache holds.
 * Thread-safe.
 *
 * <p>Everything is counted in units of 32 bits, so that an item's size is just one more axis. There are three methods. Long runs that
 * lie alike on both sides are copied whole. Where both sides have runs of eight, squares of 8 by 8 are reordered in vector registers,
 * and may overlap. Otherwise the runs of the source are collected in an array, and reordered into another, from which the runs of the target leave.
 */
public final class Shuffle {
    /** log₂ of the units in a register. */
    public static final int SIDE_BITS = 3;

    /** A run of a cache line is worth a copy of its own. */
    private static final int LONG_RUN = 16;

    private static final Map<List<Integer>, Optional<SquareLoop>> LOOPS = new ConcurrentHashMap<>();
    private static final Memo<Shape, Shuffle> RECENT =
            new Memo<>(256, shape -> new Shuffle(shape.itemBytes, shape.axes));
    private static final ThreadLocal<int[][]> STAGES = ThreadLocal.withInitial(() -> new int[2][0]);

    private final int itemBytes;
    private final long targetBytes;
    private final long sourceBytes;
    private final Method method;

    /** A digit that counts from 0, and the items that each step of it moves in the target and in the source. Both are positive. */
    public record Axis(int count, long target, long source) {
        public Axis reversed() {
            return new Axis(count, source, target);
        }
    }

    /**
     * Machine code that takes the target, the source, the offsets of a square's eight rows and those of all squares, and the number of
     * squares. Each offset is a pair, for the target and for the source.
     *
     * @param bitsOfRows which bits of an item's number in its square end up choosing its row
     */
    public record SquareLoop(MoveLoop code, List<Integer> bitsOfRows) {
        /** Tries the loop on one square, whose items are their own numbers. */
        boolean isRight(List<Integer> bitsOfLanes) {
            List<Integer> stored =
                    Stream.concat(bitsOfLanes.stream(), bitsOfRows.stream()).toList();
            int[] items = IntStream.range(0, 1 << stored.size()).toArray();
            int[] moved = new int[items.length];
            long[] rows = offsets(List.of(new Axis(1 << SIDE_BITS, 1 << SIDE_BITS, 1 << SIDE_BITS)), Integer.BYTES);
            code.run(MemorySegment.ofArray(moved), MemorySegment.ofArray(items), rows, rows, 1);
            return IntStream.of(items)
                    .allMatch(place -> moved[place]
                            == IntStream.range(0, stored.size())
                                    .map(k -> (place >> k & 1) << stored.get(k))
                                    .sum());
        }
    }

    private interface Method {
        void copy(MemorySegment target, MemorySegment source);
    }

    private record Shape(int itemBytes, List<Axis> axes) {}

    private Shuffle(int itemBytes, List<Axis> axes) {
        this.itemBytes = itemBytes;
        targetBytes =
                (axes.stream().mapToLong(axis -> (axis.count - 1) * axis.target).sum() + 1) * itemBytes;
        sourceBytes =
                (axes.stream().mapToLong(axis -> (axis.count - 1) * axis.source).sum() + 1) * itemBytes;
        List<Axis> inUnits = inUnits(itemBytes / Integer.BYTES, axes);
        List<Axis> common = run(inUnits, axis -> axis.target == axis.source ? axis.source : 0);
        method = length(common) >= LONG_RUN
                ? new Runs(inUnits, common)
                : Squares.of(inUnits)
                        .or(() -> Squares.overlapping(itemBytes / Integer.BYTES, axes))
                        .map(Method.class::cast)
                        .orElseGet(
                                () -> length(common) >= LONG_RUN / 2 ? new Runs(inUnits, common) : new Staged(inUnits));
    }

    /** An item's size is a multiple of 4 bytes. Planning takes as long as copying many thousand items, so recent plans are kept. */
    public static Shuffle of(int itemBytes, List<Axis> axes) {
        return RECENT.get(new Shape(itemBytes, axes));
    }

    /** Whether units go straight from the source to the target. */
    public boolean isDirect() {
        return !(method instanceof Staged);
    }

    /** The places count from item {@code to} of the target, and from item {@code from} of the source. The two must not overlap. */
    public void copy(MemorySegment target, long to, MemorySegment source, long from) {
        // Machine code checks nothing, but slicing does.
        method.copy(target.asSlice(to * itemBytes, targetBytes), source.asSlice(from * itemBytes, sourceBytes));
    }

    private record Runs(long bytes, long[] starts) implements Method {
        Runs(List<Axis> axes, List<Axis> run) {
            this((long) length(run) * Integer.BYTES, offsets(without(axes, run), Integer.BYTES));
        }

        @Override
        public void copy(MemorySegment target, MemorySegment source) {
            for (int i = 0; i < starts.length; i += 2) {
                Memory.copy(source, starts[i + 1], target, starts[i], bytes);
            }
        }
    }

    private record Squares(SquareLoop loop, long[] rows, long[] squares) implements Method {
        static Optional<Squares> of(List<Axis> axes) {
            List<Axis> bits = axes.stream().filter(axis -> axis.count == 2).toList();
            List<Axis> loaded =
                    run(bits, Axis::source).stream().limit(SIDE_BITS).toList();
            List<Axis> stored =
                    run(bits, Axis::target).stream().limit(SIDE_BITS).toList();
            List<Axis> square = Stream.of(loaded, stored, bits)
                    .flatMap(List::stream)
                    .distinct()
                    .limit(2 * SIDE_BITS)
                    .toList();
            if (loaded.size() < SIDE_BITS || stored.size() < SIDE_BITS || square.size() < 2 * SIDE_BITS) {
                return Optional.empty();
            }
            return LOOPS.computeIfAbsent(stored.stream().map(square::indexOf).toList(), Shuffle::print)
                    .map(loop -> {
                        List<Axis> rows = IntStream.range(0, SIDE_BITS)
                                .mapToObj(k -> new Axis(
                                        2, square.get(loop.bitsOfRows.get(k)).target, square.get(SIDE_BITS + k).source))
                                .toList();
                        return new Squares(
                                loop, offsets(rows, Integer.BYTES), offsets(without(axes, square), Integer.BYTES));
                    });
        }

        /** Covers odd sides with blocks of a power of two. The last block along an axis reaches back into the one before, and copies some items again. */
        static Optional<Squares> overlapping(int unitsOfItem, List<Axis> axes) {
            List<Axis> block = axes.stream()
                    .map(axis -> new Axis(
                            Integer.highestOneBit(Math.min(axis.count, 1 << SIDE_BITS)), axis.target, axis.source))
                    .toList();
            Optional<Squares> cover = of(inUnits(unitsOfItem, block));
            for (int k = 0; k < axes.size(); k++) {
                Axis axis = axes.get(k);
                int side = block.get(k).count;
                cover = cover.map(known -> known.along(axis, side, unitsOfItem * Integer.BYTES));
            }
            return cover;
        }

        private Squares along(Axis axis, int side, int itemBytes) {
            long[] all = new long[squares.length * Math.ceilDiv(axis.count, side)];
            Arrays.setAll(all, i -> {
                long digit = Math.min(i / squares.length * side, axis.count - side);
                return squares[i % squares.length] + digit * (i % 2 == 0 ? axis.target : axis.source) * itemBytes;
            });
            return new Squares(loop, rows, all);
        }

        @Override
        public void copy(MemorySegment target, MemorySegment source) {
            loop.code.run(target, source, rows, squares, squares.length / 2);
        }
    }

    private static final class Staged implements Method {
        private final int loadedRun;
        private final int storedRun;
        private final long[] loads;
        private final long[] stores;

        /** Where in the first array each unit of a target's run is, and where each such run starts. */
        private final int[] inRun;

        private final int[] runStarts;

        Staged(List<Axis> axes) {
            List<Axis> loaded = run(axes, Axis::source);
            List<Axis> stored = run(axes, Axis::target);
            List<Axis> collected = Stream.concat(loaded.stream(), without(axes, loaded).stream())
                    .toList();
            loadedRun = length(loaded);
            storedRun = length(stored);
            loads = offsets(without(axes, loaded), Integer.BYTES);
            stores = offsets(without(axes, stored), Integer.BYTES);
            inRun = placesIn(collected, stored);
            runStarts = placesIn(collected, without(axes, stored));
        }

        @Override
        public void copy(MemorySegment target, MemorySegment source) {
            int[][] stages = STAGES.get();
            if (stages[0].length < storedRun * runStarts.length) {
                Arrays.setAll(stages, _ -> new int[storedRun * runStarts.length]);
            }
            int[] collected = stages[0];
            int[] reordered = stages[1];
            for (int i = 0; i < loads.length / 2; i++) {
                MemorySegment.copy(source, JAVA_INT_UNALIGNED, loads[2 * i + 1], collected, i * loadedRun, loadedRun);
            }
            for (int i = 0; i < runStarts.length; i++) {
                for (int k = 0, start = runStarts[i]; k < storedRun; k++) {
                    reordered[k] = collected[start + inRun[k]];
                }
                MemorySegment.copy(reordered, 0, target, JAVA_INT_UNALIGNED, stores[2 * i], storedRun);
            }
        }

        /** The places of all combinations of some digits, in an array that has its axes in this order and no gaps. */
        private static int[] placesIn(List<Axis> order, List<Axis> chosen) {
            long[] pairs = offsets(
                    chosen.stream()
                            .map(axis -> new Axis(axis.count, 0, length(order.subList(0, order.indexOf(axis)))))
                            .toList(),
                    1);
            return IntStream.range(0, pairs.length / 2)
                    .map(i -> (int) pairs[2 * i + 1])
                    .toArray();
        }
    }

    static Optional<SquareLoop> print(List<Integer> bitsOfLanes) {
        return CodeLevel.current().instructions().printShuffle(bitsOfLanes).filter(loop -> loop.isRight(bitsOfLanes));
    }

    /** Each factor 2 of an axis becomes an axis of its own. The shortest steps come first, so that cache lines are used up while at hand. */
    private static List<Axis> inUnits(int unitsOfItem, List<Axis> axes) {
        List<Axis> split = new ArrayList<>();
        for (Axis axis : Stream.concat(
                        Stream.of(new Axis(unitsOfItem, 1, 1)),
                        axes.stream()
                                .map(each ->
                                        new Axis(each.count, each.target * unitsOfItem, each.source * unitsOfItem)))
                .toList()) {
            Axis rest = axis;
            for (; rest.count % 2 == 0; rest = new Axis(rest.count / 2, 2 * rest.target, 2 * rest.source)) {
                split.add(new Axis(2, rest.target, rest.source));
            }
            if (rest.count > 1) {
                split.add(rest);
            }
        }
        split.sort(Comparator.comparingLong(axis -> Math.min(axis.target, axis.source)));
        return split;
    }

    /** The axes that count through neighbouring units on one side, from the fastest on. */
    private static List<Axis> run(List<Axis> axes, ToLongFunction<Axis> step) {
        List<Axis> run = new ArrayList<>();
        long length = 1;
        for (Axis axis : axes.stream().sorted(Comparator.comparingLong(step)).toList()) {
            if (step.applyAsLong(axis) == length) {
                run.add(axis);
                length *= axis.count;
            }
        }
        return run;
    }

    private static List<Axis> without(List<Axis> axes, List<Axis> some) {
        return axes.stream().filter(axis -> !some.contains(axis)).toList();
    }

    private static int length(List<Axis> axes) {
        return axes.stream().mapToInt(Axis::count).reduce(1, Math::multiplyExact);
    }

    /** For each combination of digits, with the first axis the fastest, its place in the target and in the source, times a scale. */
    private static long[] offsets(List<Axis> axes, int scale) {
        long[] pairs = new long[2 * length(axes)];
        int known = 2;
        for (Axis axis : axes) {
            for (int i = known; i < known * axis.count; i += 2) {
                pairs[i] = pairs[i - known] + axis.target * scale;
                pairs[i + 1] = pairs[i + 1 - known] + axis.source * scale;
            }
            known *= axis.count;
        }
        return pairs;
    }
}
