package io.fieldforge.jvm;

import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import io.fieldforge.formula.Algebra;
import io.fieldforge.formula.Formula;
import io.fieldforge.formula.Layout;
import io.fieldforge.formula.Node;
import io.fieldforge.limb.LimbProgram;
import io.fieldforge.limb.Radix;
import io.fieldforge.limb.Value;
import io.fieldforge.limb.WordProgram;
import io.fieldforge.routine.Routine;
import io.fieldforge.routine.Rows;
import io.fieldforge.routine.Schedule;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Prints formulas of one prime field as loops over rows. In a field of one word, the limb programs are part of the loop, and values
 * stay in registers. In a wider one, the loop calls a method for each operation. Thread-safe.
 */
public final class BytecodePrinter {
    private static final ClassDesc ROWS = HiddenClasses.descriptor(Rows.class);
    private static final ClassDesc PARENT = HiddenClasses.descriptor(BytecodeRoutine.class);
    private static final ClassDesc OPERATION = HiddenClasses.descriptor(LimbRoutine.class);
    private static final ClassDesc WORDS = CD_long.arrayType();
    private static final MethodTypeDesc RUN = MethodTypeDesc.of(CD_void, CD_int, ROWS, ROWS, ROWS, ROWS);
    private static final MethodTypeDesc ARRAY_COPY =
            MethodTypeDesc.of(CD_void, ConstantDescs.CD_Object, CD_int, ConstantDescs.CD_Object, CD_int, CD_int);

    private final Radix radix;
    private final Map<Node.Op, LimbRoutine> operations = new ConcurrentHashMap<>();

    /** The variables of one operand: its array, where its current row starts, and its step. */
    private record Cursor(int array, int at, int step) {}

    public BytecodePrinter(BigInteger modulus) {
        radix = Radix.packed(modulus, Long.SIZE);
    }

    public Routine print(Formula formula, Layout layout) {
        LimbProgram inlined = radix.limbs() == 1 ? inline(formula, layout) : null;
        if (inlined != null
                && inlined.steps().size() + inlined.limbs() + formula.inputs() <= LimbRoutine.STEPS_PER_METHOD) {
            return load(code -> loop(code, layout, cursors -> printInlined(code, inlined, layout, cursors)));
        }
        Schedule schedule = Schedule.of(WordProgram.fusesProducts(radix.modulus()) ? formula.fused() : formula, layout);
        BytecodeRoutine routine = load(code -> printCalls(code, schedule, layout));
        schedule.instructions().stream()
                .map(Schedule.Instruction::op)
                .filter(Objects::nonNull)
                .forEach(op -> routine.operations[op.ordinal()] =
                        operations.computeIfAbsent(op, _ -> LimbRoutine.of(operation(op))));
        routine.constants = schedule.constants().stream()
                .flatMapToLong(value -> LongStream.of(radix.split(radix.toMontgomery(value))))
                .toArray();
        return routine;
    }

    /** One operation, whose operands are those of the program. */
    LimbProgram operation(Node.Op op) {
        WordProgram program = new WordProgram(radix.modulus());
        int operands = switch (op) {
            case NEGATE, SQUARE -> 1;
            case ADD, SUBTRACT, MULTIPLY -> 2;
            case SUM_OF_PRODUCTS -> 4;
        };
        return program.build(new OnWords(program)
                .apply(
                        op,
                        IntStream.range(0, operands)
                                .mapToObj(operand -> program.input(operand, 0))
                                .toList()));
    }

    private LimbProgram inline(Formula formula, Layout layout) {
        WordProgram program = new WordProgram(radix.modulus());
        return program.build(formula
                .evaluate(
                        new OnWords(program),
                        index -> program.input(
                                layout.inputs().get(index).operand(),
                                layout.inputs().get(index).offset()))
                .stream()
                .map(List::getFirst)
                .toList());
    }

    private static void printInlined(CodeBuilder code, LimbProgram program, Layout layout, List<Cursor> cursors) {
        BiConsumer<Integer, Integer> locate =
                (operand, word) -> StepPrinter.address(code, cursors.get(operand).array, cursors.get(operand).at, word);
        StepPrinter printer = new StepPrinter(
                code,
                program,
                StepPrinter.lastUses(program),
                value -> locate.accept(((Value.Input) value).operand(), ((Value.Input) value).limb()));
        IntStream.range(0, program.steps().size()).forEach(printer::print);
        printer.storeResult(i -> locate.accept(
                layout.outputs().get(i).operand(), layout.outputs().get(i).offset()));
    }

