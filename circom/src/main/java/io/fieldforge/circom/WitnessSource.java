package io.fieldforge.circom;

import io.fieldforge.InvalidInputException;

/** Computes a circuit's wires from its inputs, as the {@code WitnessCalculator} of fieldforge-witness does. Many threads may call it. */
public interface WitnessSource {
    /**
     * Returns the wires.
     *
     * @param inputs the text of an input.json
     * @throws InvalidInputException if the inputs do not fit the circuit, or fail one of its assertions
     */
    Wtns calculate(String inputs);
}
