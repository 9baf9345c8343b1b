package io.fieldforge.internal.compiler.target.bytecode;

import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.routine.Routine;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A routine of a one-word field, where the loop is much of the cost. It has a loop for each way in which its operands have moved. */
final class SpecialisingRoutine extends Routine {
    /** Fewer rows take the general loop, so that single operations print no other. */
    private static final int MIN_ROWS = 16;

    private static final List<RowLoop.Motion> MOTIONS = List.of(RowLoop.Motion.values());
    private static final int MOTION_BITS = 2;

    private final int operands;

    /** A bit for each operand that takes a result. */
    private final int written;

    private final Function<List<RowLoop.Motion>, Routine> print;

    /** By the operands' motions, as digits. Two threads may print the same loop, which does no harm. */
    private final AtomicReferenceArray<@Nullable Routine> loops;

    SpecialisingRoutine(Layout layout, Function<List<RowLoop.Motion>, Routine> print) {
        this.operands = layout.operands();
        this.written = layout.outputs().stream()
                .mapToInt(place -> 1 << place.operand())
                .reduce(0, (a, b) -> a | b);
        this.print = print;
        this.loops = new AtomicReferenceArray<>(1 << (MOTION_BITS * operands));
    }

    @Override
    public void run(int count, Rows a, Rows b, Rows c, Rows d) {
        int key = count < MIN_ROWS ? 0 : keyOf(a, b, c, d);
        Routine loop = loops.get(key);
        if (loop == null) {
            loop = print.apply(IntStream.range(0, operands)
                    .mapToObj(operand -> MOTIONS.get((key >> (MOTION_BITS * operand)) % MOTIONS.size()))
                    .toList());
            loops.set(key, loop);
        }
        loop.run(count, a, b, c, d);
    }

    private int keyOf(Rows... rows) {
        int key = 0;
        for (int operand = 0; operand < operands; operand++) {
            key |= motionOf(rows[operand], rows).ordinal() << (MOTION_BITS * operand);
        }
        return key;
    }

    @SuppressWarnings("ReferenceEquality") // What matters is whether they are the same array.
    private RowLoop.Motion motionOf(Rows operand, Rows[] all) {
        if (operand.step() == 1) {
            return operand.at() == all[0].at() ? RowLoop.Motion.ALONGSIDE : RowLoop.Motion.UNIT;
        }
        for (int other = 0; other < operands; other++) {
            if ((written >> other & 1) != 0 && all[other].words() == operand.words()) {
                return RowLoop.Motion.ANY;
            }
        }
        return operand.step() == 0 ? RowLoop.Motion.FIXED : RowLoop.Motion.ANY;
    }
}
