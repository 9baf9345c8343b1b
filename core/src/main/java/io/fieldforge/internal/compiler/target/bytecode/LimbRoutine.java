package io.fieldforge.internal.compiler.target.bytecode;

import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import io.fieldforge.internal.compiler.ir.limb.LimbProgram;
import io.fieldforge.internal.compiler.ir.limb.Value;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.MethodTypeDesc;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * One limb program as a generated class, which has the method for its number of operands. Each number is an array and the index of its
 * first word, and the result comes first. The result may be one of the operands.
 */
public abstract class LimbRoutine {
    /** HotSpot compiles no method over 8,000 bytes. A longer program is cut into parts that pass values on through an array. */
    static final int STEPS_PER_METHOD = 640;

    LimbRoutine() {}

    public static LimbRoutine of(LimbProgram program) {
        return HiddenClasses.instantiate(LimbRoutine.class, classFile(program));
    }

    public void run(long[] result, int at, long[] a, int aAt) {
        throw new UnsupportedOperationException();
    }

    public void run(long[] result, int at, long[] a, int aAt, long[] b, int bAt) {
        throw new UnsupportedOperationException();
    }

    public void run(long[] result, int at, long[] a, int aAt, long[] b, int bAt, long[] c, int cAt, long[] d, int dAt) {
        throw new UnsupportedOperationException();
    }

    static MethodTypeDesc signature(int operands) {
        return MethodTypeDesc.of(
                CD_void,
                Collections.nCopies(operands + 1, List.of(CD_long.arrayType(), CD_int)).stream()
                        .flatMap(List::stream)
                        .toList());
    }

    static byte[] classFile(LimbProgram program) {
        int steps = program.steps().size();
        MethodTypeDesc whole = signature(program.operands());
        Map<Value, Integer> lastUse = StepPrinter.lastUses(program);
        Map<Value, Integer> passed = new HashMap<>();
        return HiddenClasses.subclass(LimbRoutine.class, type -> {
            if (steps <= STEPS_PER_METHOD) {
                type.withMethodBody(
                        "run", whole, ClassFile.ACC_PUBLIC, code -> printPart(code, program, lastUse, passed, 0));
                return;
            }
            MethodTypeDesc part = whole.insertParameterTypes(whole.parameterCount(), CD_long.arrayType());
            int parts = Math.ceilDiv(steps, STEPS_PER_METHOD);
            for (int i = 0; i < parts; i++) {
                int from = i * STEPS_PER_METHOD;
                type.withMethodBody(
                        "part" + i,
                        part,
                        ClassFile.ACC_PRIVATE,
                        code -> printPart(code, program, lastUse, passed, from));
            }
            type.withMethodBody("run", whole, ClassFile.ACC_PUBLIC, code -> {
                code.loadConstant(passed.size()).newarray(TypeKind.LONG).astore(code.allocateLocal(TypeKind.REFERENCE));
                for (int i = 0; i < parts; i++) {
                    code.aload(0);
                    IntStream.range(0, part.parameterCount())
                            .forEach(k -> code.loadLocal(TypeKind.from(part.parameterType(k)), k + 1));
                    code.invokevirtual(HiddenClasses.subclassOf(LimbRoutine.class), "part" + i, part);
                }
                code.return_();
            });
        });
    }

    /** {@code passed} has the index in the last parameter of each value that outlives its part. */
    private static void printPart(
            CodeBuilder code, LimbProgram program, Map<Value, Integer> lastUse, Map<Value, Integer> passed, int from) {
        int to = Math.min(program.steps().size(), from + STEPS_PER_METHOD);
        boolean last = to == program.steps().size();
        Consumer<Value> locate = value -> {
            if (value instanceof Value.Input(int operand, int limb)) {
                StepPrinter.address(
                        code, code.parameterSlot(2 * operand + 2), code.parameterSlot(2 * operand + 3), limb);
            } else {
                code.aload(code.parameterSlot(2 * program.operands() + 2))
                        .loadConstant(passed.computeIfAbsent(value, _ -> passed.size())
                                .intValue());
            }
        };
        StepPrinter printer = new StepPrinter(code, program, lastUse, locate);
        for (int i = from; i < to; i++) {
            printer.print(i);
            Value output = program.steps().get(i).outputs().getFirst();
            if (!last && lastUse.getOrDefault(output, 0) >= to) {
                locate.accept(output);
                printer.load(output);
                code.lastore();
            }
        }
        if (last) {
            printer.storeResult(word -> StepPrinter.address(code, code.parameterSlot(0), code.parameterSlot(1), word));
        }
        code.return_();
    }
}
