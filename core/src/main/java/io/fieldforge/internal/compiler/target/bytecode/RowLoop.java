package io.fieldforge.internal.compiler.target.bytecode;

import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;

import io.fieldforge.internal.compiler.ir.routine.Rows;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.List;

/**
 * Prints the loop over rows. HotSpot drops range checks, unrolls and uses vector instructions only where it can see how operands move,
 * so a loop can be printed for what is known of them.
 */
final class RowLoop {
    private static final ClassDesc ROWS = HiddenClasses.descriptor(Rows.class);

    private final CodeBuilder code;
    private final List<Cursor> cursors = new ArrayList<>();

    /** How an operand moves from row to row. */
    enum Motion {
        /** By any step. */
        ANY,
        /** By one word. */
        UNIT,
        /** By one word, from the same index as operand 0. */
        ALONGSIDE,
        /** Not at all, and nothing writes to its array. */
        FIXED
    }

    /** The variables of one operand: its array, where its first row starts, its step, and where the current row starts. */
    private record Cursor(Motion motion, int array, int first, int step, int current) {}

    /** Takes the operands apart. They are the parameters after the count. */
    RowLoop(CodeBuilder code, List<Motion> motions) {
        this.code = code;
        for (Motion motion : motions) {
            int rows = code.parameterSlot(1 + cursors.size());
            Cursor cursor = new Cursor(
                    motion,
                    code.allocateLocal(TypeKind.REFERENCE),
                    code.allocateLocal(TypeKind.INT),
                    code.allocateLocal(TypeKind.INT),
                    code.allocateLocal(TypeKind.INT));
            code.aload(rows)
                    .invokevirtual(ROWS, "words", MethodTypeDesc.of(CD_long.arrayType()))
                    .astore(cursor.array);
            code.aload(rows)
                    .invokevirtual(ROWS, "at", MethodTypeDesc.of(CD_int))
                    .dup()
                    .istore(cursor.first)
                    .istore(cursor.current);
            code.aload(rows)
                    .invokevirtual(ROWS, "step", MethodTypeDesc.of(CD_int))
                    .istore(cursor.step);
            cursors.add(cursor);
        }
    }

    /** Pushes the array and the index of a word of an operand's current row. */
    void locate(int operand, int word) {
        StepPrinter.address(code, cursors.get(operand).array, cursors.get(operand).current, word);
    }

    /** Prints the loop around {@code body}. */
    void print(Runnable body) {
        // The counter is operand 0's own index where it can be, which keeps the body short.
        Cursor leader = cursors.getFirst();
        int counter = code.allocateLocal(TypeKind.INT);
        int limit = code.allocateLocal(TypeKind.INT);
        code.iload(leader.first)
                .dup()
                .istore(counter)
                .iload(code.parameterSlot(0))
                .iadd()
                .istore(limit);
        Label start = code.newBoundLabel();
        Label end = code.newLabel();
        code.iload(counter).iload(limit).if_icmpge(end);
        for (Cursor cursor : cursors) {
            if (cursor.motion == Motion.ALONGSIDE) {
                code.iload(counter).istore(cursor.current);
            } else if (cursor.motion == Motion.UNIT) {
                code.iload(cursor.first)
                        .iload(leader.first)
                        .isub()
                        .iload(counter)
                        .iadd()
                        .istore(cursor.current);
            }
        }
        body.run();
        cursors.stream()
                .filter(cursor -> cursor.motion == Motion.ANY)
                .forEach(cursor ->
                        code.iload(cursor.current).iload(cursor.step).iadd().istore(cursor.current));
        code.iinc(counter, 1).goto_(start).labelBinding(end);
    }
}
