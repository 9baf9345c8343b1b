package io.fieldforge.witness.lifting;

import static io.fieldforge.witness.lifting.Procedure.CALL;
import static io.fieldforge.witness.lifting.Procedure.COPY;
import static io.fieldforge.witness.lifting.Procedure.EXIT;
import static io.fieldforge.witness.lifting.Procedure.FAIL;
import static io.fieldforge.witness.lifting.Procedure.FIELD;
import static io.fieldforge.witness.lifting.Procedure.FROM_INT;
import static io.fieldforge.witness.lifting.Procedure.GROW;
import static io.fieldforge.witness.lifting.Procedure.IF;
import static io.fieldforge.witness.lifting.Procedure.INTEGER;
import static io.fieldforge.witness.lifting.Procedure.IS_ZERO;
import static io.fieldforge.witness.lifting.Procedure.JOIN;
import static io.fieldforge.witness.lifting.Procedure.LOAD;
import static io.fieldforge.witness.lifting.Procedure.LOG_TEXT;
import static io.fieldforge.witness.lifting.Procedure.LOG_VALUE;
import static io.fieldforge.witness.lifting.Procedure.REPEAT;
import static io.fieldforge.witness.lifting.Procedure.RETURN;
import static io.fieldforge.witness.lifting.Procedure.STORE;
import static io.fieldforge.witness.lifting.Procedure.TEST;

import com.dylibso.chicory.wasm.WasmModule;
import com.dylibso.chicory.wasm.types.FunctionBody;
import com.dylibso.chicory.wasm.types.FunctionType;
import com.dylibso.chicory.wasm.types.Instruction;
import com.dylibso.chicory.wasm.types.OpCode;
import com.dylibso.chicory.wasm.types.ValType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Translates one function into a procedure. A function that is not written as circom writes them becomes one that fails.
 */
final class Lifter {

    private final WasmModule module;
    private final int imports;
    private final FunctionType type;
    private final List<ValType> localTypes = new ArrayList<>();
    private final Ints code = new Ints();
    private final Ints scalars = new Ints();
    private final OperandStack stack;
    private final Deque<Block> blocks = new ArrayDeque<>();

    /** Where each instruction starts, since the last place that a jump can reach. */
    private final Ints straight = new Ints();

    private @Nullable Operand normalised;

    /** {@code jumps} are the fields that wait for the block's end. */
    private record Block(OpCode kind, int start, Ints jumps) {}

    private Lifter(WasmModule module, int function) {
        this.module = module;
        imports = module.importSection().importCount();
        type = typeOf(function);
        localTypes.add(ValType.I32);
        localTypes.addAll(type.params());
        localTypes.addAll(
                module.codeSection().getFunctionBody(function - imports).localTypes());
        stack = new OperandStack(localTypes.size(), this::emit);
    }

    static Procedure lift(WasmModule module, int function) {
        int own = function - module.importSection().importCount();
        if (own < FieldLibrary.FUNCTIONS) {
            return Procedure.FAILING;
        }
        try {
            return new Lifter(module, function).lift(module.codeSection().getFunctionBody(own));
        } catch (NotSpecialised _) {
            return Procedure.FAILING;
        }
    }

    private Procedure lift(FunctionBody body) {
        for (Instruction instruction : body.instructions()) {
            stack.reuseTemporaries();
            translate(instruction);
        }
        boolean readsStackPointer = code.get(0) == LOAD && code.get(3) == 0 && code.get(4) == 0;
        return new Procedure(
                code.toArray(),
                stack.locals(),
                scalars.toArray(),
                readsStackPointer && type.params().size() == 2);
    }

