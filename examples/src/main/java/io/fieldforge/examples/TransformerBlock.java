package io.fieldforge.examples;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.compute.Engine;
import io.fieldforge.tensor.HostTensor;
import io.fieldforge.tensor.Quantisation;
import io.fieldforge.tensor.Shape;
import io.fieldforge.tensor.Table;
import io.fieldforge.tensor.model.Inference;
import io.fieldforge.tensor.model.Layer;
import io.fieldforge.tensor.model.Model;
import io.fieldforge.tensor.model.ModelProver;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Proves one block of a transformer, with seeded weights: causal attention and a gated feed-forward part, each added to what it reads. It is small,
 * unless the argument is {@code llama}, which gives it the sizes of LLaMA-2-7B. That model also has norms and rotations, and this has none.
 */
public final class TransformerBlock {
    static final Quantisation ACTIVATIONS = new Quantisation(10, 16);
    static final Quantisation WEIGHTS = new Quantisation(16, 16);
    static final Sizes SMALL = new Sizes(24, 48, 3, 100);
    static final Sizes LLAMA = new Sizes(2048, 4096, 32, 11_008);

    record Sizes(int tokens, int width, int heads, int hidden) {}

    private TransformerBlock() {}

    public static void main(String[] arguments) {
        Sizes sizes = List.of(arguments).contains("llama") ? LLAMA : SMALL;
        Model model = Model.of(Bls12381.G1, block(sizes));
        Map<String, double[][]> reals = new TreeMap<>();
        Map<String, HostTensor> weights = new TreeMap<>();
        model.weights().forEach((name, shape) -> {
            reals.put(name, seeded(name, shape, 1.0 / shape.length(0)));
            weights.put(name, quantised(reals.get(name), WEIGHTS));
        });
        double[][] tokens = seeded("input", Shape.of(sizes.tokens, sizes.width), 1);
        HostTensor input = quantised(tokens, ACTIVATIONS);

        byte[] commitment;
        Inference inference;
        try (Engine engine = Engine.open();
                ModelProver prover = model.prover(engine, weights::get)) {
            commitment = prover.commitment();
            inference = prover.prove(input);
        }
        boolean valid = model.verifier(commitment).verify(input, inference.output(), inference.proof());

        System.out.println("the proof of " + inference.proof().length + " bytes is valid: " + valid);
        System.out.println("plain integer code agrees: "
                + new IntegerBlock(weights, sizes.heads).apply(input).equals(inference.output()));
        double[] exact = Stream.of(new RealBlock(reals, sizes.heads).apply(tokens))
                .flatMapToDouble(DoubleStream::of)
                .toArray();
        DoubleSummaryStatistics errors = IntStream.range(0, exact.length)
                .mapToDouble(i -> Math.abs(ACTIVATIONS.value(inference.output().get(i)) - exact[i]))
                .summaryStatistics();
        System.out.printf(
                Locale.ROOT,
                "error against floating point: %.5f on average, %.5f at most%n",
                errors.getAverage(),
                errors.getMax());
    }

    static Layer block(Sizes sizes) {
        Layer x = Layer.input(Shape.of(sizes.tokens, sizes.width), ACTIVATIONS.bits());
        Layer attended = dense(x, "query", sizes.width)
                .attention(
                        dense(x, "key", sizes.width),
                        dense(x, "value", sizes.width),
                        sizes.heads,
                        ACTIVATIONS.fractionBits(),
                        Layer.Mask.CAUSAL);
        Layer h = x.add(dense(attended, "output", sizes.width));
        Layer gate = dense(h, "gate", sizes.hidden).apply(Table.silu(ACTIVATIONS));
        Layer gated = gate.mul(dense(h, "up", sizes.hidden)).rescale(ACTIVATIONS.fractionBits());
        return h.add(dense(gated, "down", sizes.width));
    }

    private static Layer dense(Layer x, String name, int outputs) {
        Layer weights = Layer.weights(name, Shape.of(x.shape().length(-1), outputs), WEIGHTS.bits());
        return x.matmul(weights).rescale(WEIGHTS.fractionBits());
    }

    /** Uniform numbers around 0. */
    static double[][] seeded(String name, Shape shape, double variance) {
        SplittableRandom random = new SplittableRandom(name.hashCode());
        double bound = Math.sqrt(3 * variance);
        return Stream.generate(
                        () -> random.doubles(shape.length(1), -bound, bound).toArray())
                .limit(shape.length(0))
                .toArray(double[][]::new);
    }

    static HostTensor quantised(double[][] rows, Quantisation rule) {
        int columns = rows[0].length;
        return rule.quantise(Shape.of(rows.length, columns), place -> rows[place / columns][place % columns]);
    }
}
