package io.fieldforge.checks.cases;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.IntegerRange;
import io.fieldforge.tensor.HostTensor;
import io.fieldforge.tensor.Shape;
import io.fieldforge.tensor.Table;
import io.fieldforge.tensor.Tensor;
import io.fieldforge.tensor.model.Inference;
import io.fieldforge.tensor.model.Layer;
import io.fieldforge.tensor.model.Model;
import io.fieldforge.tensor.model.ModelProver;
import io.fieldforge.tensor.model.ModelVerifier;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Integer tensors, held against plain loops; and a model's proof, held against its verifier on the host. */
final class TensorCases {
    private static final int TOKENS = 5;
    private static final int WIDTH = 6;
    private static final int BITS = 5;
    private static final Map<Curve, Model> MODELS = new ConcurrentHashMap<>();

    private TensorCases() {}

    /** A matrix of so many rows and columns, whose entries have so many bits, by its transpose and entry by entry. */
    static void integers(Case one, int rows, int columns, int bits) {
        HostTensor a = random(one, Shape.of(rows, columns), bits);
        HostTensor b = random(one, a.shape(), Math.min(bits, 50 - bits));
        Tensor left = a.in(one.scope());
        Tensor right = b.in(one.scope());
        expect(
                one,
                "product of matrices",
                left.matmul(right.transpose()),
                i -> LongStream.range(0, columns)
                        .map(k -> a.get(i / rows * columns + (int) k) * b.get(i % rows * columns + (int) k))
                        .sum());
        expect(one, "sum", left.mul(right).add(left).sub(right), i -> a.get(i) * b.get(i) + a.get(i) - b.get(i));
        long raise = 1 - b.range().min();
        expect(one, "quotient", left.floorDiv(right.add(raise)), i -> Math.floorDiv(a.get(i), b.get(i) + raise));
        expect(one, "remainder", left.floorMod(right.add(raise)), i -> Math.floorMod(a.get(i), b.get(i) + raise));
        expect(
                one,
                "table",
                left.rescale(1).floorMod(8).apply(Table.of(IntegerRange.signed(4), x -> x * x)),
                i -> Math.powExact((a.get(i) + 1) >> 1 & 7, 2));
        expect(
                one,
                "sums of rows",
                left.sum(),
                i -> IntStream.range(i * columns, (i + 1) * columns)
                        .mapToLong(a::get)
                        .sum());
        expect(
                one,
                "maxima",
                left.max(),
                i -> IntStream.range(i * columns, (i + 1) * columns)
                        .mapToLong(a::get)
                        .max()
                        .orElseThrow());

        PrimeField field = one.pick(List.of(Bls12381.FR, Bn254.FR));
        List<BigInteger> weights = one.integers(field, rows);
        one.expect(
                "combination of rows",
                IntStream.range(0, columns)
                        .mapToObj(j -> IntStream.range(0, rows)
                                .mapToObj(i -> weights.get(i).multiply(BigInteger.valueOf(a.get(i * columns + j))))
                                .reduce(BigInteger.ZERO, BigInteger::add)
                                .mod(field.modulus()))
                        .toList(),
                left.entries().combineRows(one.vector(field, weights), columns));
    }

    static void model(Case one, Curve curve) {
        Model model = MODELS.computeIfAbsent(curve, _ -> {
            Layer x = Layer.input(Shape.of(TOKENS, WIDTH), BITS);
            Layer y = x.matmul(Layer.weights("w", Shape.of(WIDTH, WIDTH), BITS))
                    .rescale(7, BITS)
                    .apply(Table.relu(BITS));
            return Model.of(curve, y.attention(x, y, 2, 1, Layer.Mask.CAUSAL));
        });
        HostTensor input = random(one, Shape.of(TOKENS, WIDTH), BITS);
        try (ModelProver prover = model.prover(one.scope().engine(), _ -> random(one, Shape.of(WIDTH, WIDTH), BITS))) {
            Inference inference = prover.prove(input);
            ModelVerifier verifier = model.verifier(prover.commitment());
            HostTensor changed =
                    HostTensor.generate(input.shape(), i -> inference.output().get(i) ^ (i == 0 ? 1 : 0));
            one.expect("verdict", true, verifier.verify(input, inference.output(), inference.proof()));
            one.expect("verdict on another output", false, verifier.verify(input, changed, inference.proof()));
        }
    }

    private static void expect(Case one, String what, Tensor actual, IntToLongFunction expected) {
        one.expect(
                what,
                Arrays.toString(HostTensor.generate(actual.shape(), expected).toLongs()),
                Arrays.toString(actual.entries().toLongs()));
    }

    private static HostTensor random(Case one, Shape shape, int bits) {
        return HostTensor.generate(shape, _ -> one.random().nextLong() >> (Long.SIZE - bits));
    }
}
