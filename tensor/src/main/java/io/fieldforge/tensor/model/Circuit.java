package io.fieldforge.tensor.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.poly.Transcript;
import io.fieldforge.tensor.HostTensor;
import io.fieldforge.tensor.Shape;
import io.fieldforge.tensor.argument.Channel;
import io.fieldforge.tensor.argument.Claim;
import io.fieldforge.tensor.argument.Hyrax;
import io.fieldforge.tensor.argument.HyraxProver;
import io.fieldforge.tensor.argument.Lookups;
import io.fieldforge.tensor.argument.MatrixProduct;
import io.fieldforge.tensor.argument.Values;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some layers and all that they depend on, with the proof that the prover's hints meet their constraints. Immutable. */
final class Circuit {
    private final PrimeField field;

    /** Each after its operands. */
    private final List<Layer> layers;

    private final List<Layer> hints;
    private final List<Layer> lookedUp;
    private final Lookups lookups;
    private final Hyrax scheme;
    private final MatrixProduct matrixProduct;
    private final FieldElement digest;

    /** What only the prover has. */
    record Prover(HyraxProver hyrax, Witness witness) {}

    Circuit(Curve curve, List<Layer> results) {
        field = curve.scalarField();
        layers = inOrder(results);
        hints = layersOf(Operation.Hint.class);
        lookedUp = layersOf(Operation.Lookup.class);
        lookups = new Lookups(
                field,
                lookedUp.stream()
                        .map(layer -> new Lookups.Lookup(((Operation.Lookup) layer.operation()).table(), layer.shape()))
                        .toList());
        scheme = Hyrax.forTotal(
                curve,
                committedShapes().stream()
                        .mapToLong(shape -> 1L << shape.variables())
                        .sum());
        matrixProduct = new MatrixProduct(field);
        digest = digestOf(curve);
    }

    List<Layer> layers() {
        return layers;
    }

    List<Layer> layersOf(Class<? extends Operation> kind) {
        return layers.stream()
                .filter(layer -> kind.isInstance(layer.operation()))
                .toList();
    }

    /** The scheme of the hints and the multiplicities. */
    Hyrax scheme() {
        return scheme;
    }

    void absorbInto(Transcript transcript) {
        transcript.absorb("circuit", List.of(digest, lookups.digest()));
    }

    /**
     * Runs either side. The channel has absorbed the circuit and whatever fixes its input and weights.
     *
     * @param start makes the first claims, on the results
     * @return the claims, of which those on the input, the constants and the weights are left to check
     */
    Reduction run(Channel channel, @Nullable Prover prover, Consumer<Reduction> start) {
        Reduction reduction = new Reduction(channel, matrixProduct, prover == null ? null : prover.witness);
        IntFunction<List<Values>> columns = index ->
                lookedUp.get(index).operands().stream().map(reduction::values).toList();

        // 1. The prover commits to all that it chooses, before any challenge.
        List<Values> counts = prover == null
                ? List.of()
                : lookups.tables().stream()
                        .map(table -> prover.witness.multiplicities(lookups, table, columns))
                        .toList();
        IntFunction<Values> committed =
                index -> index < hints.size() ? reduction.values(hints.get(index)) : counts.get(index - hints.size());
        List<Shape> shapes = committedShapes();
        List<Hyrax.Commitment> commitments = IntStream.range(0, shapes.size())
                .mapToObj(index -> scheme.send(
                        channel,
                        shapes.get(index).variables(),
                        () -> Objects.requireNonNull(prover).hyrax.commit(committed.apply(index))))
                .toList();

        // 2. One argument for all lookups leaves a claim on each column.
        Lookups.Claims left = prover == null
                ? lookups.verify(channel)
                : lookups.prove(channel, prover.witness.scope(), columns, counts);
        for (int index = 0; index < lookedUp.size(); index++) {
            Iterator<Claim> claims = left.columns().get(index).iterator();
            lookedUp.get(index).operands().forEach(column -> reduction.add(column, claims.next()));
        }

        // 3. The claims move from the results back towards the input.
        start.accept(reduction);
        layers.reversed().forEach(reduction::reduce);

        // 4. One opening settles those that came to a commitment.
        List<Hyrax.Statement> statements = IntStream.range(0, shapes.size())
                .mapToObj(index -> new Hyrax.Statement(
                        commitments.get(index),
                        index < hints.size()
                                ? reduction.on(hints.get(index))
                                : List.of(left.multiplicities().get(index - hints.size()))))
                .toList();
        if (prover == null) {
            scheme.verify(channel, statements);
        } else {
            prover.hyrax.open(channel, prover.witness.scope(), statements, committed);
        }
        return reduction;
    }

    /** Those of the hints, and then those of each table's multiplicities. */
    private List<Shape> committedShapes() {
        return Stream.concat(
                        hints.stream().map(Layer::shape),
                        lookups.tables().stream().map(table -> table.outputs().shape()))
                .toList();
    }

    private FieldElement digestOf(Curve curve) {
        Transcript transcript = Transcript.sha256("fieldforge circuit");
        transcript.absorb("curve", List.of(curve.a(), curve.b()));
        transcript.absorbPoints("generator", List.of(curve.generator()));
        Map<Layer, Integer> numbers = new HashMap<>();
        for (Layer layer : layers) {
            numbers.put(layer, numbers.size());
            transcript.absorb("operation", layer.operation().description().getBytes(UTF_8));
            String operands =
                    layer.operands().stream().map(numbers::get).toList().toString();
            transcript.absorb(
                    "layer",
                    (operands + " " + layer.shape() + " " + layer.range().min() + " "
                                    + layer.range().max())
                            .getBytes(UTF_8));
            if (layer.operation() instanceof Operation.Constant(HostTensor tensor)) {
                tensor.absorbInto(transcript, "constant");
            }
        }
        return transcript.challenge("digest", field);
    }

    /** Depth first, with a stack of its own, since a model may be deeper than a thread's. */
    private static List<Layer> inOrder(List<Layer> results) {
        Set<Layer> entered = new HashSet<>();
        Set<Layer> done = new LinkedHashSet<>();
        Deque<Layer> waiting = new ArrayDeque<>(results);
        while (!waiting.isEmpty()) {
            if (entered.add(waiting.getFirst())) {
                waiting.getFirst().operands().reversed().forEach(waiting::push);
            } else {
                done.add(waiting.pop());
            }
        }
        return List.copyOf(done);
    }
}
