package io.fieldforge.internal.compiler.target.bytecode;

import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import io.fieldforge.internal.compiler.ir.limb.LimbProgram;
import io.fieldforge.internal.compiler.ir.limb.Step;
import io.fieldforge.internal.compiler.ir.limb.Value;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/** Prints steps of a limb program that has no carry flag, with its values in local variables. */
final class StepPrinter {
    private static final ClassDesc FAILURE = ClassDesc.of("java.lang.AssertionError");
    private static final ClassDesc MATH = ClassDesc.of("java.lang.Math");

    private final CodeBuilder code;
    private final LimbProgram program;
    private final Consumer<Value> locate;
    private final Map<Value, Integer> lastUse;
    private final Map<Value, Integer> slots = new HashMap<>();
    private final Deque<Integer> freeSlots = new ArrayDeque<>();

    /** {@code locate} pushes the array and the index of an input, or of a value that another method left. */
    StepPrinter(CodeBuilder code, LimbProgram program, Map<Value, Integer> lastUse, Consumer<Value> locate) {
        this.code = code;
        this.program = program;
        this.lastUse = lastUse;
        this.locate = locate;
    }

    /** The last step that reads each value; the number of steps for a word of the result. */
    static Map<Value, Integer> lastUses(LimbProgram program) {
        Map<Value, Integer> lastUse = new HashMap<>();
        for (int i = 0; i < program.steps().size(); i++) {
            for (Value input : program.steps().get(i).inputs()) {
                lastUse.put(input, i);
            }
        }
        program.result().forEach(limb -> lastUse.put(limb, program.steps().size()));
        return lastUse;
    }

    /** Pushes an array and an index into it: the int in a variable, plus a constant. */
    static void address(CodeBuilder code, int arraySlot, int indexSlot, int offset) {
        code.aload(arraySlot).iload(indexSlot);
        if (offset != 0) {
            code.loadConstant(offset).iadd();
        }
    }

    void print(int index) {
        Step step = program.steps().get(index);
        load(step.input(0));
        if (step.op().name().startsWith("SHIFT") && step.input(1) instanceof Value.Constant(long bits)) {
            code.loadConstant((int) bits);
        } else {
            load(step.input(1));
        }
        printOperation(step.op());
        if (step.op() == Step.Op.ASSERT_AT_LEAST) {
            load(step.input(0));
        }
        for (Value input : step.inputs()) {
            if (lastUse.getOrDefault(input, 0) == index && slots.containsKey(input)) {
                freeSlots.push(slots.remove(input));
            }
        }
        keep(step.outputs().getFirst());
    }

    /** Reads every word of the result before it writes any, as the result may be an operand. */
    void storeResult(IntConsumer locateWord) {
        program.result().stream().filter(Value.Input.class::isInstance).forEach(this::fetch);
        for (int word = 0; word < program.limbs(); word++) {
            locateWord.accept(word);
            load(program.result().get(word));
            code.lastore();
        }
    }

    /** Brings an input into a variable. */
    void fetch(Value input) {
        load(input);
        code.pop2();
    }

    void load(Value value) {
        Integer slot = slots.get(value);
        if (slot != null) {
            code.lload(slot);
        } else if (value instanceof Value.Constant(long bits)) {
            code.loadConstant(bits);
        } else {
            locate.accept(value);
            code.laload().dup2();
            keep(value);
        }
    }

    private void printOperation(Step.Op op) {
        switch (op) {
            case ADD -> code.ladd();
            case SUBTRACT -> code.lsub();
            case MULTIPLY_LOW -> code.lmul();
            case MULTIPLY_HIGH ->
                code.invokestatic(MATH, "unsignedMultiplyHigh", MethodTypeDesc.of(CD_long, CD_long, CD_long));
            case AND -> code.land();
            case OR -> code.lor();
            case XOR -> code.lxor();
            case SHIFT_LEFT -> code.lshl();
            case SHIFT_RIGHT -> code.lushr();
            case SHIFT_RIGHT_SIGNED -> code.lshr();
            case ASSERT_AT_LEAST ->
                code.lcmp()
                        .ifThen(
                                Opcode.IFLT,
                                overflow -> overflow.new_(FAILURE)
                                        .dup()
                                        .invokespecial(FAILURE, INIT_NAME, MTD_void)
                                        .athrow());
            default -> throw new IllegalArgumentException("the JVM has no " + op);
        }
    }

    private void keep(Value value) {
        int slot = freeSlots.isEmpty() ? code.allocateLocal(TypeKind.LONG) : freeSlots.pop();
        slots.put(value, slot);
        code.lstore(slot);
    }
}
