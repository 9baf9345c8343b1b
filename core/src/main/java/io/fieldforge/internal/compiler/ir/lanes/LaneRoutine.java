package io.fieldforge.internal.compiler.ir.lanes;

import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.routine.Routine;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.compiler.ir.routine.RowsInMemory;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs whole groups of rows in lanes, and leaves the rest, and rows that depend on their neighbours, to a routine that takes one at a time. */
public final class LaneRoutine extends Routine {
    private static final List<Motion> MOTIONS = List.of(Motion.values());
    private static final int MOTION_BITS = 2;

    private final Supplier<Routine> printSingle;
    private final Layout layout;
    private final int operands;
    private final int words;
    private final int group;
    private final Function<List<Motion>, Optional<Routine>> print;

    /** By the operands' motions, as digits. Two threads may print the same loop, which does no harm. */
    private final AtomicReferenceArray<@Nullable Routine> loops;

    private volatile @Nullable Routine single;
    private volatile @Nullable Dependences dependences;

    /** Threads may lose each other's updates, which only delays the printing. */
    private int rowsUntilPrinting;

    /**
     * For elements of that many words, and {@code group} rows at once.
     *
     * @param printSingle gives the routine that takes a row at a time, if that is ever needed
     * @param rowsBeforePrinting how many rows must have come for lanes to repay their printing
     * @param print gives the loop for some motions, which takes only whole groups
     */
    public LaneRoutine(
            Supplier<Routine> printSingle,
            Layout layout,
            int words,
            int group,
            int rowsBeforePrinting,
            Function<List<Motion>, Optional<Routine>> print) {
        this.printSingle = printSingle;
        this.layout = layout;
        this.operands = layout.operands();
        this.words = words;
        this.group = group;
        this.rowsUntilPrinting = rowsBeforePrinting;
        this.print = print;
        this.loops = new AtomicReferenceArray<>(1 << (MOTION_BITS * operands));
    }

    @Override
    public void run(int count, Rows a, Rows b, Rows c, Rows d) {
        int grouped = count & -group;
        if (grouped <= 0 || !isWorthPrinting(grouped) || !dependences().allowGroups(grouped, a, b, c, d)) {
            single().run(count, a, b, c, d);
            return;
        }
        loop(digit(a.step(), 0) | digit(b.step(), 1) | digit(c.step(), 2) | digit(d.step(), 3))
                .run(grouped, a, b, c, d);
        if (grouped < count) {
            single().run(count - grouped, a.from(grouped), b.from(grouped), c.from(grouped), d.from(grouped));
        }
    }

    @Override
    public void runOnce(long[] a, long[] b, long[] c) {
        single().runOnce(a, b, c);
    }

    @Override
    public int runInMemory(int count, List<RowsInMemory> given) {
        if (count < group || !isWorthPrinting(count)) {
            return single().runInMemory(count, given);
        }
        int digits = 0;
        for (int i = 0; i < given.size(); i++) {
            digits |= digit(given.get(i).step(), i);
        }
        return loop(digits).runInMemory(count, given);
    }

    private boolean isWorthPrinting(int rows) {
        int missing = rowsUntilPrinting;
        if (missing > 0) {
            rowsUntilPrinting = missing - rows;
        }
        return missing <= rows;
    }

    private Routine single() {
        Routine known = single;
        if (known == null) {
            known = printSingle.get();
            single = known;
        }
        return known;
    }

    private Dependences dependences() {
        Dependences known = dependences;
        if (known == null) {
            known = new Dependences(layout, words, group);
            dependences = known;
        }
        return known;
    }

    private Routine loop(int digits) {
        int key = digits & (loops.length() - 1);
        Routine loop = loops.get(key);
        if (loop == null) {
            loop = print.apply(IntStream.range(0, operands)
                            .mapToObj(operand -> MOTIONS.get((key >> (MOTION_BITS * operand)) % (1 << MOTION_BITS)))
                            .toList())
                    .orElseGet(this::single);
            loops.set(key, loop);
        }
        return loop;
    }

    private static int digit(int step, int position) {
        return Motion.of(step).ordinal() << (MOTION_BITS * position);
    }
}
