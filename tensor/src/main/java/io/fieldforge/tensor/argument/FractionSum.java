package io.fieldforge.tensor.argument;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.poly.Multilinear;
import io.fieldforge.poly.SumOfProducts;
import io.fieldforge.poly.Sumcheck;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * GKR for a sum of fractions, after Papini and Haböck. The prover sends the top layer of a {@link FractionTree}, and each sumcheck turns a claim on
 * the numerators and denominators of one layer into a claim on the layer below. No layer is committed, and nothing is inverted on the device.
 */
final class FractionSum {
    /** The tables of a layer's sumcheck. A layer with no numerators has the first and the last two. */
    static final List<String> TABLES = List.of("eq", "p0", "p1", "q0", "q1");

    /** A layer this short takes not many more bytes than the sumchecks above it would, and saves their round trips. */
    private static final int TOP_VARIABLES = 7;

    private final SumOfProducts general;
    private final SumOfProducts ofUnits;

    /** The sum of all leaves, if their numerators and denominators have these values at the point. */
    record Result(FieldElement sum, List<FieldElement> point, FieldElement numerator, FieldElement denominator) {}

    FractionSum(PrimeField field) {
        general = SumOfProducts.of(
                field, Expression.parse("eq * (p0 * q1 + q0 * (p1 + lambda * q1))"), TABLES.toArray(String[]::new));
        ofUnits = SumOfProducts.of(field, Expression.parse("eq * (q1 + q0 * (1 + lambda * q1))"), "eq", "q0", "q1");
    }

    /** The prover gives the numerators of the leaves, unless they are all 1, and then their denominators, in a vector that this closes. */
    Result reduce(Channel channel, int variables, boolean hasNumerators, @Nullable FieldVector leaves) {
        PrimeField field = channel.field();
        int top = Math.min(variables, TOP_VARIABLES);
        try (FractionTree tree = leaves == null ? null : new FractionTree(leaves, 1L << variables, 1L << top)) {
            Result result = start(
                    channel,
                    top,
                    hasNumerators || top < variables,
                    () -> Objects.requireNonNull(tree).top());
            for (int known = top; known < variables; known++) {
                boolean isGeneral = hasNumerators || known + 1 < variables;
                List<FieldElement> above = result.point;
                FieldElement lambda = channel.challenge("weight of denominators");
                Sumcheck.Claims end = channel.sumcheck(
                        (isGeneral ? general : ofUnits).with("lambda", lambda),
                        known,
                        result.denominator.mul(lambda).add(result.numerator),
                        () -> Objects.requireNonNull(tree).descend(above));
                List<FieldElement> values = end.values();
                channel.require(
                        values.getFirst().equals(Multilinear.eq(field, above, end.point())),
                        "a layer of fractions has the wrong weights");
                FieldElement half = channel.challenge("half of a layer");
                IntFunction<FieldElement> between = low ->
                        values.get(low + 1).sub(values.get(low)).mul(half).add(values.get(low));
                result = new Result(
                        result.sum,
                        Stream.concat(Stream.of(half), end.point().stream()).toList(),
                        isGeneral ? between.apply(1) : field.one(),
                        between.apply(values.size() - 2));
            }
            return result;
        }
    }

    private static Result start(
            Channel channel, int variables, boolean hasNumerators, Supplier<List<FieldElement>> prover) {
        PrimeField field = channel.field();
        int count = 1 << variables;
        List<FieldElement> layer = channel.elements("top fractions", hasNumerators ? 2 * count : count, prover);
        List<FieldElement> point = channel.challenges("point of top fractions", variables);
        List<FieldElement> weights = Multilinear.eqValues(field, point);
        FieldElement sumTimesProduct = field.zero();
        FieldElement product = field.one();
        FieldElement numerator = field.zero();
        FieldElement denominator = field.zero();
        for (int i = 0; i < count; i++) {
            FieldElement p = hasNumerators ? layer.get(i) : field.one();
            FieldElement q = layer.get(layer.size() - count + i);
            sumTimesProduct = sumTimesProduct.mul(q).add(p.mul(product));
            product = product.mul(q);
            numerator = numerator.add(p.mul(weights.get(i)));
            denominator = denominator.add(q.mul(weights.get(i)));
        }
        channel.require(!product.isZero(), "a denominator of a lookup is zero");
        return new Result(sumTimesProduct.div(product), point, numerator, denominator);
    }
}
