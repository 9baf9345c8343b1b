package io.fieldforge.internal.compiler.target.x86;

import static io.fieldforge.internal.compiler.target.x86.Operand.Register.R12;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.R13;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.R14;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.R15;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RAX;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RBP;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RBX;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RDI;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RDX;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RSI;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RSP;

import io.fieldforge.internal.compiler.ir.dataflow.Dataflow;
import io.fieldforge.internal.compiler.ir.dataflow.StepMachine;
import io.fieldforge.internal.compiler.ir.dataflow.Timetable;
import io.fieldforge.internal.compiler.ir.formula.Node;
import io.fieldforge.internal.compiler.ir.limb.Radix;
import io.fieldforge.internal.compiler.target.pages.ExecutableMemory;
import io.fieldforge.internal.compiler.target.x86.Assembler.Op;
import io.fieldforge.internal.compiler.target.x86.Operand.Register;
import java.lang.foreign.MemorySegment;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs one entry after another, by the subroutines of {@link AdxOperations}. */
final class AdxMachine extends NativeMachine {
    private static final List<Register> PRESERVED = List.of(RBX, RBP, R12, R13, R14, R15);

    /** The subroutines change every register, so the loop's own values are in the frame. */
    private static final Operand MEMORY = RSP.word(0);

    private static final Operand ENTRY = RSP.word(1);
    private static final Operand END = RSP.word(2);
    private static final int FRAME_BYTES = 3 * Long.BYTES;

    /** The commonest come first, since each is asked for in turn. */
    private static final List<Dataflow.Op> OPS = List.of(
            Dataflow.Op.ADD,
            Dataflow.Op.SUBTRACT,
            Dataflow.Op.SUM_OF_PRODUCTS,
            Dataflow.Op.MULTIPLY,
            Dataflow.Op.SQUARE);

    private AdxMachine(Radix words, MemorySegment function) {
        super(words, function);
    }

    /** Empty for a field that this does not serve, and if the system refuses the code. */
    static Optional<StepMachine> print(Radix words) {
        return AdxOperations.serves(words)
                ? ExecutableMemory.load(function(words)).map(code -> new AdxMachine(words, code))
                : Optional.empty();
    }

    /** Where no registers are left for a sum of two products, there is none: see {@link #serves}. */
    private static byte[] function(Radix words) {
        Assembler code = new Assembler();
        PRESERVED.forEach(code::push);
        code.addConstant(RSP, -FRAME_BYTES);
        code.emit(Op.ADD, RDX, RSI);
        code.emit(Op.STORE, RDI, MEMORY);
        code.emit(Op.STORE, RDX, END);
        code.emit(Op.LOAD, RBP, RSI);
        Assembler.Label turn = new Assembler.Label();
        code.bind(turn);
        code.emit(Op.STORE, RBP, ENTRY);
        code.emit(Op.LOAD, RBX, MEMORY);
        locate(code, AdxOperations.TARGET, 1);
        locate(code, AdxOperations.SOURCES.get(0), 2);
        locate(code, AdxOperations.SOURCES.get(1), 3);
        code.emit(Op.LOAD_16_BITS, RDX, RBP.word(0));
        Map<Dataflow.Op, Assembler.Label> subroutines = new EnumMap<>(Dataflow.Op.class);
        for (Dataflow.Op op : OPS) {
            if (op != Dataflow.Op.SUM_OF_PRODUCTS || AdxOperations.fusesProducts(words)) {
                subroutines.put(op, dispatch(code, op, turn));
            }
        }
        AdxOperations operations = new AdxOperations(code, words);
        subroutines.forEach((op, label) -> {
            code.bind(label);
            operations.print(Node.Op.valueOf(op.name()));
            code.ret();
        });
        operations.printConstants();
        return code.toBytes();
    }

    @Override
    public boolean serves(Timetable timetable) {
        return AdxOperations.fusesProducts(words)
                || timetable.steps().stream().noneMatch(step -> step.op() == Dataflow.Op.SUM_OF_PRODUCTS);
    }

    /** Each operation has its own end of the loop, so that the processor learns what follows it. Returns the label of its subroutine. */
    private static Assembler.Label dispatch(Assembler code, Dataflow.Op op, Assembler.Label turn) {
        Assembler.Label other = new Assembler.Label();
        Assembler.Label subroutine = new Assembler.Label();
        code.compareWithConstant(RDX, op.ordinal());
        code.jumpUnlessZero(other);
        if (op == Dataflow.Op.SUM_OF_PRODUCTS) {
            locate(code, AdxOperations.SOURCES.get(2), 4);
            locate(code, AdxOperations.SOURCES.get(3), 5);
        }
        code.call(subroutine);
        code.emit(Op.LOAD, RBP, ENTRY);
        code.addConstant(RBP, Timetable.ENTRY * Character.BYTES);
        code.emit(Op.CMP, RBP, END);
        code.jumpIfBelow(turn);
        code.addConstant(RSP, FRAME_BYTES);
        PRESERVED.reversed().forEach(code::pop);
        code.ret();
        code.bind(other);
        return subroutine;
    }

    private static void locate(Assembler code, Register address, int placeInEntry) {
        code.emit(Op.LOAD_16_BITS, RAX, new Operand.Memory(RBP, placeInEntry * Character.BYTES));
        code.emit(Op.LEA, address, new Operand.Indexed(RBX, RAX, 0));
    }
}
