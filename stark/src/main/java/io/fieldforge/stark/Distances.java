package io.fieldforge.stark;

import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Evaluation;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.FieldVector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/**
 * 1/(z − x) for one z of an extension and many x of its prime field. The product of z' − x over all conjugates z' of z is a polynomial
 * over the prime field, where inverses are much cheaper. So the result is the product over the other conjugates, divided by that.
 */
final class Distances {
    /** By the number of coefficients. An expression remembers its translation. */
    private static final Map<Integer, Expression> NORMS = new ConcurrentHashMap<>();

    private static final Map<Integer, Expression> QUOTIENTS = new ConcurrentHashMap<>();

    private Distances() {}

    /** It throws an {@link ArithmeticException} if z is one of the points. */
    static FieldVector inverses(FieldElement z, FieldVector points) {
        Field extension = z.field();
        List<FieldElement> others = List.of(extension.one());
        FieldElement conjugate = z;
        while (others.size() < extension.degree()) {
            conjugate = conjugate.pow(extension.primeField().modulus());
            others = timesDistance(others, conjugate);
        }
        List<FieldElement> norm = timesDistance(others, z).stream()
                .map(coefficient -> coefficient.coefficients().getFirst())
                .toList();
        try (FieldVector norms = bind(NORMS.computeIfAbsent(norm.size(), Distances::polynomial), norm, points)
                        .evaluate();
                FieldVector inverses = norms.inverse()) {
            Expression quotient = QUOTIENTS.computeIfAbsent(
                    others.size(), size -> polynomial(size).mul(Expression.column("inverse")));
            return bind(quotient, others, points).with("inverse", inverses).evaluate();
        }
    }

    /** The coefficients of a polynomial in x times z − x. */
    private static List<FieldElement> timesDistance(List<FieldElement> coefficients, FieldElement z) {
        List<FieldElement> product = new ArrayList<>(List.of(z.field().zero()));
        for (FieldElement coefficient : coefficients) {
            product.add(product.removeLast().add(coefficient.mul(z)));
            product.add(coefficient.neg());
        }
        return product;
    }

    private static Expression polynomial(int coefficients) {
        return IntStream.range(0, coefficients)
                .mapToObj(k -> Expression.parameter("c" + (coefficients - 1 - k)))
                .reduce((higher, next) -> higher.mul(Expression.column("point")).add(next))
                .orElseThrow();
    }

    private static Evaluation bind(Expression polynomial, List<FieldElement> coefficients, FieldVector points) {
        Evaluation evaluation = Evaluation.of(List.of(polynomial));
        IntStream.range(0, coefficients.size()).forEach(k -> evaluation.with("c" + k, coefficients.get(k)));
        return coefficients.size() > 1 ? evaluation.with("point", points) : evaluation;
    }
}