    private void translate(Instruction instruction) {
        int first = instruction.operandCount() > 0 ? (int) instruction.operand(0) : 0;
        switch (instruction.opcode()) {
            case I32_CONST -> stack.push(Operand.of(first));
            case I64_CONST -> {
                require(instruction.operand(0) == first && first >= 0);
                stack.push(Operand.of(first));
            }
            case LOCAL_GET -> stack.push(new Operand(first + 1, 1, 0));
            case LOCAL_SET -> set(first + 1);
            case LOCAL_TEE -> {
                set(first + 1);
                stack.push(new Operand(first + 1, 1, 0));
            }
            case DROP -> stack.pop();
            case I32_ADD -> stack.add(1);
            case I32_SUB -> stack.add(-1);
            case I32_MUL -> multiply();
            case I32_EQZ -> {
                Operand value = stack.popPlain();
                operand(stack.produce(IS_ZERO), value);
            }
            case I32_WRAP_I64, I64_EXTEND_I32_U, I64_EQZ ->
                integer(instruction.opcode(), Operand.ZERO, stack.popPlain());
            case I32_EQ, I32_NE, I32_LT_U, I32_GT_U, I32_GE_U, I32_AND, I32_SHL, I32_SHR_U, I64_EQ, I64_OR, I64_SHL ->
                integer(instruction.opcode(), stack.popPlain(), stack.popPlain());
            case I32_LOAD8_U -> load(1, instruction);
            case I32_LOAD -> load(Integer.BYTES, instruction);
            case I64_LOAD -> load(Long.BYTES, instruction);
            case I32_STORE8 -> store(1, instruction);
            case I32_STORE -> store(Integer.BYTES, instruction);
            case MEMORY_SIZE -> operand(stack.produce(GROW), Operand.ZERO);
            case MEMORY_GROW -> {
                Operand pages = stack.popPlain();
                operand(stack.produce(GROW), pages);
            }
            case CALL -> call(first);
            case CALL_INDIRECT -> {
                require(instruction.operand(1) == 0);
                call(1, stack.popPlain(), module.typeSection().getType(first));
            }
            default -> control(instruction.opcode(), first);
        }
    }

    private void control(OpCode opcode, int first) {
        switch (opcode) {
            case BLOCK, LOOP -> open(opcode, first, new Ints());
            case IF -> {
                Operand condition = stack.popPlain();
                operand(emit(IF), condition).add(0).add(0).add(0);
                open(opcode, first, new Ints().add(code.size() - 1));
            }
            case ELSE -> {
                Block block = blocks.pop();
                code.set(block.start - 3, code.size());
                emit(JOIN).add(0);
                code.set(block.start - 2, code.size());
                blocks.push(new Block(opcode, block.start, block.jumps.add(code.size() - 1)));
            }
            case BR_IF -> {
                Operand condition = stack.popPlain();
                require(first == 1 && isInLoop());
                operand(emit(EXIT), condition).add(0);
                Block around = blocks.stream().skip(1).findFirst().orElseThrow(Lifter::unusual);
                require(around.kind == OpCode.BLOCK);
                around.jumps.add(code.size() - 1);
            }
            case BR -> {
                require(first == 0 && isInLoop());
                emit(REPEAT).add(blocks.element().start);
            }
            case RETURN -> leave();
            case END -> close();
            default -> throw unusual();
        }
        require(stack.isEmpty());
        straight.truncate(0);
        normalised = null;
    }

    private void open(OpCode kind, int blockType, Ints jumps) {
        // This type has no parameter and no result.
        require(blockType == 0x40);
        blocks.push(new Block(kind, code.size(), jumps));
    }

    private void close() {
        Block block = blocks.poll();
        if (block == null) {
            leave();
            return;
        }
        for (int i = 0; i < block.jumps.size(); i++) {
            code.set(block.jumps.get(i), code.size());
        }
        if (block.kind == OpCode.IF) {
            code.set(block.start - 3, code.size());
            code.set(block.start - 2, code.size());
        }
        if (block.kind == OpCode.IF || block.kind == OpCode.ELSE) {
            emit(JOIN).add(code.size() + 1);
        }
    }

    /** The stack lacks a result only where this cannot be reached. */
    private void leave() {
        Operand result = type.returns().isEmpty() || stack.isEmpty() ? Operand.ZERO : stack.popPlain();
        operand(emit(RETURN), result);
        stack.clear();
    }

    private boolean isInLoop() {
        return !blocks.isEmpty() && blocks.element().kind == OpCode.LOOP;
    }

    private void call(int function) {
        if (function < imports) {
            callHost(module.importSection().getImport(function).name());
        } else if (function < imports + FieldLibrary.FUNCTIONS) {
            callLibrary(
                    FieldFunction.at(function - imports).orElseThrow(Lifter::unusual),
                    stack.pop(typeOf(function).params().size()));
        } else {
            call(0, Operand.of(function), typeOf(function));
        }
    }

    private void call(int inTable, Operand function, FunctionType callee) {
        List<Operand> arguments = stack.pop(callee.params().size());
        require(callee.returns().size() <= 1);
        operand(stack.produce(CALL).add(inTable), function).add(arguments.size());
        arguments.forEach(argument -> operand(code, argument));
        if (callee.returns().isEmpty()) {
            stack.pop();
        }
    }

