package io.fieldforge.limb;

import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Opcode;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Prints a flag-free limb program as a method {@code void name(long[] result, long[]... operands)}.
 *
 * <p>HotSpot compiles no method over 8,000 bytes, so a long program is cut into parts that hand their live values on
 * through a scratch array.
 */
final class BytecodePrinter {
    private static final int STEPS_PER_METHOD = 600;
    private static final ClassDesc WORDS = CD_long.arrayType();
    private static final ClassDesc FAILURE = ClassDesc.of("java.lang.AssertionError");
    private static final ClassDesc MATH = ClassDesc.of("java.lang.Math");

    private final CodeBuilder code;
    private final LimbProgram program;
    private final Map<Value, Integer> lastUse;
    private final Map<Value, Integer> scratchIndex;
    private final Map<Value, Integer> slots = new HashMap<>();
    private final Deque<Integer> freeSlots = new ArrayDeque<>();

    private BytecodePrinter(
            CodeBuilder code, LimbProgram program, Map<Value, Integer> lastUse, Map<Value, Integer> scratchIndex) {
        this.code = code;
        this.program = program;
        this.lastUse = lastUse;
        this.scratchIndex = scratchIndex;
    }

    static byte[] subclass(Class<?> parent, Map<String, LimbProgram> methods) {
        ClassDesc superclass = ClassDesc.of(parent.getName());
        ClassDesc self = ClassDesc.of(parent.getName() + "Generated");
        return ClassFile.of().build(self, type -> {
            type.withSuperclass(superclass).withFlags(ClassFile.ACC_FINAL);
            type.withMethodBody(
                    INIT_NAME,
                    MTD_void,
                    0,
                    code -> code.aload(0)
                            .invokespecial(superclass, INIT_NAME, MTD_void)
                            .return_());
            methods.forEach((name, program) -> printMethod(type, self, name, program));
        });
    }

    private static void printMethod(ClassBuilder type, ClassDesc self, String name, LimbProgram program) {
        int steps = program.steps().size();
        int arrays = program.operands() + 1;
        Map<Value, Integer> lastUse = new HashMap<>();
        for (int i = 0; i < steps; i++) {
            for (Value input : program.steps().get(i).inputs()) {
                lastUse.put(input, i);
            }
        }
        program.result().forEach(limb -> lastUse.put(limb, steps));
        Map<Value, Integer> scratchIndex = new HashMap<>();
        if (steps <= STEPS_PER_METHOD) {
            type.withMethodBody(
                    name,
                    signature(arrays),
                    ClassFile.ACC_PUBLIC,
                    code -> new BytecodePrinter(code, program, lastUse, scratchIndex).printPart(0, steps));
            return;
        }
        int parts = Math.ceilDiv(steps, STEPS_PER_METHOD);
        for (int part = 0; part < parts; part++) {
            int from = part * STEPS_PER_METHOD;
            int to = Math.min(steps, from + STEPS_PER_METHOD);
            type.withMethodBody(
                    name + part,
                    signature(arrays + 1),
                    ClassFile.ACC_PRIVATE,
                    code -> new BytecodePrinter(code, program, lastUse, scratchIndex).printPart(from, to));
        }
        type.withMethodBody(name, signature(arrays), ClassFile.ACC_PUBLIC, code -> {
            code.loadConstant(scratchIndex.size())
                    .newarray(TypeKind.LONG)
                    .astore(code.allocateLocal(TypeKind.REFERENCE));
            for (int part = 0; part < parts; part++) {
                IntStream.rangeClosed(0, arrays + 1).forEach(code::aload);
                code.invokevirtual(self, name + part, signature(arrays + 1));
            }
            code.return_();
        });
    }

    private static MethodTypeDesc signature(int arrays) {
        return MethodTypeDesc.of(CD_void, Collections.nCopies(arrays, WORDS));
    }

    private void printPart(int from, int to) {
        boolean last = to == program.steps().size();
        for (int i = from; i < to; i++) {
            Step step = program.steps().get(i);
            step.inputs().forEach(this::load);
            printOperation(step.op());
            if (step.op() == Step.Op.ASSERT_AT_LEAST) {
                load(step.input(0));
            }
            for (Value input : step.inputs()) {
                if (lastUse.getOrDefault(input, 0) == i && slots.containsKey(input)) {
                    freeSlots.push(slots.remove(input));
                }
            }
            Value output = step.outputs().getFirst();
            keep(output);
            if (!last && lastUse.getOrDefault(output, 0) >= to) {
                int index = scratchIndex.size();
                scratchIndex.put(output, index);
                store(scratchSlot(), index, output);
            }
        }
        // Written last, as the result may be an operand.
        for (int limb = 0; last && limb < program.limbs(); limb++) {
            store(code.parameterSlot(0), limb, program.result().get(limb));
        }
        code.return_();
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
            case SHIFT_LEFT -> code.l2i().lshl();
            case SHIFT_RIGHT -> code.l2i().lushr();
            case SHIFT_RIGHT_SIGNED -> code.l2i().lshr();
            case ASSERT_AT_LEAST ->
                code.lcmp()
                        .ifThen(
                                Opcode.IFLT,
                                overflow -> overflow.new_(FAILURE)
                                        .dup()
                                        .invokespecial(FAILURE, INIT_NAME, MTD_void)
                                        .athrow());
            case MULTIPLY_ADD, SELECT, MINIMUM -> throw new IllegalArgumentException(op + " belongs to carry chains");
        }
    }

    private void load(Value value) {
        Integer slot = slots.get(value);
        if (slot != null) {
            code.lload(slot);
            return;
        }
        switch (value) {
            case Value.Constant constant -> code.loadConstant(constant.bits());
            case Value.Input input -> fetch(code.parameterSlot(1 + input.operand()), input.limb(), value);
            case Value.Temporary _ -> fetch(scratchSlot(), Objects.requireNonNull(scratchIndex.get(value)), value);
        }
    }

    private void fetch(int arraySlot, int index, Value value) {
        code.aload(arraySlot).loadConstant(index).laload().dup2();
        keep(value);
    }

    private void keep(Value value) {
        int slot = freeSlots.isEmpty() ? code.allocateLocal(TypeKind.LONG) : freeSlots.pop();
        slots.put(value, slot);
        code.lstore(slot);
    }

    private void store(int arraySlot, int index, Value value) {
        code.aload(arraySlot).loadConstant(index);
        load(value);
        code.lastore();
    }

    private int scratchSlot() {
        return code.parameterSlot(program.operands() + 1);
    }
}
