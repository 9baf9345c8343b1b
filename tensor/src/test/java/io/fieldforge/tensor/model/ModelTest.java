package io.fieldforge.tensor.model;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Curve;
import io.fieldforge.compute.Engine;
import io.fieldforge.tensor.HostTensor;
import io.fieldforge.tensor.Shape;
import io.fieldforge.tensor.Table;
import io.fieldforge.tensor.Tensor;
import io.fieldforge.tensor.TensorTestBase;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ModelTest extends TensorTestBase {
    @Test
    void provesALayerWithABiasOnBothCurves() {
        HostTensor x = random(12, 3, 5);
        HostTensor w = random(12, 5, 6);
        HostTensor bias = random(24, 6);
        Layer y = Layer.input(x.shape(), 12)
                .matmul(Layer.weights("w", w.shape(), 12))
                .add(Layer.weights("bias", bias.shape(), 24))
                .rescale(18, 9)
                .apply(Table.relu(9));
        HostTensor expected = HostTensor.generate(
                Shape.of(3, 6),
                i -> Math.max(
                        0,
                        (IntStream.range(0, 5)
                                                .mapToLong(k -> x.get(i / 6 * 5 + k) * w.get(6 * k + i % 6))
                                                .sum()
                                        + bias.get(i % 6)
                                        + (1 << 17))
                                >> 18));
        for (Curve curve : List.of(Bn254.G1, Bls12381.G1)) {
            assertEquals(expected, proved(Model.of(curve, y), x, Map.of("w", w, "bias", bias)));
        }
    }

    /** The tensors' own methods are held against plain loops in their test. */
    @Test
    void layersComposeAsTensorsDo() {
        HostTensor input = random(6, 2, 3, 5);
        HostTensor weights = random(6, 3, 1);
        HostTensor constant = random(6, 2, 5, 2);
        Layer x = Layer.input(input.shape(), 6);
        Layer w = Layer.weights("w", weights.shape(), 6);
        Layer square = x.mul(x).sub(w);
        Layer y = square.mul(Layer.weights("w", weights.shape(), 6))
                .add(square.permute(2, 0, 1).reshape(Shape.of(2, 15)).reshape(input.shape()))
                .matmul(Layer.constant(constant))
                .add(square.sum())
                .reshape(Shape.of(2, 6))
                .transpose();

        Tensor t = input.in(scope).mul(input.in(scope)).sub(weights.in(scope));
        Tensor expected = t.mul(weights.in(scope))
                .add(t.permute(2, 0, 1).reshape(input.shape()))
                .matmul(constant.in(scope))
                .add(t.sum())
                .reshape(Shape.of(2, 6))
                .transpose();
        assertEquals(expected.toHost(), proved(Model.of(Bn254.G1, y), input, Map.of("w", weights)));
    }

    @Test
    void provesModelsOfOneEntryAndOfNoWeights() {
        Layer x = Layer.input(Shape.of(1), 8);
        HostTensor input = HostTensor.of(Shape.of(1), -9);
        assertEquals(input, proved(Model.of(Bn254.G1, x), input, Map.of()));
        assertEquals(
                HostTensor.of(Shape.of(1), 81),
                proved(Model.of(Bn254.G1, x.mul(x).sum().rescale(0, 8)), input, Map.of()));
    }

    @ParameterizedTest
    @CsvSource({"0, 4", "3, 8", "14, 18", "8, 34"})
    void softmaxIsCloseToFloatingPoint(int fractionBits, int bits) {
        HostTensor x = with(random(Math.min(bits, fractionBits + 4), 4, 7), 0, -1L << (bits - 1));
        HostTensor y = proved(Model.of(Bn254.G1, Layer.input(x.shape(), bits).softmax(fractionBits)), x, Map.of());
        IntToDoubleFunction power = i -> Math.exp(Math.scalb((double) x.get(i), -fractionBits));
        for (int i = 0; i < 28; i++) {
            double exact = power.applyAsDouble(i)
                    / IntStream.range(i / 7 * 7, i / 7 * 7 + 7)
                            .mapToDouble(power)
                            .sum();
            assertEquals(Math.scalb(exact, fractionBits), y.get(i), 0.5 + Math.scalb(1.0, fractionBits - 12));
        }
    }

    /** A batch of 2, with 3 queries, 5 keys and 2 heads of 3 features. */
    @ParameterizedTest
    @EnumSource
    void attentionIsCloseToFloatingPoint(Layer.Mask mask) {
        HostTensor q = random(6, 2, 3, 6);
        HostTensor k = random(6, 2, 5, 6);
        HostTensor v = random(8, 2, 5, 6);
        Layer layer = Layer.input(q.shape(), 6)
                .attention(Layer.weights("k", k.shape(), 6), Layer.weights("v", v.shape(), 8), 2, 4, mask);
        HostTensor y = proved(Model.of(Bn254.G1, layer), q, Map.of("k", k, "v", v));
        for (int i = 0; i < 36; i++) {
            int query = i / 3 * 3;
            double total = 0;
            double sum = 0;
            for (int key = 0; key < (mask == Layer.Mask.CAUSAL ? i / 6 % 3 + 3 : 5); key++) {
                int start = i / 18 * 30 + key * 6 + query % 6;
                double share = Math.exp(IntStream.range(0, 3)
                                .mapToLong(j -> q.get(query + j) * k.get(start + j))
                                .sum()
                        / 256.0
                        / Math.sqrt(3));
                total += share;
                sum += share * v.get(start + i % 3);
            }
            assertEquals(sum / total, y.get(i), 0.52);
        }
    }

    @Test
    void oneCommitmentServesInputsOfAnyLengthFromManyThreads() {
        HostTensor w = random(6, 4, 3);
        IntFunction<Model> model = rows -> Model.of(
                Bn254.G1,
                Layer.input(Shape.of(rows, 4), 6)
                        .matmul(Layer.weights("w", w.shape(), 6))
                        .rescale(4, 10));
        long before = scope.engine().memoryInUse();
        try (ModelProver first = model.apply(2).prover(scope.engine(), _ -> w);
                ModelProver second = model.apply(300).prover(scope.engine(), _ -> w)) {
            ModelVerifier verifier = model.apply(300).verifier(first.commitment());
            Stream.generate(() -> random(6, 300, 4)).limit(4).toList().parallelStream()
                    .forEach(x -> {
                        Inference inference = second.prove(x);
                        verifier.requireValid(x, inference.output(), inference.proof());
                    });
        }
        assertTrue(scope.engine().memoryInUse() - before < 1 << 20);
    }

    @Test
    void mistakesAreNamed() {
        Layer x = Layer.input(Shape.of(2), 8);
        Layer w = Layer.weights("w", Shape.of(2), 4);
        Model model = Model.of(Bn254.G1, x.mul(w).rescale(1, 6));
        Engine engine = scope.engine();
        assertRefused("needs the weights 'w'", () -> model.prover(engine, _ -> null));
        assertRefused("shape of the weights 'w' is [3]", () -> model.prover(engine, _ -> random(4, 3)));
        assertRefused(
                "from 0 to 8, and the model allows -8 to 7",
                () -> model.prover(engine, _ -> HostTensor.of(Shape.of(2), 0, 8)));
        try (ModelProver prover = model.prover(engine, _ -> HostTensor.of(Shape.of(2), 1, 7))) {
            assertRefused("entries of the input", () -> prover.prove(HostTensor.of(Shape.of(2), 0, 128)));
            assertFails(
                    ArithmeticException.class,
                    "rescaled tensor of [2] has entries from 0 to 32",
                    () -> prover.prove(HostTensor.of(Shape.of(2), 0, 9)));
        }
        assertRefused("depends on 0", () -> Model.of(Bn254.G1, w));
        assertRefused("depends on 2", () -> Model.of(Bn254.G1, x.add(Layer.input(Shape.of(2), 8))));
        assertRefused("declared twice", () -> Model.of(Bn254.G1, x.add(w).add(Layer.weights("w", Shape.of(2), 5))));
        assertFails(
                ArithmeticException.class,
                "could overflow",
                () -> Layer.input(Shape.of(2), 61).mul(x));
        assertRefused("3 heads do not divide 2", () -> x.attention(x, x, 3, 4, Layer.Mask.NONE));
    }

    private HostTensor proved(Model model, HostTensor input, Map<String, HostTensor> weights) {
        try (ModelProver prover = model.prover(scope.engine(), weights::get)) {
            Inference inference = prover.prove(input);
            model.verifier(prover.commitment()).requireValid(input, inference.output(), inference.proof());
            return inference.output();
        }
    }
}
