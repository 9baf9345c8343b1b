package io.fieldforge.formula;

import java.math.BigInteger;
import java.util.List;

/** A permutation of {@code width} elements, as some kinds of round that are each repeated with other constants. */
public record Rounds(int width, List<Phase> phases) {
    /** A round's formula takes the state and then the round's constants, and gives the state. There is a list of constants for each turn. */
    public record Phase(Formula round, List<List<BigInteger>> constants) {
        /** Some turns of the round as one formula, which takes the state and then the constants of each. */
        public Formula unrolled(int turns) {
            int width = round.outputs().size();
            int each = round.inputs() - width;
            return Formula.of(round.type(), width + turns * each, in -> {
                List<Term> state = in.subList(0, width);
                for (int turn = 0; turn < turns; turn++) {
                    List<Term> before = state;
                    int shift = turn * each;
                    state = round.evaluate(in.getFirst().builder(), i -> i < width ? before.get(i) : in.get(i + shift));
                }
                return state;
            });
        }
    }
}
