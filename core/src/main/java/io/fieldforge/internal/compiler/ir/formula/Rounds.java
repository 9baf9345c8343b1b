package io.fieldforge.internal.compiler.ir.formula;

import java.math.BigInteger;
import java.util.List;

/** A permutation of {@code width} elements, as some kinds of round that are each repeated with other constants. */
public record Rounds(int width, List<Phase> phases) {
    /** A round's formula takes the state and then the round's constants, and gives the state. There is a list of constants for each turn. */
    public record Phase(Formula round, List<List<BigInteger>> constants) {}
}
