package io.fieldforge.internal.compiler.target.x86;

import static io.fieldforge.internal.compiler.target.x86.Operand.Register.R8;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.R9;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RAX;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RBP;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RCX;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RDI;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RDX;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RSI;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RSP;

import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.lanes.LaneOp;
import io.fieldforge.internal.compiler.ir.lanes.LaneProgram;
import io.fieldforge.internal.compiler.ir.lanes.Motion;
import io.fieldforge.internal.compiler.ir.routine.Routine;
import io.fieldforge.internal.compiler.target.pages.ExecutableMemory;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Prints a {@link LaneProgram} as the function of a {@link NativeRoutine}, which takes a group of rows in each turn. The words of
 * strided rows are brought side by side on the stack first.
 */
public final class VectorPrinter {
    private static final List<Operand.Register> POINTERS = List.of(RDI, RSI, RDX, RCX);
    private static final Operand.Register GROUPS = R8;

    /** The later steps are where the caller left them, past the saved RBP and the return address. */
    private static final List<Operand> STEPS = List.of(R9, RBP.word(2), RBP.word(3), RBP.word(4));

    /** Well within the 80 KiB of stack that HotSpot keeps free for native code. */
    private static final int FRAME_BYTES = 32 << 10;

    /** One register in so many keeps a constant for the whole loop. */
    private static final int REGISTERS_PER_PINNED = 5;

    private final Assembler code = new Assembler();
    private final Assembler.Label constantsLabel = new Assembler.Label();
    private final LongStream.Builder constants = LongStream.builder();
    private final Map<LaneProgram.Word, Operand.Memory> staged = new HashMap<>();
    private final VectorAssembler vectors;
    private final LaneProgram program;
    private final List<Motion> motions;
    private final int lanes;

    /** The steps whose value is the same in every turn of the loop. */
    private final BitSet invariant = new BitSet();

    private final int[] order;
    private final VectorRegisters registers;
    private int constantWords;

    VectorPrinter(VectorUnit unit, LaneProgram program, List<Motion> motions) {
        this.vectors = new VectorAssembler(code, unit);
        this.program = program;
        this.motions = motions;
        this.lanes = unit.lanes();
        List<LaneProgram.Step> steps = program.steps();
        for (int value = 0; value < steps.size(); value++) {
            invariant.set(value, isInvariant(steps.get(value)));
        }
        order = IntStream.concat(
                        invariant.stream(), IntStream.range(0, steps.size()).filter(value -> !invariant.get(value)))
                .toArray();
        registers = new VectorRegisters(vectors, steps, order);
    }

    /** Empty if the values do not fit on the stack, or the system refuses the code. The processor must have the program's operations. */
    public static Optional<Routine> print(
            VectorUnit unit, LaneProgram program, List<Motion> motions, Layout layout, int words) {
        int group = unit.lanes() * program.rowsPerLane();
        int work = program.steps().size() + unit.lanes() * program.words().size();
        return new VectorPrinter(unit, program, motions)
                .function()
                .flatMap(ExecutableMemory::load)
                .map(loaded -> new NativeRoutine(loaded, layout, words, group, work));
    }

    Optional<byte[]> function() {
        NativeRoutine.printOffsets(code);
        code.push(RBP);
        code.emit(Assembler.Op.LOAD, RBP, RSP);
        code.addConstant(RSP, -FRAME_BYTES);
        code.emit(Assembler.Op.XOR, RAX, RAX);
        code.addConstant(RAX, -vectors.unit().bytes());
        code.emit(Assembler.Op.AND, RSP, RAX);
        int before = invariant.cardinality();
        IntStream.of(order).limit(before).forEach(this::print);
        registers.enterLoop(vectors.unit().registers() / REGISTERS_PER_PINNED);
        Assembler.Label turn = new Assembler.Label();
        code.bind(turn);
        moveStrided(LaneOp.LOAD);
        IntStream.of(order).skip(before).forEach(this::print);
        moveStrided(LaneOp.STORE);
        IntStream.range(0, motions.size()).forEach(this::advance);
        code.decrement(GROUPS);
        code.jumpUnlessZero(turn);
        vectors.zeroUpper();
        code.emit(Assembler.Op.LOAD, RSP, RBP);
        code.pop(RBP);
        code.ret();
        code.data(constantsLabel, constants.build().toArray());
        return registers.stackBytes() <= FRAME_BYTES ? Optional.of(code.toBytes()) : Optional.empty();
    }

