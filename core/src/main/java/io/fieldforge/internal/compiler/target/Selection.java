package io.fieldforge.internal.compiler.target;

import io.fieldforge.spi.Lazy;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Fills neighbouring blocks of a target, each with the same choice of items from a source that moves on by a step. That reverses, repeats,
 * pads and cuts short rows in vector registers. Thread-safe.
 *
 * <p>Everything is counted in units of 32 bits. A period is as many blocks as make whole registers. Each register of it is put together in
 * some picks: a pick loads eight neighbouring units, reorders them, and takes some.
 */
public final class Selection {
    /** The place of an item that is zero. */
    public static final long NOWHERE = Long.MIN_VALUE;

    /** The units in a register. */
    public static final int LANES = 8;

    /** A pick is its offsets in the target and in the source, and three registers: the order, the lanes taken, and those kept from before. */
    public static final int PICK_WORDS = 2 + 3 * LANES / 2;

    /** The garbage collector waits for a call, so one makes at most this many picks. */
    private static final int MAX_PICKS = 1 << 16;

    private static final Lazy<Optional<MoveLoop>> LOOP = new Lazy<>(() -> CodeLevel.current()
            .instructions()
            .printSelection()
            .filter(loop -> CodeLevel.isTrusted(isRight(loop), "selection")));

    private final MoveLoop loop;
    private final int units;
    private final int blocksOfPeriod;
    private final long targetStep;
    private final long sourceStep;
    private final long[] picks;

    /** The units that a period loads lie from the one up to the other. */
    private final long lowest;

    private final long end;

    private Selection(MoveLoop loop, int units, long[] places, long step) {
        this.loop = loop;
        this.units = units;
        int blockUnits = places.length * units;
        blocksOfPeriod = LANES / Integer.lowestOneBit(blockUnits | LANES);
        targetStep = (long) blocksOfPeriod * blockUnits;
        sourceStep = blocksOfPeriod * step * units;
        long[] origins = new long[(int) targetStep];
        Arrays.setAll(origins, i -> {
            long place = places[i % blockUnits / units];
            return place == NOWHERE ? NOWHERE : (place + i / blockUnits * step) * units + i % units;
        });
        LongSummaryStatistics read =
                LongStream.of(origins).filter(origin -> origin != NOWHERE).summaryStatistics();
        lowest = read.getMin();
        end = Math.max(read.getMax() + 1, lowest + LANES);
        LongStream.Builder table = LongStream.builder();
        for (int first = 0; first < origins.length; first += LANES) {
            addPicks(table, first, Arrays.copyOfRange(origins, first, first + LANES));
        }
        picks = table.build().toArray();
    }

    /**
     * Empty where there is no machine code for it.
     *
     * @param places for each item of a block, its distance from the block's start in the source. Not all are {@link #NOWHERE}.
     */
    public static Optional<Selection> of(int itemBytes, long[] places, long step) {
        return LOOP.get().map(loop -> new Selection(loop, itemBytes / Integer.BYTES, places, step));
    }

    /**
     * Fills some of that many blocks from item {@code to} on, the first from item {@code from}, and returns how many. It takes only whole periods,
     * and leaves those whose loads would reach past the source.
     */
    public long copy(MemorySegment target, long to, MemorySegment source, long from, long blocks) {
        long start = from * units;
        long roomBelow = start + lowest;
        long roomAbove = source.byteSize() / Integer.BYTES - start - end;
        long room = sourceStep == 0 ? MAX_PICKS : (sourceStep < 0 ? roomBelow : roomAbove) / Math.abs(sourceStep) + 1;
        int picksOfPeriod = picks.length / PICK_WORDS;
        long periods = Math.min(Math.min(blocks / blocksOfPeriod, room), Math.ceilDiv(MAX_PICKS, picksOfPeriod));
        if (roomBelow < 0 || roomAbove < 0 || periods == 0) {
            return 0;
        }
        loop.run(
                target.asSlice(to * units * Integer.BYTES, periods * targetStep * Integer.BYTES),
                source.asSlice(roomBelow * Integer.BYTES),
                new long[] {picksOfPeriod, targetStep * Integer.BYTES, sourceStep * Integer.BYTES},
                picks,
                periods);
        return periods * blocksOfPeriod;
    }

    /** Each pick starts at the lowest unit that is still missing. A register of zeros has one pick, which takes nothing. */
    private void addPicks(LongStream.Builder table, int first, long[] missing) {
        int[] kept = new int[LANES];
        do {
            long next = LongStream.of(missing)
                    .filter(origin -> origin != NOWHERE)
                    .min()
                    .orElse(lowest);
            long window = Math.min(next, end - LANES);
            int[] order = new int[LANES];
            int[] taken = new int[LANES];
            for (int lane = 0; lane < LANES; lane++) {
                if (missing[lane] != NOWHERE && missing[lane] < window + LANES) {
                    order[lane] = (int) (missing[lane] - window);
                    taken[lane] = -1;
                    missing[lane] = NOWHERE;
                }
            }
            table.add((long) first * Integer.BYTES).add((window - lowest) * Integer.BYTES);
            Stream.of(order, taken, kept)
                    .forEach(lanes -> LongStream.of(
                                    MemorySegment.ofArray(lanes).toArray(ValueLayout.JAVA_LONG_UNALIGNED))
                            .forEach(table));
            Arrays.fill(kept, -1);
        } while (LongStream.of(missing).anyMatch(origin -> origin != NOWHERE));
    }

    /** Tries the loop on items that are their own numbers, with zeros and several picks to a register. */
    private static boolean isRight(MoveLoop loop) {
        int[] moved = new int[2 * LANES];
        new Selection(loop, 1, new long[] {9, NOWHERE, 1, 1}, 3)
                .copy(
                        MemorySegment.ofArray(moved),
                        0,
                        MemorySegment.ofArray(IntStream.range(0, 19).toArray()),
                        0,
                        4);
        return Arrays.equals(moved, new int[] {9, 0, 1, 1, 12, 0, 4, 4, 15, 0, 7, 7, 18, 0, 10, 10});
    }
}
