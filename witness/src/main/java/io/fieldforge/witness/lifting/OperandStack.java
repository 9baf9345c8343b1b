package io.fieldforge.witness.lifting;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/**
 * WebAssembly's stack, as it stands while a function is lifted. Most of circom's instructions work out addresses. Those only change the
 * operands here, and so fold into the instructions that use the addresses.
 */
final class OperandStack {
    private final List<Operand> operands = new ArrayList<>();
    private final int declaredLocals;
    private final IntFunction<Ints> emit;
    private int temporaries;
    private int locals;

    /** {@code emit} starts an instruction of a kind, and returns the code for its fields to be added to. */
    OperandStack(int declaredLocals, IntFunction<Ints> emit) {
        this.declaredLocals = declaredLocals;
        this.emit = emit;
        locals = declaredLocals;
    }

    /** The number of locals, with the temporary ones. */
    int locals() {
        return locals;
    }

    boolean isEmpty() {
        return operands.isEmpty();
    }

    void clear() {
        operands.clear();
    }

    /** Once the stack is empty between two instructions, nothing needs a temporary local any more. */
    void reuseTemporaries() {
        temporaries = operands.isEmpty() ? 0 : temporaries;
    }

    void push(Operand operand) {
        operands.add(operand);
    }

    Operand pop() {
        if (operands.isEmpty()) {
            throw new NotSpecialised("a function has code that cannot be reached");
        }
        return operands.removeLast();
    }

    Operand popPlain() {
        return plain(pop());
    }

    /** The last ones, in order, and plain. */
    List<Operand> pop(int count) {
        Operand[] popped = new Operand[count];
        for (int i = count - 1; i >= 0; i--) {
            popped[i] = popPlain();
        }
        return List.of(popped);
    }

    void popInto(int local) {
        Operand value = pop();
        // What waits on the stack must keep the local's old value.
        operands.replaceAll(waiting -> waiting.local() == local ? computed(waiting, Operand.ZERO) : waiting);
        linear(local, value, Operand.ZERO);
    }

    /** Adds the last operand, times a sign, to the one before it. */
    void add(int sign) {
        Operand b = pop().times(sign);
        Operand a = pop();
        push(a.local() == 0 ? b.plus(a.offset()) : b.local() == 0 ? a.plus(b.offset()) : computed(a, b));
    }

    /** Starts an instruction whose result goes on the stack. */
    Ints produce(int kind) {
        int local = temporary();
        push(new Operand(local, 1, 0));
        return emit.apply(kind).add(local);
    }

    /** The same value with no scale, as instructions take it. */
    Operand plain(Operand value) {
        return value.scale() == 1 ? value : computed(value, Operand.ZERO);
    }

    private Operand computed(Operand a, Operand b) {
        int local = temporary();
        linear(local, a, b);
        return new Operand(local, 1, 0);
    }

    private void linear(int local, Operand a, Operand b) {
        emit.apply(Procedure.LINEAR)
                .add(local)
                .add(a.local())
                .add(a.scale())
                .add(b.local())
                .add(b.scale())
                .add(a.offset() + b.offset());
    }

    private int temporary() {
        int local = declaredLocals + temporaries++;
        locals = Math.max(locals, local + 1);
        return local;
    }
}