    private void printCalls(CodeBuilder code, Schedule schedule, Layout layout) {
        int words = radix.limbs();
        int scratch = code.allocateLocal(TypeKind.REFERENCE);
        if (schedule.scratchSlots() > 0) {
            code.loadConstant(schedule.scratchSlots() * words)
                    .newarray(TypeKind.LONG)
                    .astore(scratch);
        }
        loop(code, layout, cursors -> {
            Consumer<Layout.Place> locate = place -> {
                switch (place.operand()) {
                    case Schedule.SCRATCH -> code.aload(scratch).loadConstant(place.offset() * words);
                    case Schedule.CONSTANTS ->
                        code.aload(0).getfield(PARENT, "constants", WORDS).loadConstant(place.offset() * words);
                    default ->
                        StepPrinter.address(
                                code,
                                cursors.get(place.operand()).array,
                                cursors.get(place.operand()).at,
                                place.offset() * words);
                }
            };
            for (Schedule.Instruction instruction : schedule.instructions()) {
                Node.Op op = instruction.op();
                if (op == null) {
                    locate.accept(instruction.sources().getFirst());
                    locate.accept(instruction.target());
                    code.loadConstant(words)
                            .invokestatic(HiddenClasses.descriptor(System.class), "arraycopy", ARRAY_COPY);
                } else {
                    code.aload(0)
                            .getfield(PARENT, "operations", OPERATION.arrayType())
                            .loadConstant(op.ordinal())
                            .aaload();
                    locate.accept(instruction.target());
                    instruction.sources().forEach(locate);
                    code.invokevirtual(
                            OPERATION,
                            "run",
                            LimbRoutine.signature(instruction.sources().size()));
                }
            }
        });
    }

    private static void loop(CodeBuilder code, Layout layout, Consumer<List<Cursor>> row) {
        List<Cursor> cursors = new ArrayList<>();
        for (int operand = 0; operand < layout.operands(); operand++) {
            Cursor cursor = new Cursor(
                    code.allocateLocal(TypeKind.REFERENCE),
                    code.allocateLocal(TypeKind.INT),
                    code.allocateLocal(TypeKind.INT));
            int rows = code.parameterSlot(1 + operand);
            code.aload(rows)
                    .invokevirtual(ROWS, "words", MethodTypeDesc.of(WORDS))
                    .astore(cursor.array);
            code.aload(rows)
                    .invokevirtual(ROWS, "at", MethodTypeDesc.of(CD_int))
                    .istore(cursor.at);
            code.aload(rows)
                    .invokevirtual(ROWS, "step", MethodTypeDesc.of(CD_int))
                    .istore(cursor.step);
            cursors.add(cursor);
        }
        int count = code.parameterSlot(0);
        Label start = code.newBoundLabel();
        Label end = code.newLabel();
        code.iload(count).ifle(end);
        row.accept(cursors);
        cursors.forEach(
                cursor -> code.iload(cursor.at).iload(cursor.step).iadd().istore(cursor.at));
        code.iinc(count, -1).goto_(start).labelBinding(end).return_();
    }

    private static BytecodeRoutine load(Consumer<CodeBuilder> run) {
        return HiddenClasses.instantiate(
                BytecodeRoutine.class,
                HiddenClasses.subclass(
                        BytecodeRoutine.class, type -> type.withMethodBody("run", RUN, ClassFile.ACC_PUBLIC, run)));
    }

    /** A formula's operations, as steps of a limb program. */
    private record OnWords(WordProgram program) implements Algebra<List<Value>> {
        @Override
        public List<Value> constant(BigInteger value) {
            return program.constant(value);
        }

        @Override
        public List<Value> add(List<Value> a, List<Value> b) {
            return program.add(a, b);
        }

        @Override
        public List<Value> subtract(List<Value> a, List<Value> b) {
            return program.subtract(a, b);
        }

        @Override
        public List<Value> multiply(List<Value> a, List<Value> b) {
            return program.multiply(a, b);
        }

        @Override
        public List<Value> square(List<Value> a) {
            return program.square(a);
        }

        @Override
        public List<Value> sumOfProducts(List<List<Value>> factors) {
            return program.sumOfProducts(factors);
        }
    }
}
