package io.fieldforge.tensor.model;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.poly.Transcript;
import io.fieldforge.tensor.argument.Channel;
import io.fieldforge.tensor.argument.Hyrax;
import io.fieldforge.tensor.argument.HyraxProver;
import io.fieldforge.tensor.argument.Values;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A model's weights, in the order of their names, and the commitment to them. That is a Hyrax commitment to each, and a proof that each is in its
 * range and is padded with zeros. It depends on nothing else of the model, so it serves inputs of every length. Immutable.
 */
final class CommittedWeights {
    private static final String PROTOCOL = "fieldforge weights 1";

    private final PrimeField field;
    private final List<Layer> layers;
    private final Circuit ranges;
    private final Hyrax scheme;

    /**
     * Takes every layer of weights in a model.
     *
     * @throws InvalidInputException if two have one name, and differ
     */
    CommittedWeights(Curve curve, List<Layer> uses) {
        field = curve.scalarField();
        SortedMap<String, Layer> byName = new TreeMap<>();
        for (Layer use : uses) {
            Layer first = byName.computeIfAbsent(nameOf(use), _ -> use);
            if (!first.shape().equals(use.shape()) || !first.range().equals(use.range())) {
                throw new InvalidInputException(
                        "the weights '" + nameOf(use) + "' are declared twice, with different shapes or bits");
            }
        }
        layers = List.copyOf(byName.values());
        ranges = new Circuit(
                curve,
                layers.stream()
                        .flatMap(layer -> Digits.areIn(layer, layer.range()).stream())
                        .toList());
        scheme = Hyrax.forTotal(
                curve,
                layers.stream()
                        .mapToLong(layer -> 1L << layer.shape().variables())
                        .sum());
    }

    static String nameOf(Layer weights) {
        return ((Operation.Weights) weights.operation()).name();
    }

    List<Layer> layers() {
        return layers;
    }

    Circuit ranges() {
        return ranges;
    }

    Hyrax scheme() {
        return scheme;
    }

    PrimeField field() {
        return field;
    }

    Transcript transcript() {
        Transcript transcript = Transcript.sha256(PROTOCOL);
        ranges.absorbInto(transcript);
        return transcript;
    }

    /**
     * Runs either side of the commitment.
     *
     * @param hyrax the prover of {@link #scheme}, where there is a prover
     */
    List<Hyrax.Commitment> commit(Channel channel, Circuit.@Nullable Prover prover, @Nullable HyraxProver hyrax) {
        List<Hyrax.Commitment> commitments = layers.stream()
                .map(layer -> scheme.send(
                        channel,
                        layer.shape().variables(),
                        () -> Objects.requireNonNull(hyrax)
                                .commit(Values.of(
                                        Objects.requireNonNull(prover).witness().tensor(layer), field))))
                .toList();
        Reduction reduction = ranges.run(channel, prover, _ -> {});
        open(channel, commitments, layers, reduction, hyrax);
        return commitments;
    }

    /** Settles the claims that a reduction has left on some layers of these weights, among which is each of them. */
    void open(
            Channel channel,
            List<Hyrax.Commitment> commitments,
            List<Layer> uses,
            Reduction reduction,
            @Nullable HyraxProver hyrax) {
        Map<String, List<Layer>> byName = uses.stream().collect(Collectors.groupingBy(CommittedWeights::nameOf));
        List<List<Layer>> groups = layers.stream()
                .map(layer -> Objects.requireNonNull(byName.get(nameOf(layer))))
                .toList();
        List<Hyrax.Statement> statements = IntStream.range(0, layers.size())
                .mapToObj(index -> new Hyrax.Statement(
                        commitments.get(index),
                        groups.get(index).stream()
                                .flatMap(use -> reduction.on(use).stream())
                                .toList()))
                .toList();
        if (hyrax == null) {
            scheme.verify(channel, statements);
        } else {
            hyrax.open(
                    channel,
                    reduction.scope(),
                    statements,
                    index -> reduction.values(groups.get(index).getFirst()));
        }
    }
}
