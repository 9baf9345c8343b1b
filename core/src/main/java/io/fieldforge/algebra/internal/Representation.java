package io.fieldforge.algebra.internal;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.arithmetic.Affine;
import io.fieldforge.arithmetic.CurveModel;
import io.fieldforge.arithmetic.FieldArithmetic;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The limbs inside host values. Arrays that pass through here are shared, and must not be changed. */
public abstract class Representation {
    private static volatile @Nullable Representation installed;

    /** Called once, as {@link Field} is initialised: before any value exists to ask about. */
    public static void install(Representation representation) {
        installed = representation;
    }

    public static Representation host() {
        return Objects.requireNonNull(installed);
    }

    public abstract FieldArithmetic arithmetic(Field field);

    public abstract CurveModel model(Curve curve);

    /** Throws if the element is in another field. */
    public abstract long[] limbs(Field field, FieldElement element);

    public abstract FieldElement element(Field field, long[] limbs);

    /** Throws if the point is on another curve. */
    public abstract Affine affine(Curve curve, Point point);

    public abstract Point point(Curve curve, Affine affine);

    /** The field whose default gave a domain its root, or null if the caller chose that. */
    public abstract @Nullable PrimeField defaultOf(Domain domain);
}
