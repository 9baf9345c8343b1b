package io.fieldforge.internal.arithmetic.field;

import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.formula.Rounds;
import io.fieldforge.internal.compiler.ir.formula.Stages;
import io.fieldforge.internal.compiler.ir.routine.Routine;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Runs {@link Rounds} on a block of states. Element i of every state lies in slot i, packed, so that lanes read it as it is. Thread-safe. */
public final class Permutation {
    private static final int BLOCK_WORDS = 128;

    /** Pairs are quick enough for the calls between rounds to show: twice the block takes 6% off a Merkle tree. */
    private static final int BLOCK_WORDS_OF_PAIRS = 256;

    private static final int MIN_BLOCK_ROWS = 16;

    private final Packing packing;
    private final Rounds rounds;
    private final int blockRows;
    private final List<Step> steps = new ArrayList<>();

    private record Step(Routine routine, Rows constants) {}

    /**
     * How a sponge uses the state, which starts as zeros. It overwrites {@code rate} elements from {@code first} on with the next of
     * its input, or with as many as are left, and permutes. Its result is the first {@code outputs} elements.
     */
    public record Mode(int first, int rate, int outputs) {}

    /** Fills slots with some neighbouring columns of the block's rows. */
    public interface Columns {
        void load(long first, int count, Packing.Line slots);
    }

    public Permutation(FieldArithmetic field, Rounds rounds) {
        packing = field.packing();
        this.rounds = rounds;
        blockRows = Math.max(
                        MIN_BLOCK_ROWS,
                        packing instanceof Pairs
                                ? BLOCK_WORDS_OF_PAIRS
                                : Integer.highestOneBit(BLOCK_WORDS / field.words()))
                * packing.perRow();
        List<Layout.Place> state = IntStream.range(0, rounds.width())
                .mapToObj(i -> new Layout.Place(0, packing.rowsFor(i * blockRows)))
                .toList();
        for (Rounds.Phase phase : rounds.phases()) {
            List<Layout.Place> inputs = Stream.concat(
                            state.stream(), Layout.row(1, phase.round().inputs() - state.size()).stream())
                    .toList();
            Routine round = packing.arithmetic().routine(new Stages.Stage(phase.round(), new Layout(inputs, state)));
            for (List<BigInteger> constants : phase.constants()) {
                long[] words = constants.stream()
                        .flatMapToLong(value -> LongStream.of(field.valueOf(value)))
                        .toArray();
                steps.add(new Step(round, packing.uniform(words)));
            }
        }
    }

    public Rounds rounds() {
        return rounds;
    }

    public Packing packing() {
        return packing;
    }

    /** The most states in a block: a power of two. */
    public int blockRows() {
        return blockRows;
    }

    public Rows newBlock() {
        return packing.block(rounds.width() * blockRows);
    }

    /** The start of each slot, from that of an element on. */
    public Packing.Line slots(Rows block, int element) {
        return new Packing.Line(block, element * blockRows, blockRows);
    }

    /** Runs a sponge on each of {@code count} rows, and leaves the states in the block. */
    public void absorb(Mode mode, Rows block, int count, long columnCount, Columns columns) {
        Arrays.fill(block.words(), 0);
        // Zeros fill the last lanes, which is quicker than leaving a few rows to other code.
        RowArithmetic arithmetic = packing.arithmetic();
        int lanes = arithmetic.words() == 1 ? arithmetic.lanes() : 1;
        int rows = (packing.rowsFor(count) + lanes - 1) & -lanes;
        for (long column = 0; column < columnCount; column += mode.rate) {
            columns.load(column, (int) Math.min(mode.rate, columnCount - column), slots(block, mode.first));
            for (Step step : steps) {
                step.routine.run(rows, block, step.constants);
            }
        }
    }
}
