package io.fieldforge.tensor.model;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.poly.Multilinear;
import io.fieldforge.poly.SumOfProducts;
import io.fieldforge.poly.Sumcheck;
import io.fieldforge.tensor.Shape;
import io.fieldforge.tensor.argument.Channel;
import io.fieldforge.tensor.argument.Claim;
import io.fieldforge.tensor.argument.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Turns a claim on a reshaped tensor into one on the original. Each axis is padded on its own, so the two polynomials may differ. The claim is then
 * a weighted sum of the original's entries, and goes to sumcheck. The verifier's work follows the axes from the first that differs.
 */
final class Reshaping {
    private Reshaping() {}

    static Claim reduce(Channel channel, Shape original, Shape reshaped, Claim claim, Supplier<Values> prover) {
        if (layout(original).equals(layout(reshaped))) {
            return claim;
        }
        int shared = 0;
        while (original.length(shared) == reshaped.length(shared)) {
            shared++;
        }
        Shape from = original.from(shared);
        Shape to = reshaped.from(shared);
        PrimeField field = channel.field();
        List<FieldElement> outer =
                claim.point().subList(0, original.before(shared).variables());
        List<FieldElement> eq = Multilinear.eqValues(
                field, claim.point().subList(outer.size(), claim.point().size()));
        List<FieldElement> weights =
                new ArrayList<>(Collections.nCopies(Math.toIntExact(1L << from.variables()), field.zero()));
        for (int place = 0; place < from.size(); place++) {
            weights.set(paddedPlace(from, place), eq.get(paddedPlace(to, place)));
        }

        Sumcheck.Claims end =
                channel.sumcheck(SumOfProducts.innerProduct(field), from.variables(), claim.value(), () -> {
                    FieldVector entries = prover.get().fix(0, outer);
                    return List.of(
                            Multilinear.of(entries),
                            Multilinear.of(entries.scope().vector(field, weights)));
                });
        List<FieldElement> atEnd = Multilinear.eqValues(field, end.point());
        FieldElement weight = IntStream.range(0, weights.size())
                .mapToObj(i -> weights.get(i).mul(atEnd.get(i)))
                .reduce(field.zero(), FieldElement::add);
        channel.require(weight.equals(end.values().getLast()), "a reshaped tensor has the wrong weights");
        return new Claim(
                Stream.concat(outer.stream(), end.point().stream()).toList(),
                end.values().getFirst());
    }

    /** The lengths, with each power of two merged into the axis before it. Shapes with one layout have one polynomial. */
    private static List<Long> layout(Shape shape) {
        List<Long> merged = new ArrayList<>();
        for (int length : shape.lengths()) {
            if (length > 1) {
                merged.add(Integer.bitCount(length) == 1 && !merged.isEmpty() ? merged.removeLast() * length : length);
            }
        }
        return merged;
    }

    private static int paddedPlace(Shape shape, int place) {
        int padded = 0;
        int rest = place;
        int unit = 1;
        for (int length : shape.lengths().reversed()) {
            padded += rest % length * unit;
            rest /= length;
            unit *= Integer.highestOneBit(2 * length - 1);
        }
        return padded;
    }
}
