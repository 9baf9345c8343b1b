package io.fieldforge.internal.arithmetic.field;

import io.fieldforge.internal.compiler.ir.formula.FieldType;
import io.fieldforge.internal.compiler.ir.formula.Formula;
import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.formula.Stages;
import io.fieldforge.internal.compiler.ir.routine.Routine;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.spi.Memo;
import java.util.LinkedHashMap;
import java.util.SequencedMap;

/** Runs formulas over one field on rows, and keeps the routines that it has printed. Results may lie on operands. Thread-safe. */
public abstract sealed class RowArithmetic permits FieldArithmetic, Pairs, Planes {
    /** The routines of callers' own formulas that are kept. One that is dropped is freed, with its code. */
    private static final int MAX_RECENT_ROUTINES = 256;

    private final FieldType type;
    private final int words;
    private final Memo<Recipe, Routine> routines = new Memo<>(recipe -> recipe.printFor(this));
    private final SequencedMap<Stages.Stage, Routine> recent = new LinkedHashMap<>(16, 0.75f, true);

    RowArithmetic(FieldType type) {
        this.type = type;
        this.words = type.degree() * Math.ceilDiv(type.modulus().bitLength(), Long.SIZE);
    }

    /** How many rows go through a formula at once, in the lanes of vector registers; 1 where there are none. */
    public abstract int lanes();

    abstract Routine print(Formula formula, Layout layout);

    public final FieldType type() {
        return type;
    }

    /** The words of one of a formula's values. */
    public final int words() {
        return words;
    }

    /** Rows of one value each, all zero. */
    public final Rows rows(int count) {
        return Rows.allocate(count, words);
    }

    public final Routine routine(Recipe recipe) {
        return routines.get(recipe);
    }

    /** The routine of a caller's own formula. */
    public final Routine routine(Stages.Stage stage) {
        synchronized (recent) {
            Routine routine = recent.computeIfAbsent(stage, _ -> print(stage.formula(), stage.layout()));
            if (recent.size() > MAX_RECENT_ROUTINES) {
                recent.pollFirstEntry();
            }
            return routine;
        }
    }

    public final void add(int count, Rows result, Rows a, Rows b) {
        routine(Recipe.ADD).run(count, result, a, b);
    }

    public final void subtract(int count, Rows result, Rows a, Rows b) {
        routine(Recipe.SUBTRACT).run(count, result, a, b);
    }

    public final void multiply(int count, Rows result, Rows a, Rows b) {
        routine(Recipe.MULTIPLY).run(count, result, a, b);
    }

    /** a·b + c. */
    public final void multiplyAdd(int count, Rows result, Rows a, Rows b, Rows c) {
        routine(Recipe.MULTIPLY_ADD).run(count, result, a, b, c);
    }

    public final void negate(int count, Rows result, Rows a) {
        routine(Recipe.NEGATE).run(count, result, a);
    }

    public final void square(int count, Rows result, Rows a) {
        routine(Recipe.SQUARE).run(count, result, a);
    }

    /** Leaves in row 0 the sum or product of all, by halving, so that no row waits for the one before. */
    public final void fold(Recipe operation, int count, Rows values) {
        Routine routine = routine(operation);
        for (int left = count; left > 1; left -= left / 2) {
            routine.run(left / 2, values, values, values.from(left - left / 2));
        }
    }
}
