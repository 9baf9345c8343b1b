package io.fieldforge.internal.compiler.target.x86;

import static io.fieldforge.internal.compiler.target.x86.Operand.Register.R12;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.R13;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.R14;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.R15;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.R8;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.R9;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RAX;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RBP;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RBX;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RCX;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RDI;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RDX;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RSI;
import static io.fieldforge.internal.compiler.target.x86.Operand.Register.RSP;

import io.fieldforge.internal.compiler.ir.formula.Formula;
import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.formula.Node;
import io.fieldforge.internal.compiler.ir.limb.Radix;
import io.fieldforge.internal.compiler.ir.routine.Routine;
import io.fieldforge.internal.compiler.ir.routine.Schedule;
import io.fieldforge.internal.compiler.target.pages.ExecutableMemory;
import io.fieldforge.internal.compiler.target.x86.Assembler.Op;
import io.fieldforge.internal.compiler.target.x86.Operand.Register;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Prints a formula as a function that loops over rows, with MULX and ADX. {@link NativeRoutine} lists its arguments. */
public final class AdxPrinter {
    private static final int OPERANDS = 4;
    private static final List<Register> ARGUMENTS = List.of(RDI, RSI, RDX, RCX, R8, R9);
    private static final List<Register> PRESERVED = List.of(RBX, RBP, R12, R13, R14, R15);

    /** Well within the stack that HotSpot keeps free for native code. */
    private static final int MAX_SCRATCH_WORDS = 2048;

    private final Assembler code = new Assembler();
    private final Assembler.Label constants = new Assembler.Label();
    private final Map<Optional<Node.Op>, Assembler.Label> subroutines = new LinkedHashMap<>();
    private final Radix radix;
    private final Schedule schedule;

    /** The frame has the arguments that came in registers, and then the scratch slots. */
    private final int frameWords;

    private AdxPrinter(Radix radix, Schedule schedule) {
        this.radix = radix;
        this.schedule = schedule;
        this.frameWords = ARGUMENTS.size() + schedule.scratchSlots() * radix.limbs();
    }

    /** Empty for a field or a formula that this does not serve, and if the system refuses the code. The processor must have ADX. */
    public static Optional<Routine> print(Formula formula, Layout layout) {
        Radix radix = Radix.packed(formula.type().modulus(), Long.SIZE);
        if (!AdxOperations.serves(radix)) {
            return Optional.empty();
        }
        Schedule schedule = Schedule.of(AdxOperations.fusesProducts(radix) ? formula.fused() : formula, layout);
        if (schedule.scratchSlots() * radix.limbs() > MAX_SCRATCH_WORDS) {
            return Optional.empty();
        }
        return ExecutableMemory.load(new AdxPrinter(radix, schedule).function(layout.operands()))
                .map(loaded -> new NativeRoutine(
                        loaded,
                        layout,
                        radix.limbs(),
                        1,
                        4
                                * radix.limbs()
                                * radix.limbs()
                                * schedule.instructions().size()));
    }

    private byte[] function(int operands) {
        NativeRoutine.printOffsets(code);
        PRESERVED.forEach(code::push);
        code.addConstant(RSP, -frameWords * Long.BYTES);
        for (int i = 0; i < ARGUMENTS.size(); i++) {
            code.emit(Op.STORE, ARGUMENTS.get(i), argument(i));
        }
        AdxOperations operations = new AdxOperations(code, radix);
        Schedule.Instruction first = schedule.instructions().isEmpty()
                ? null
                : schedule.instructions().getFirst();
        if (first != null && schedule.instructions().size() == 1 && AdxOperations.keepsAddresses(first.op())) {
            loopInRegisters(first, operations);
        } else {
            loopOfCalls(operands);
        }
        code.addConstant(RSP, frameWords * Long.BYTES);
        PRESERVED.reversed().forEach(code::pop);
        code.ret();

        subroutines.forEach((op, label) -> {
            code.bind(label);
            operations.print(op.orElse(null));
            code.ret();
        });
        operations.printConstants();
        code.data(constants, schedule.constantWords(radix));
        return code.toBytes();
    }

    private void loopOfCalls(int operands) {
        Assembler.Label row = new Assembler.Label();
        code.bind(row);
        for (Schedule.Instruction instruction : schedule.instructions()) {
            forEachAddress(instruction, this::locate);
            code.call(subroutines.computeIfAbsent(Optional.ofNullable(instruction.op()), _ -> new Assembler.Label()));
        }
        for (int operand = 0; operand < operands; operand++) {
            code.emit(Op.LOAD, RAX, argument(operand));
            code.emit(Op.ADD, RAX, argument(OPERANDS + 1 + operand));
            code.emit(Op.STORE, RAX, argument(operand));
        }
        code.decrement(argument(OPERANDS));
        code.jumpUnlessZero(row);
    }

    /** A lone sum is over sooner than its addresses could pass through the stack. */
    private void loopInRegisters(Schedule.Instruction instruction, AdxOperations operations) {
        Assembler.Label row = new Assembler.Label();
        forEachAddress(instruction, this::locate);
        code.emit(Op.LOAD, AdxOperations.COUNTER, argument(OPERANDS));
        code.bind(row);
        operations.print(instruction.op());
        forEachAddress(instruction, (address, place) -> {
            if (place.operand() != Schedule.SCRATCH && place.operand() != Schedule.CONSTANTS) {
                code.emit(Op.ADD, address, argument(OPERANDS + 1 + place.operand()));
            }
        });
        code.decrement(AdxOperations.COUNTER);
        code.jumpUnlessZero(row);
    }

    private static void forEachAddress(Schedule.Instruction instruction, BiConsumer<Register, Layout.Place> action) {
        action.accept(AdxOperations.TARGET, instruction.target());
        for (int i = 0; i < instruction.sources().size(); i++) {
            action.accept(AdxOperations.SOURCES.get(i), instruction.sources().get(i));
        }
    }

    private void locate(Register address, Layout.Place place) {
        int word = place.offset() * radix.limbs();
        switch (place.operand()) {
            case Schedule.SCRATCH -> code.emit(Op.LEA, address, RSP.word(ARGUMENTS.size() + word));
            case Schedule.CONSTANTS -> code.emit(Op.LEA, address, new Operand.Labelled(constants, word * Long.BYTES));
            default -> {
                code.emit(Op.LOAD, address, argument(place.operand()));
                if (word != 0) {
                    code.emit(Op.LEA, address, address.word(word));
                }
            }
        }
    }

    /** The later arguments are where the caller left them, past the preserved registers and the return address. */
    private Operand argument(int index) {
        return RSP.word(
                index < ARGUMENTS.size() ? index : frameWords + PRESERVED.size() + 1 + index - ARGUMENTS.size());
    }
}
