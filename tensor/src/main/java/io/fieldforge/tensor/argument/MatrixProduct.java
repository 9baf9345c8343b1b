package io.fieldforge.tensor.argument;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.poly.Multilinear;
import io.fieldforge.poly.SumOfProducts;
import io.fieldforge.poly.Sumcheck;
import io.fieldforge.tensor.Shape;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Thaler's sumcheck for C = A·B, in a batch: C(t, i, j) is the sum over u and k of eq(t, u)·A(u, i, k)·B(u, k, j). It turns a claim on the product
 * into one on each operand. The prover reads each operand once, and never the product. Immutable.
 */
public final class MatrixProduct {
    private static final Expression SUMMAND = Expression.parse("eq * a * b");

    private final SumOfProducts sum;

    /** What is left to check. */
    public record Claims(Claim left, Claim right) {}

    /** Prepares the argument in a field. */
    public MatrixProduct(PrimeField field) {
        sum = SumOfProducts.of(field, SUMMAND, "eq", "a", "b");
    }

    /**
     * Runs the argument, on either side.
     *
     * @param left the shape of A, by the rule of {@link Shape#matmul}
     * @param operands gives the prover A and B
     */
    public Claims reduce(Channel channel, Shape left, Shape right, Claim product, Supplier<List<Values>> operands) {
        int batchVariables = right.before(-2).variables();
        int innerVariables = left.from(-1).variables();
        List<FieldElement> point = product.point();
        List<FieldElement> column = left.matmul(right).split(point).getLast();
        List<FieldElement> batch = point.subList(0, batchVariables);
        List<FieldElement> row = point.subList(batchVariables, point.size() - column.size());

        // The inner index comes first in the sum, so that the short table of eq depends on the last variables.
        Sumcheck.Claims end = channel.sumcheck(sum, innerVariables + batchVariables, product.value(), () -> {
            List<Values> both = operands.get();
            Function<FieldVector, Multilinear> innerFirst =
                    table -> Multilinear.of(table.transpose(1L << batchVariables, 1L << innerVariables));
            return List.of(
                    Multilinear.eq(both.getFirst().scope(), channel.field(), batch),
                    innerFirst.apply(both.getFirst().fix(batchVariables, row)),
                    innerFirst.apply(both.getLast().fix(batchVariables + innerVariables, column)));
        });
        List<FieldElement> inner = end.point().subList(0, innerVariables);
        List<FieldElement> matrix =
                end.point().subList(innerVariables, end.point().size());
        channel.require(
                end.values().getFirst().equals(Multilinear.eq(channel.field(), batch, matrix)),
                "a product of matrices has the wrong weights");
        return new Claims(
                new Claim(
                        Stream.of(matrix, row, inner).flatMap(List::stream).toList(),
                        end.values().get(1)),
                new Claim(
                        Stream.of(matrix, inner, column).flatMap(List::stream).toList(),
                        end.values().get(2)));
    }
}
