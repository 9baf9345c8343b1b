package io.fieldforge.tensor.model;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.tensor.HostTensor;
import io.fieldforge.tensor.argument.Channel;
import io.fieldforge.tensor.argument.Claim;
import io.fieldforge.tensor.argument.Hyrax;
import io.fieldforge.tensor.argument.ProofReader;
import java.util.List;

/** Checks proofs of a {@link Model}'s inference, for one commitment to its weights. It needs no engine, and trusts nothing of a proof. Thread-safe. */
public final class ModelVerifier {
    private final Model model;
    private final PrimeField field;
    private final byte[] commitment;
    private final List<Hyrax.Commitment> commitments;

    ModelVerifier(Model model, byte[] commitment) {
        this.model = model;
        this.commitment = commitment;
        CommittedWeights weights = model.committedWeights();
        field = weights.field();
        ProofReader reader = new ProofReader(commitment, field, weights.transcript());
        commitments = weights.commit(reader, null, null);
        reader.finish();
    }

    /** Returns whether the proof shows that the committed weights turn the input into the output. */
    public boolean verify(HostTensor input, HostTensor output, byte[] proof) {
        try {
            requireValid(input, output, proof);
            return true;
        } catch (InvalidInputException _) {
            return false;
        }
    }

    /**
     * Checks as {@link #verify} does.
     *
     * @throws InvalidInputException with the reason, where that returns false
     */
    public void requireValid(HostTensor input, HostTensor output, byte[] proof) {
        Model.requireFit("the input", model.input(), input);
        Model.requireFit("the output", model.output(), output);
        Circuit circuit = model.circuit();
        ProofReader reader = new ProofReader(proof, field, model.transcript(commitment, input, output));
        Reduction reduction = circuit.run(
                reader, null, start -> check(reader, "output", output, List.of(start.sample(model.output()))));
        model.committedWeights().open(reader, commitments, circuit.layersOf(Operation.Weights.class), reduction, null);
        reader.finish();
        check(reader, "input", input, reduction.on(model.input()));
        for (Layer layer : circuit.layers()) {
            if (layer.operation() instanceof Operation.Constant(HostTensor tensor)) {
                check(reader, "constant", tensor, reduction.on(layer));
            }
        }
    }

    private void check(Channel channel, String what, HostTensor tensor, List<Claim> claims) {
        claims.forEach(claim -> channel.require(
                tensor.evaluate(field, claim.point()).equals(claim.value()), "the proof is about another " + what));
    }
}
