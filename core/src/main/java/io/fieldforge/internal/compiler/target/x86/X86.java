package io.fieldforge.internal.compiler.target.x86;

import io.fieldforge.internal.compiler.ir.dataflow.StepMachine;
import io.fieldforge.internal.compiler.ir.formula.Formula;
import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.lanes.LaneProgram;
import io.fieldforge.internal.compiler.ir.lanes.Motion;
import io.fieldforge.internal.compiler.ir.limb.Radix;
import io.fieldforge.internal.compiler.ir.routine.Routine;
import io.fieldforge.internal.compiler.target.InstructionSet;
import io.fieldforge.internal.compiler.target.MoveLoop;
import io.fieldforge.internal.compiler.target.Shuffle;
import io.fieldforge.internal.compiler.target.pages.ExecutableMemory;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The levels of x86-64. */
public enum X86 implements InstructionSet {
    ADX("machine code for wide fields"),
    AVX2("machine code, with vectors of 256 bits for one-word fields"),
    AVX512("machine code, with vectors of 512 bits for one-word fields"),
    IFMA("machine code, with vectors of 512 bits");

    private final String description;

    /** The processor is asked once, and only if a level is wanted. */
    private static final class Host {
        static final Optional<String> PROBLEM = Processor.machineCodeProblem();
        static final Processor PROCESSOR = PROBLEM.isEmpty() ? Processor.current() : new Processor(0, 0);
    }

    X86(String description) {
        this.description = description;
    }

    @Override
    public String setting() {
        return name().toLowerCase(Locale.ROOT);
    }

    @Override
    public String description() {
        return description;
    }

    @Override
    public Optional<String> problem() {
        return Host.PROBLEM.or(() -> Stream.of(values())
                .filter(this::includes)
                .flatMap(level -> Host.PROCESSOR.problem(Processor.Extension.valueOf(level.name())).stream())
                .findFirst());
    }

    @Override
    public int lanes(int words) {
        return includes(words > 1 ? IFMA : AVX2) ? unit().lanes() : 1;
    }

    @Override
    public Optional<Routine> print(Formula formula, Layout layout) {
        return AdxPrinter.print(formula, layout);
    }

    @Override
    public Optional<Routine> print(LaneProgram program, List<Motion> motions, Layout layout, int words) {
        return VectorPrinter.print(unit(), program, motions, layout, words);
    }

    @Override
    public Optional<StepMachine> printMachine(Radix words) {
        return AdxMachine.print(words);
    }

    @Override
    public Optional<StepMachine> printLaneMachine(Radix words, int rows) {
        return includes(IFMA) ? IfmaMachine.print(words, rows) : Optional.empty();
    }

    @Override
    public Optional<Shuffle.SquareLoop> printShuffle(List<Integer> bitsOfLanes) {
        if (!includes(AVX2)) {
            return Optional.empty();
        }
        ShufflePrinter printer = new ShufflePrinter(bitsOfLanes);
        return ExecutableMemory.load(printer.function())
                .map(code -> new Shuffle.SquareLoop(new MoveLoop(code), printer.bitsOfRows()));
    }

    @Override
    public Optional<MoveLoop> printSelection() {
        return includes(AVX2)
                ? ExecutableMemory.load(SelectionPrinter.function()).map(MoveLoop::new)
                : Optional.empty();
    }

    private boolean includes(X86 level) {
        return compareTo(level) >= 0;
    }

    private VectorUnit unit() {
        return includes(AVX512) ? VectorUnit.AVX512 : VectorUnit.AVX2;
    }
}
