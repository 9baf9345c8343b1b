package io.fieldforge.algebra.internal;

import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.arithmetic.FieldArithmetic;
import io.fieldforge.routine.Rows;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The words inside a field's host values, and their arithmetic. Arrays that pass through here are shared, and must not be changed. */
public final class HostField {
    /** The field's own instance is private, so that it is no part of the public API. */
    private static final VarHandle OF_FIELD = privateField(Field.class, "host", HostField.class);

    private final Supplier<FieldArithmetic> generate;
    private final Function<FieldElement, long[]> unwrap;
    private final Function<long[], FieldElement> wrap;
    private volatile @Nullable FieldArithmetic arithmetic;

    public HostField(
            Supplier<FieldArithmetic> generate,
            Function<FieldElement, long[]> unwrap,
            Function<long[], FieldElement> wrap) {
        this.generate = generate;
        this.unwrap = unwrap;
        this.wrap = wrap;
    }

    public static HostField of(Field field) {
        return (HostField) OF_FIELD.get(field);
    }

    /** Made on first use, so that the catalogue costs nothing to load. */
    public FieldArithmetic arithmetic() {
        FieldArithmetic known = arithmetic;
        if (known == null) {
            known = generate.get();
            arithmetic = known;
        }
        return known;
    }

    /** Throws if the element is in another field. */
    public long[] words(FieldElement element) {
        return unwrap.apply(element);
    }

    /** The element, as one row that repeats. */
    public Rows row(FieldElement element) {
        return Rows.of(words(element));
    }

    public FieldElement element(long[] words) {
        return wrap.apply(words);
    }

    public static VarHandle privateField(Class<?> owner, String name, Class<?> type) {
        try {
            return MethodHandles.privateLookupIn(owner, MethodHandles.lookup()).findVarHandle(owner, name, type);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(owner + " has no " + name, e);
        }
    }
}
