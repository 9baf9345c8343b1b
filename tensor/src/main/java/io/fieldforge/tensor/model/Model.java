package io.fieldforge.tensor.model;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.IntegerRange;
import io.fieldforge.poly.Transcript;
import io.fieldforge.tensor.HostTensor;
import io.fieldforge.tensor.Shape;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A network of {@link Layer}s, without its weights. Its owner gets a {@link #prover}, and publishes that one's commitment. Whoever has the
 * commitment gets a {@link #verifier}, which checks that an output belongs to an input. The proofs are not zero-knowledge. Thread-safe.
 */
public final class Model {
    private static final String PROTOCOL = "fieldforge inference 1";

    private final Layer input;
    private final Layer output;
    private final Circuit circuit;
    private final CommittedWeights weights;

    private Model(Curve curve, Layer output) {
        this.output = output;
        circuit = new Circuit(curve, List.of(output));
        List<Layer> inputs = circuit.layersOf(Operation.Input.class);
        if (inputs.size() != 1) {
            throw new InvalidInputException("a model has one input layer, and this output depends on " + inputs.size());
        }
        input = inputs.getFirst();
        weights = new CommittedWeights(curve, circuit.layersOf(Operation.Weights.class));
    }

    /**
     * Returns the model that ends in a layer, with commitments on a curve.
     *
     * @throws InvalidInputException unless the layer depends on just one input; if two weights have one name and differ; or if the curve's order has
     *     under 120 bits
     */
    public static Model of(Curve curve, Layer output) {
        return new Model(curve, output);
    }

    /** Returns the shape of each of the weights, by name. */
    public SortedMap<String, Shape> weights() {
        SortedMap<String, Shape> shapes = new TreeMap<>();
        weights.layers().forEach(layer -> shapes.put(CommittedWeights.nameOf(layer), layer.shape()));
        return shapes;
    }

    /**
     * Uploads weights and commits to them. The same weights always give the same commitment.
     *
     * @param source gives each of the {@link #weights} once, by its name
     * @throws InvalidInputException if it gives none, or a tensor that has another shape or does not fit in its bits
     */
    public ModelProver prover(Engine engine, Function<String, @Nullable HostTensor> source) {
        return new ModelProver(this, engine, source, Witness::new);
    }

    /**
     * Checks a commitment, and returns the verifier of the weights behind it. That needs no engine.
     *
     * @throws InvalidInputException with the reason, unless it is a commitment to weights that fit this model
     */
    public ModelVerifier verifier(byte[] commitment) {
        return new ModelVerifier(this, commitment.clone());
    }

    Layer input() {
        return input;
    }

    Layer output() {
        return output;
    }

    Circuit circuit() {
        return circuit;
    }

    CommittedWeights committedWeights() {
        return weights;
    }

    /** The transcript of the statement that these belong together. */
    Transcript transcript(byte[] commitment, HostTensor given, HostTensor result) {
        Transcript transcript = Transcript.sha256(PROTOCOL);
        circuit.absorbInto(transcript);
        transcript.absorb("weights", commitment);
        given.absorbInto(transcript, "input");
        result.absorbInto(transcript, "output");
        return transcript;
    }

    static void requireFit(String what, Layer layer, HostTensor tensor) {
        if (!tensor.shape().equals(layer.shape())) {
            throw new InvalidInputException(
                    "the shape of " + what + " is " + tensor.shape() + ", and the model has " + layer.shape());
        }
        IntegerRange range = tensor.range();
        if (!layer.range().contains(range)) {
            throw new InvalidInputException(
                    "the entries of " + what + " range from " + range + ", and the model allows " + layer.range());
        }
    }
}
