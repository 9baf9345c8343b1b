package io.fieldforge.internal.compiler.target.kernel;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.internal.compiler.ir.formula.EdwardsLaw;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the twisted Edwards form of a curve. Of the catalogue's, BLS12-377's G1 has one. */
public final class EdwardsForm {
    /** Curves are published with small coefficients, so a point of order two has a small x. Any other is missed, which only costs speed. */
    private static final int MAX_ROOT = 8;

    private EdwardsForm() {}

    public static Optional<EdwardsLaw> of(Curve curve) {
        if (!(curve.baseField() instanceof PrimeField field)) {
            return Optional.empty();
        }
        return IntStream.rangeClosed(-MAX_ROOT, MAX_ROOT)
                .mapToObj(field::element)
                .filter(x -> x.square().add(curve.a()).mul(x).add(curve.b()).isZero())
                .flatMap(alpha -> alpha.square().mul(field.element(3)).add(curve.a()).sqrt().stream()
                        .flatMap(s -> Stream.of(s, s.neg()))
                        .flatMap(s -> law(alpha, s).stream()))
                .findFirst();
    }

    private static Optional<EdwardsLaw> law(FieldElement alpha, FieldElement s) {
        Field field = alpha.field();
        FieldElement threeAlpha = alpha.mul(field.element(3));
        FieldElement twoS = s.add(s);
        return twoS.add(threeAlpha)
                .neg()
                .sqrt()
                .map(gamma -> new EdwardsLaw(
                        alpha.toBigInteger(),
                        s.toBigInteger(),
                        gamma.toBigInteger(),
                        twoS.sub(threeAlpha).div(twoS.add(threeAlpha)).toBigInteger(),
                        field.element(2).inverse().toBigInteger()));
    }
}
