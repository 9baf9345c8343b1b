package io.fieldforge.plonk;

import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.FieldElement;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The combination of all committed polynomials that is opened at ξ, and the value that it must have there. The prover combines the
 * polynomials, and the verifier their commitments.
 *
 * @param weights for the key's eight polynomials, and then for the proof's seven
 */
record Linearisation(List<FieldElement> weights, FieldElement value) {
    /** What has been drawn so far. */
    record Drawn(FieldElement beta, FieldElement gamma, FieldElement alpha, FieldElement xi, FieldElement v) {}

    /** ξ must not be one of the rows' points. */
    static Linearisation of(
            PlonkVerifyingKey key, Drawn drawn, List<FieldElement> evaluations, List<FieldElement> publicInputs) {
        Domain rows = key.rows();
        FieldElement one = rows.field().one();
        FieldElement power = drawn.xi.pow(rows.size());
        FieldElement vanishing = power.sub(one);
        IntFunction<FieldElement> lagrange = row -> rows.element(row)
                .mul(vanishing)
                .div(drawn.xi.sub(rows.element(row)).mul(rows.field().element(rows.size())));
        FieldElement a = evaluations.get(0);
        FieldElement b = evaluations.get(1);
        FieldElement c = evaluations.get(2);
        BiFunction<Integer, FieldElement, FieldElement> factor = (column, label) ->
                evaluations.get(column).add(drawn.beta.mul(label)).add(drawn.gamma);

        FieldElement inPlace = IntStream.range(0, Gates.WIRES)
                .mapToObj(
                        column -> factor.apply(column, key.shifts().get(column).mul(drawn.xi)))
                .reduce(drawn.alpha, FieldElement::mul);
        FieldElement permuted = drawn.alpha
                .mul(factor.apply(0, evaluations.get(3)))
                .mul(factor.apply(1, evaluations.get(4)))
                .mul(evaluations.get(5));
        FieldElement boundary = drawn.alpha.square().mul(lagrange.apply(0));
        List<FieldElement> v = Stream.iterate(drawn.v, drawn.v::mul).limit(5).toList();

        FieldElement value = boundary.add(permuted.mul(c.add(drawn.gamma)));
        for (int i = 0; i < publicInputs.size(); i++) {
            value = value.add(publicInputs.get(i).mul(lagrange.apply(i)));
        }
        for (int i = 0; i < v.size(); i++) {
            value = value.add(v.get(i).mul(evaluations.get(i)));
        }
        List<FieldElement> ofKey = List.of(
                a.mul(b),
                a,
                b,
                c,
                one,
                v.get(3),
                v.get(4),
                permuted.mul(drawn.beta).neg());
        List<FieldElement> ofColumns = List.of(v.get(0), v.get(1), v.get(2), inPlace.add(boundary));
        Stream<FieldElement> ofQuotient =
                Stream.iterate(vanishing.neg(), power::mul).limit(3);
        return new Linearisation(
                Stream.of(ofKey.stream(), ofColumns.stream(), ofQuotient)
                        .flatMap(part -> part)
                        .toList(),
                value);
    }
}
