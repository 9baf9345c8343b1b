package io.fieldforge.arithmetic;

import io.fieldforge.formula.Formula;
import io.fieldforge.formula.Layout;
import io.fieldforge.formula.Rounds;
import io.fieldforge.formula.Stages;
import io.fieldforge.routine.Routine;
import io.fieldforge.routine.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Runs {@link Rounds} on a block of states. Element i of every state lies in slot i, so that lanes read it as it is. Thread-safe. */
public final class Permutation {
    private static final int BLOCK_WORDS = 128;
    private static final int MIN_BLOCK_ROWS = 16;

    /** Lanes keep the state in registers from round to round, for about this many operations. More would not stay in the code cache. */
    private static final int OPERATIONS_IN_LANES = 1200;

    private final FieldArithmetic field;
    private final Rounds rounds;
    private final int blockRows;
    private final List<Step> steps = new ArrayList<>();

    private record Step(Routine routine, Rows constants) {}

    /**
     * How a sponge uses the state, which starts as zeros. It overwrites {@code rate} elements from {@code first} on with the next of
     * its input, or with as many as are left, and permutes. Its result is the first {@code outputs} elements.
     */
    public record Mode(int first, int rate, int outputs) {}

    /** Fills a slot with one column of the block's rows. */
    public interface Columns {
        void load(long column, Rows slot);
    }

    public Permutation(FieldArithmetic field, Rounds rounds) {
        this.field = field;
        this.rounds = rounds;
        blockRows = Math.max(MIN_BLOCK_ROWS, Integer.highestOneBit(BLOCK_WORDS / field.words()));
        List<Layout.Place> state = IntStream.range(0, rounds.width())
                .mapToObj(i -> new Layout.Place(0, i * blockRows))
                .toList();
        boolean inLanes = field.words() == 1 && field.lanes() > 1;
        for (Rounds.Phase phase : rounds.phases()) {
            int turns = inLanes
                    ? Math.max(1, OPERATIONS_IN_LANES / phase.round().nodes().size())
                    : 1;
            phase.constants().stream().gather(Gatherers.windowFixed(turns)).forEach(constants -> {
                Formula formula = phase.unrolled(constants.size());
                List<Layout.Place> inputs = Stream.concat(
                                state.stream(), Layout.row(1, formula.inputs() - state.size()).stream())
                        .toList();
                long[] words = constants.stream()
                        .flatMap(List::stream)
                        .flatMapToLong(value -> LongStream.of(field.valueOf(value)))
                        .toArray();
                steps.add(
                        new Step(field.routine(new Stages.Stage(formula, new Layout(inputs, state))), Rows.of(words)));
            });
        }
    }

    public Rounds rounds() {
        return rounds;
    }

    /** The most states in a block: a power of two. */
    public int blockRows() {
        return blockRows;
    }

    public Rows newBlock() {
        return field.rows(rounds.width() * blockRows);
    }

    public Rows slot(Rows block, int element) {
        return block.from(element * blockRows);
    }

    /** Runs a sponge on each of {@code count} rows, and leaves the states in the block. */
    public void absorb(Mode mode, Rows block, int count, long columnCount, Columns columns) {
        Arrays.fill(block.words(), 0);
        // Zeros fill the last lanes, which is quicker than leaving a few rows to other code.
        int rows = field.words() == 1 ? (count + field.lanes() - 1) & -field.lanes() : count;
        for (long column = 0; column < columnCount; column += mode.rate) {
            for (int i = 0; i < Math.min(mode.rate, columnCount - column); i++) {
                columns.load(column + i, slot(block, mode.first + i));
            }
            for (Step step : steps) {
                step.routine.run(rows, block, step.constants);
            }
        }
    }
}
