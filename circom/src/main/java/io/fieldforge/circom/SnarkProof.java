package io.fieldforge.circom;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.circom.format.SnarkJson;
import java.util.List;

/** A Groth16 or PLONK proof, with the public inputs that it is about. */
public interface SnarkProof {
    /** Returns the circuit's outputs, and then its public inputs. */
    List<FieldElement> publicInputs();

    /** Returns the text of snarkjs's proof.json. */
    String toJson();

    /** Returns the text of snarkjs's public.json. */
    default String publicInputsToJson() {
        return SnarkJson.print(publicInputs()) + "\n";
    }

    /** Returns the arguments of the verifier contract that snarkjs exports, as its {@code soliditycalldata} prints them. */
    String toSolidityCallData();
}
