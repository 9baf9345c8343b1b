package io.fieldforge.algebra;

import io.fieldforge.algebra.internal.Representation;
import io.fieldforge.arithmetic.Affine;
import io.fieldforge.arithmetic.CurveModel;
import io.fieldforge.arithmetic.FieldArithmetic;
import org.jspecify.annotations.Nullable;

final class HostRepresentation extends Representation {
    @Override
    public FieldArithmetic arithmetic(Field field) {
        return field.arithmetic();
    }

    @Override
    public CurveModel model(Curve curve) {
        return curve.model();
    }

    @Override
    public long[] limbs(Field field, FieldElement element) {
        return element.in(field).limbs();
    }

    @Override
    public FieldElement element(Field field, long[] limbs) {
        return new FieldElement(field, limbs);
    }

    @Override
    public Affine affine(Curve curve, Point point) {
        return point.on(curve).affine();
    }

    @Override
    public Point point(Curve curve, Affine affine) {
        return new Point(curve, affine);
    }

    @Override
    public @Nullable PrimeField defaultOf(Domain domain) {
        return domain.defaultOf();
    }
}
