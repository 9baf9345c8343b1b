package io.fieldforge.plonk;

import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.FieldElement;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.IntFunction;

/**
 * The combination of all committed polynomials that is opened at ξ, and the value that it must have there. With the opened values put
 * in, the constraints are linear in what remains; the opened polynomials join by powers of v. The prover combines the polynomials,
 * and the verifier their commitments.
 *
 * @param ofKey the weights of the selectors qm, ql, qr, qo and qc, and of the permutation's σ₁, σ₂ and σ₃
 * @param ofProof the weights of a, b, c, z and the quotient's three parts
 */
record Linearisation(List<FieldElement> ofKey, List<FieldElement> ofProof, FieldElement value) {
    /** ξ must not be one of the rows' points. */
    static Linearisation of(
            PlonkVerifyingKey key, Challenges drawn, PlonkProof.Evaluations at, List<FieldElement> publicInputs) {
        Domain rows = key.rows();
        FieldElement one = rows.field().one();
        FieldElement xi = drawn.xi();
        FieldElement xiToN = xi.pow(rows.size());
        FieldElement vanishing = xiToN.sub(one);
        IntFunction<FieldElement> lagrange = row -> rows.element(row)
                .mul(vanishing)
                .div(xi.sub(rows.element(row)).mul(rows.field().element(rows.size())));

        // The permutation argument has a factor for each column, with the place's own label or with that of the next
        // place of its wire.
        BinaryOperator<FieldElement> factor =
                (wire, label) -> wire.add(drawn.beta().mul(label)).add(drawn.gamma());
        FieldElement inPlace = drawn.alpha()
                .mul(factor.apply(at.a(), xi))
                .mul(factor.apply(at.b(), key.k1().mul(xi)))
                .mul(factor.apply(at.c(), key.k2().mul(xi)));
        FieldElement permuted = drawn.alpha()
                .mul(factor.apply(at.a(), at.sigma1()))
                .mul(factor.apply(at.b(), at.sigma2()))
                .mul(at.zNext());
        FieldElement startsAtOne = drawn.alpha().square().mul(lagrange.apply(0));

        FieldElement v1 = drawn.v();
        FieldElement v2 = v1.square();
        FieldElement v3 = v2.mul(v1);
        FieldElement v4 = v3.mul(v1);
        FieldElement v5 = v4.mul(v1);
        FieldElement value = startsAtOne
                .add(permuted.mul(at.c().add(drawn.gamma())))
                .add(v1.mul(at.a()).add(v2.mul(at.b())).add(v3.mul(at.c())))
                .add(v4.mul(at.sigma1()).add(v5.mul(at.sigma2())));
        for (int row = 0; row < publicInputs.size(); row++) {
            value = value.add(publicInputs.get(row).mul(lagrange.apply(row)));
        }
        FieldElement tLow = vanishing.neg();
        return new Linearisation(
                List.of(
                        at.a().mul(at.b()),
                        at.a(),
                        at.b(),
                        at.c(),
                        one,
                        v4,
                        v5,
                        permuted.mul(drawn.beta()).neg()),
                List.of(v1, v2, v3, inPlace.add(startsAtOne), tLow, tLow.mul(xiToN), tLow.mul(xiToN.square())),
                value);
    }
}