    private boolean isInvariant(LaneProgram.Step step) {
        return switch (step.op()) {
            case LOAD -> motions.get(program.wordOf(step).operand()) == Motion.FIXED;
            case STORE -> false;
            default -> step.operands().stream().allMatch(invariant::get);
        };
    }

    private void print(int value) {
        LaneProgram.Step step = program.steps().get(value);
        switch (step.op()) {
            case CONSTANT -> {
                registers.place(value, new Operand.Labelled(constantsLabel, constantWords * Long.BYTES));
                IntStream.range(0, lanes).forEach(_ -> constants.add(step.literal()));
                constantWords += lanes;
            }
            case LOAD -> load(value, program.wordOf(step));
            case STORE -> {
                vectors.store(
                        vectorOf(program.wordOf(step)),
                        registers.inRegister(step.operands().getFirst()));
                registers.useUp(step.operands());
            }
            default -> compute(value, step);
        }
        registers.finish(step.operands());
    }

    private void load(int value, LaneProgram.Word word) {
        if (motions.get(word.operand()) == Motion.FIXED) {
            vectors.broadcast(
                    registers.assign(value), POINTERS.get(word.operand()).word(word.offset()));
        } else {
            vectors.load(registers.assign(value), vectorOf(word));
        }
    }

    private void compute(int value, LaneProgram.Step step) {
        List<Integer> operands = step.operands();
        if (operands.size() == 1) {
            Operand.Vector source = registers.inRegister(operands.getFirst());
            registers.useUp(operands);
            vectors.apply(step.op(), registers.assign(value), source, (int) step.literal());
            return;
        }
        List<Integer> lastTwo = operands.subList(operands.size() - 2, operands.size());
        List<Integer> pair =
                step.op().commutes() && !registers.isInRegister(lastTwo.getFirst()) ? lastTwo.reversed() : lastTwo;
        Operand.Vector left = registers.inRegister(pair.getFirst());
        Operand right = VectorAssembler.readsMemory(step)
                ? registers.anywhere(pair.getLast())
                : registers.inRegister(pair.getLast());
        if (VectorAssembler.overwritesFirst(step.op())) {
            vectors.apply(step.op(), registers.assignStartingAs(value, operands.getFirst()), left, right);
            registers.useUp(operands);
        } else {
            registers.useUp(operands);
            vectors.apply(step.op(), registers.assign(value), left, right);
        }
    }

    /** Where a word of all lanes lies side by side. */
    private Operand.Memory vectorOf(LaneProgram.Word word) {
        return motions.get(word.operand()) == Motion.UNIT
                ? POINTERS.get(word.operand()).word(word.offset() + word.part() * lanes)
                : staged.computeIfAbsent(word, _ -> registers.newSlot());
    }

    /** Copies the words that are loaded from strided rows to the stack, or those that are stored back from it. */
    private void moveStrided(LaneOp way) {
        for (int operand = 0; operand < motions.size(); operand++) {
            if (motions.get(operand) == Motion.STRIDED) {
                StridedRows rows = new StridedRows(
                        vectors, POINTERS.get(operand), STEPS.get(operand), this::vectorOf, registers.unpinned());
                wordsOf(way, operand).stream()
                        .collect(Collectors.groupingBy(LaneProgram.Word::part))
                        .values()
                        .forEach(way == LaneOp.LOAD ? rows::load : rows::store);
            }
        }
    }

    private List<LaneProgram.Word> wordsOf(LaneOp way, int operand) {
        return program.steps().stream()
                .filter(step -> step.op() == way)
                .map(program::wordOf)
                .filter(word -> word.operand() == operand)
                .distinct()
                .toList();
    }

    private void advance(int operand) {
        int rows = lanes * program.rowsPerLane();
        if (motions.get(operand) == Motion.UNIT) {
            code.addConstant(POINTERS.get(operand), rows * Long.BYTES);
        } else if (motions.get(operand) == Motion.STRIDED) {
            code.emit(Assembler.Op.XOR, RAX, RAX);
            code.addConstant(RAX, rows);
            code.emit(Assembler.Op.IMUL, RAX, STEPS.get(operand));
            code.emit(Assembler.Op.ADD, POINTERS.get(operand), RAX);
        }
    }
}