    private void callHost(String name) {
        switch (name) {
            case "writeBufferMessage" -> emit(LOG_TEXT);
            case "showSharedRWMemory" -> emit(LOG_VALUE);
            case "exceptionHandler", "printErrorMessage" -> {
                // The module will run again to report this, so the steps that build the message can go.
                code.truncate(straight.size() > 0 ? straight.get(0) : code.size());
                straight.truncate(0);
                stack.clear();
                emit(FAIL);
            }
            default -> throw unusual();
        }
    }

    private void callLibrary(FieldFunction function, List<Operand> arguments) {
        Operand first = arguments.getFirst();
        Operand last = arguments.getLast();
        switch (function) {
            case COPY -> operand(operand(emit(COPY), first), last);
            // A cell holds a value here, whichever of its forms the library would keep.
            case NORMALISE -> normalised = first;
            case COPY_WORDS -> {
                require(first.plus(-Long.BYTES).equals(normalised));
                operand(operand(emit(COPY), last.plus(-Long.BYTES)), first.plus(-Long.BYTES));
            }
            case ZERO_WORDS -> fromInt(first.plus(-Long.BYTES));
            case IS_TRUE, TO_INT, ARE_EQUAL -> {
                operand(operand(stack.produce(TEST).add(function.ordinal()), first), last);
                noteScalar(first);
            }
            default -> {
                operand(operand(operand(emit(FIELD).add(function.ordinal()), first), arguments.get(1)), last);
                noteScalar(first);
                // Until a loop has its exit, these are the operands of its test.
                if (isInLoop() && straight.get(0) == blocks.element().start) {
                    arguments.forEach(this::noteScalar);
                }
            }
        }
    }

    /** circom makes a short element by storing its integer, then zero for its flags, and then clearing its long integer. */
    private void fromInt(Operand cell) {
        require(straight.size() >= 2);
        int start = straight.get(straight.size() - 2);
        require(code.size() - start == 12);
        Operand value = new Operand(code.get(start + 4), 1, code.get(start + 5));
        Ints expected = operand(operand(new Ints().add(STORE).add(Integer.BYTES), cell), value);
        operand(operand(expected.add(STORE).add(Integer.BYTES), cell.plus(Integer.BYTES)), Operand.ZERO);
        require(IntStream.range(0, expected.size()).allMatch(i -> code.get(start + i) == expected.get(i)));
        code.truncate(start);
        straight.truncate(straight.size() - 2);
        operand(operand(emit(FROM_INT), cell), value);
    }

    private void set(int local) {
        require(localTypes.get(local).equals(ValType.I32));
        stack.popInto(local);
    }

    private Ints emit(int kind) {
        straight.add(code.size());
        return code.add(kind);
    }

    private static Ints operand(Ints target, Operand plain) {
        return target.add(plain.local()).add(plain.offset());
    }

    private void noteScalar(Operand cell) {
        if (cell.local() > 0 && cell.local() < localTypes.size()) {
            operand(scalars, cell);
        }
    }

    private void multiply() {
        Operand b = stack.pop();
        Operand a = stack.pop();
        if (a.local() == 0 || b.local() == 0) {
            stack.push(a.local() == 0 ? b.times(a.offset()) : a.times(b.offset()));
        } else {
            integer(OpCode.I32_MUL, stack.plain(b), stack.plain(a));
        }
    }

    private void integer(OpCode opcode, Operand b, Operand a) {
        operand(operand(stack.produce(INTEGER).add(opcode.ordinal()), a), b);
    }

    private void load(int bytes, Instruction instruction) {
        Operand address = stack.popPlain().plus((int) instruction.operand(1));
        operand(stack.produce(LOAD).add(bytes), address);
    }

    private void store(int bytes, Instruction instruction) {
        Operand value = stack.popPlain();
        Operand address = stack.popPlain().plus((int) instruction.operand(1));
        operand(operand(emit(STORE).add(bytes), address), value);
    }

    private FunctionType typeOf(int function) {
        return module.functionSection().getFunctionType(function - imports, module.typeSection());
    }

    private static void require(boolean usual) {
        if (!usual) {
            throw unusual();
        }
    }

    private static NotSpecialised unusual() {
        return new NotSpecialised("a function is not written as circom writes them");
    }
}
