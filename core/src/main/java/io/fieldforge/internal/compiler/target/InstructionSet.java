package io.fieldforge.internal.compiler.target;

import io.fieldforge.internal.compiler.ir.dataflow.StepMachine;
import io.fieldforge.internal.compiler.ir.formula.Formula;
import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.lanes.LaneProgram;
import io.fieldforge.internal.compiler.ir.lanes.Motion;
import io.fieldforge.internal.compiler.ir.limb.Radix;
import io.fieldforge.internal.compiler.ir.routine.Routine;
import java.util.List;
import java.util.Optional;

/**
 * One level of a processor's machine code, with all the levels below it. Another processor needs only implementations of this, listed
 * in {@link Processors}. A printer may decline any job, which then goes to slower code.
 */
public interface InstructionSet {
    /** The level of every processor: it declines all, so that bytecode runs. */
    InstructionSet NONE = new InstructionSet() {
        @Override
        public String setting() {
            return "bytecode";
        }

        @Override
        public String description() {
            return "";
        }

        @Override
        public Optional<String> problem() {
            return Optional.empty();
        }
    };

    /** The word that asks for this level. */
    String setting();

    String description();

    /** Why this level's code cannot run here; empty if it can. */
    Optional<String> problem();

    /** The 64-bit lanes of a vector in which elements of so many words can be multiplied; 1 if there are none. */
    default int lanes(int words) {
        return 1;
    }

    /** Prints a formula for one row at a time. */
    default Optional<Routine> print(Formula formula, Layout layout) {
        return Optional.empty();
    }

    /** Prints a formula for a row in each lane. */
    default Optional<Routine> print(LaneProgram program, List<Motion> motions, Layout layout, int words) {
        return Optional.empty();
    }

    /** Prints an interpreter of dataflows that takes one operation at a time. */
    default Optional<StepMachine> printMachine(Radix words) {
        return Optional.empty();
    }

    /** Prints one whose lanes take the products of a step if it is for one row, and else a row each. */
    default Optional<StepMachine> printLaneMachine(Radix words, int rows) {
        return Optional.empty();
    }

    /** Prints a loop that brings these three bits of an item's number in its square into the lanes. */
    default Optional<Shuffle.SquareLoop> printShuffle(List<Integer> bitsOfLanes) {
        return Optional.empty();
    }

    /** Prints the loop of a {@link Selection}. */
    default Optional<MoveLoop> printSelection() {
        return Optional.empty();
    }
}
