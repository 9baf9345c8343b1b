package io.fieldforge.internal.values;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.arithmetic.field.FieldArithmetic;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import org.jspecify.annotations.Nullable;

/** The words inside a field's host values, and their arithmetic. Arrays that pass through here are shared, and must not be changed. */
public final class HostField {
    private final Owner field;
    private volatile @Nullable FieldArithmetic arithmetic;

    /** A field's superclass, which keeps its words out of its public members. */
    public abstract static class Owner {
        private final HostField host = new HostField(this);

        protected abstract FieldArithmetic generateArithmetic();

        protected abstract long[] wordsOf(FieldElement element);

        protected abstract FieldElement elementOf(long[] words);
    }

    private HostField(Owner field) {
        this.field = field;
    }

    public static HostField of(Owner field) {
        return field.host;
    }

    /** Made on first use, so that the catalogue costs nothing to load. */
    public FieldArithmetic arithmetic() {
        FieldArithmetic known = arithmetic;
        if (known == null) {
            known = field.generateArithmetic();
            arithmetic = known;
        }
        return known;
    }

    /** Throws if the element is in another field. */
    public long[] words(FieldElement element) {
        return field.wordsOf(element);
    }

    /** The element, as one row that repeats. */
    public Rows row(FieldElement element) {
        return Rows.of(words(element));
    }

    public FieldElement element(long[] words) {
        return field.elementOf(words);
    }
}
