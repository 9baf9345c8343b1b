package io.fieldforge.tensor.model;

import io.fieldforge.InvalidInputException;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.IntegerVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.tensor.HostTensor;
import io.fieldforge.tensor.Tensor;
import io.fieldforge.tensor.argument.Channel;
import io.fieldforge.tensor.argument.Hyrax;
import io.fieldforge.tensor.argument.HyraxProver;
import io.fieldforge.tensor.argument.ProofWriter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A {@link Model} with its weights on a device. It belongs to the engine, and proves from any number of threads. */
public final class ModelProver implements AutoCloseable {
    private final Model model;
    private final Engine engine;
    private final BiFunction<Scope, Function<Layer, Tensor>, Witness> witnesses;
    private final Map<String, IntegerVector> weights = new HashMap<>();
    private final Deque<Runnable> releases = new ArrayDeque<>();
    private final HyraxProver ofWeights;
    private final HyraxProver ofHints;
    private final List<Hyrax.Commitment> commitments;
    private final byte[] commitment;

    ModelProver(
            Model model,
            Engine engine,
            Function<String, @Nullable HostTensor> source,
            BiFunction<Scope, Function<Layer, Tensor>, Witness> witnesses) {
        this.model = model;
        this.engine = engine;
        this.witnesses = witnesses;
        CommittedWeights committed = model.committedWeights();
        try (Scope scope = engine.scope();
                HyraxProver ofRanges = committed.ranges().scheme().prover(engine)) {
            committed.layers().forEach(layer -> upload(scope, layer, source));
            ofWeights = committed.scheme().prover(engine);
            releases.push(ofWeights::close);
            ofHints = model.circuit().scheme().prover(engine);
            releases.push(ofHints::close);
            Witness witness = witnesses.apply(scope, layer -> weightsIn(scope, layer));
            witness.run(committed.ranges().layers());
            ProofWriter writer = new ProofWriter(scope, committed.field(), committed.transcript());
            commitments = committed.commit(writer, new Circuit.Prover(ofRanges, witness), ofWeights);
            commitment = writer.toBytes();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Returns the commitment to the weights, for {@link Model#verifier}. */
    public byte[] commitment() {
        return commitment.clone();
    }

    /**
     * Runs the model, and proves its output.
     *
     * @throws InvalidInputException if the input does not fit the model, or leads to an entry outside a table
     * @throws ArithmeticException if it leads to a rescaled entry that is past its bits
     */
    public Inference prove(HostTensor input) {
        return prove(input, UnaryOperator.identity());
    }

    /** Frees the weights and the generators. */
    @Override
    public void close() {
        releases.forEach(Runnable::run);
    }

    Inference prove(HostTensor input, UnaryOperator<Channel> over) {
        Model.requireFit("the input", model.input(), input);
        Circuit circuit = model.circuit();
        CommittedWeights committed = model.committedWeights();
        try (Scope scope = engine.scope()) {
            Witness witness = witnesses.apply(
                    scope, layer -> layer.equals(model.input()) ? input.in(scope) : weightsIn(scope, layer));
            witness.run(circuit.layers());
            HostTensor output =
                    scope.tidyAll(() -> witness.tensor(model.output()).toHost());
            ProofWriter writer = new ProofWriter(scope, committed.field(), model.transcript(commitment, input, output));
            Channel channel = over.apply(writer);
            Reduction reduction =
                    circuit.run(channel, new Circuit.Prover(ofHints, witness), start -> start.sample(model.output()));
            committed.open(channel, commitments, circuit.layersOf(Operation.Weights.class), reduction, ofWeights);
            return new Inference(output, writer.toBytes());
        }
    }

    private void upload(Scope scope, Layer layer, Function<String, @Nullable HostTensor> source) {
        String name = CommittedWeights.nameOf(layer);
        HostTensor tensor = source.apply(name);
        if (tensor == null) {
            throw new InvalidInputException("the model needs the weights '" + name + "', and was given none");
        }
        Model.requireFit("the weights '" + name + "'", layer, tensor);
        IntegerVector entries = tensor.in(scope).entries().share();
        weights.put(name, entries);
        releases.push(entries::close);
    }

    private Tensor weightsIn(Scope scope, Layer layer) {
        return Tensor.of(
                layer.shape(),
                Objects.requireNonNull(weights.get(CommittedWeights.nameOf(layer)))
                        .in(scope));
    }
}
