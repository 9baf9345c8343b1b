package io.fieldforge.internal.compiler.target.bytecode;

import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;

import io.fieldforge.internal.compiler.ir.formula.Algebra;
import io.fieldforge.internal.compiler.ir.formula.Formula;
import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.formula.Node;
import io.fieldforge.internal.compiler.ir.limb.LimbProgram;
import io.fieldforge.internal.compiler.ir.limb.Radix;
import io.fieldforge.internal.compiler.ir.limb.Value;
import io.fieldforge.internal.compiler.ir.limb.WordProgram;
import io.fieldforge.internal.compiler.ir.routine.Routine;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.compiler.ir.routine.Schedule;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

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

    public BytecodePrinter(BigInteger modulus) {
        radix = Radix.packed(modulus, Long.SIZE);
    }

    public Routine print(Formula formula, Layout layout) {
        LimbProgram inlined = radix.limbs() == 1 ? inline(formula, layout) : null;
        if (inlined != null
                && inlined.steps().size() + inlined.limbs() + formula.inputs() <= LimbRoutine.STEPS_PER_METHOD) {
            return new SpecialisingRoutine(
                    layout,
                    motions -> load(code -> printInlined(
                            code,
                            inlined,
                            layout,
                            motions,
                            isLoneProduct(formula, layout) && canVectorise(motions)
                                    ? WordProgram.STEPS_BEFORE_REDUCTION
                                    : 0)));
        }
        Schedule schedule = Schedule.of(WordProgram.fusesProducts(radix.modulus()) ? formula.fused() : formula, layout);
        BytecodeRoutine routine = load(code -> printCalls(code, schedule, layout));
        schedule.instructions().stream()
                .map(Schedule.Instruction::op)
                .filter(Objects::nonNull)
                .forEach(op -> routine.operations[op.ordinal()] = routine(op));
        routine.constants = schedule.constantWords(radix);
        return routine;
    }

    /** One operation, with no loop around it. */
    public LimbRoutine routine(Node.Op op) {
        return operations.computeIfAbsent(op, _ -> LimbRoutine.of(operation(op)));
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

    /**
     * HotSpot vectorises only short loops, and a product of 32 bits is just too long. So the steps before {@code cut} can have a loop of
     * their own. The others must read nothing of them but the last, which waits in the place of the result.
     */
    private static void printInlined(
            CodeBuilder code, LimbProgram program, Layout layout, List<RowLoop.Motion> motions, int cut) {
        RowLoop loop = new RowLoop(code, motions);
        Map<Value, Integer> lastUse = StepPrinter.lastUses(program);
        List<Value> fixed = lastUse.keySet().stream()
                .filter(value ->
                        value instanceof Value.Input input && motions.get(input.operand()) == RowLoop.Motion.FIXED)
                .toList();
        // What all rows share is read once, and keeps its variable throughout.
        fixed.forEach(value -> lastUse.put(value, Integer.MAX_VALUE));
        IntConsumer locateResult = i -> loop.locate(
                layout.outputs().get(i).operand(), layout.outputs().get(i).offset());
        Consumer<Value> locate = value -> {
            if (value instanceof Value.Input(int operand, int word)) {
                loop.locate(operand, word);
            } else {
                locateResult.accept(0);
            }
        };
        StepPrinter first = new StepPrinter(code, program, lastUse, locate);
        fixed.forEach(first::fetch);
        int steps = program.steps().size();

        if (cut > 0) {
            loop.print(() -> {
                IntStream.range(0, cut).forEach(first::print);
                locateResult.accept(0);
                first.load(program.steps().get(cut - 1).outputs().getFirst());
                code.lastore();
            });
        }
        StepPrinter last = cut > 0 ? new StepPrinter(code, program, lastUse, locate) : first;
        loop.print(() -> {
            IntStream.range(cut, steps).forEach(last::print);
            last.storeResult(locateResult);
        });
        code.return_();
    }

    /**
     * HotSpot vectorises only short loops, and a product of 32 bits is just too long. So its last steps, which add p to a negative
     * difference, get a loop of their own where that can help.
     */
    private static boolean isLoneProduct(Formula formula, Layout layout) {
        return layout.equals(Layout.of(1, 1, 1))
                && formula.nodes().getLast() instanceof Node.Operation(Node.Op op, List<Integer> _)
                && op == Node.Op.MULTIPLY;
    }

    private boolean canVectorise(List<RowLoop.Motion> motions) {
        return radix.limbBits() == Integer.SIZE
                && motions.getFirst() == RowLoop.Motion.ALONGSIDE
                && Set.of(RowLoop.Motion.ALONGSIDE, RowLoop.Motion.FIXED).containsAll(motions);
    }

    private void printCalls(CodeBuilder code, Schedule schedule, Layout layout) {
        int words = radix.limbs();
        int scratch = code.allocateLocal(TypeKind.REFERENCE);
        if (schedule.scratchSlots() > 0) {
            code.loadConstant(schedule.scratchSlots() * words)
                    .newarray(TypeKind.LONG)
                    .astore(scratch);
        }
        RowLoop loop = new RowLoop(code, Collections.nCopies(layout.operands(), RowLoop.Motion.ANY));
        loop.print(() -> {
            Consumer<Layout.Place> locate = place -> {
                switch (place.operand()) {
                    case Schedule.SCRATCH -> code.aload(scratch).loadConstant(place.offset() * words);
                    case Schedule.CONSTANTS ->
                        code.aload(0).getfield(PARENT, "constants", WORDS).loadConstant(place.offset() * words);
                    default -> loop.locate(place.operand(), place.offset() * words);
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
        code.return_();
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
