package io.fieldforge.examples;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.Scope;
import io.fieldforge.hash.Matrix;
import io.fieldforge.stark.Air;
import io.fieldforge.stark.Machine;
import io.fieldforge.stark.MachineProof;
import io.fieldforge.stark.ProverKey;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a sieve of Eratosthenes on a small processor, and proves that it counts 168 primes under 1,000. The machine has four tables: the processor
 * with a row for each step, its program, its memory, and the range of a word.
 */
public final class RegisterMachine {
    private static final PrimeField FIELD = SmallFields.BABY_BEAR;
    private static final int WORDS = 1 << 16;
    private static final int CELLS = 1024;
    private static final int STEPS = 1 << 14;

    /** The first gets the input, and the second ends with the output. */
    private enum Register {
        LIMIT,
        COUNT,
        I,
        J,
        MARK
    }

    /** With x = a and y = b + constant: ADD sets d to x + y, LOAD sets d to cell x, STORE sets cell x to y, and BRANCH jumps if x < y. */
    private enum Operation {
        ADD,
        LOAD,
        STORE,
        BRANCH
    }

    /** A missing register reads as 0, and is not written. */
    private record Instruction(
            Operation operation,
            @Nullable Register d,
            @Nullable Register a,
            @Nullable Register b,
            int constant,
            int target) {
        /** The values of {@link #INSTRUCTION}. Choices are flags, of which at most one is set. */
        IntStream at(int pc) {
            return Stream.of(
                            IntStream.of(pc, constant, target),
                            flags(Operation.values(), operation),
                            flags(d),
                            flags(a),
                            flags(b))
                    .flatMapToInt(part -> part);
        }
    }

    private static final List<Instruction> PROGRAM = List.of(
            new Instruction(Operation.ADD, Register.I, null, null, 2, 0),
            new Instruction(Operation.LOAD, Register.MARK, Register.I, null, 0, 0), // 1: is i marked?
            new Instruction(Operation.BRANCH, null, null, Register.MARK, 0, 8),
            new Instruction(Operation.ADD, Register.COUNT, Register.COUNT, null, 1, 0),
            new Instruction(Operation.ADD, Register.J, Register.I, null, 0, 0),
            new Instruction(Operation.STORE, null, Register.J, null, 1, 0), // 5: mark its multiples
            new Instruction(Operation.ADD, Register.J, Register.J, Register.I, 0, 0),
            new Instruction(Operation.BRANCH, null, Register.J, Register.LIMIT, 0, 5),
            new Instruction(Operation.ADD, Register.I, Register.I, null, 1, 0), // 8: the next i
            new Instruction(Operation.BRANCH, null, Register.I, Register.LIMIT, 0, 1),
            new Instruction(Operation.BRANCH, null, null, null, 1, 10)); // 10: stay here

    private static final int END = PROGRAM.size() - 1;
    private static final String INSTRUCTION = "pc, constant, target, add, load, store, branch, " + each("d#", ", ")
            + ", " + each("a#", ", ") + ", " + each("b#", ", ");

    /** An access receives the cell's last value and time, and sends its new ones. Time only goes forward, so a load gets what was last stored. */
    private static final Air PROCESSOR = Air.builder(FIELD)
            .name("processor")
            .columns(names(INSTRUCTION + ", " + each("r#", ", ") + ", time, x, y, result, carry, old, then"))
            .publicValues("input", "output")
            .constraints("is_first * pc", "is_first * (time - 1)", "is_first * (r0 - input)")
            .constraints(Stream.of(names(each("is_first * r#", ", "))).skip(1).toArray(String[]::new))
            .constraints(
                    each("a# * r#", " + ") + " - x", each("b# * r#", " + ") + " + constant - y", "carry * (carry - 1)")
            .constraints("add * (x + y - 65536 * carry - result)", "branch * (x - y + 65536 * carry - result)")
            .constraints("load * (result - old)", "store * (result - y)")
            .constraints(names(each("is_transition * (r#[1] - r# - d# * (result - r#))", ", ")))
            .constraints(
                    "is_transition * (pc[1] - pc - 1 - branch * carry * (target - pc - 1))",
                    "is_transition * (time[1] - time - 1)")
            .constraints("is_last * (pc - " + END + ")", "is_last * (r1 - output)")
            .send("program", INSTRUCTION, "1")
            .send("word", "result", "1")
            .receive("memory", "x, old, then", "load + store")
            .send("memory", "x, result, time", "load + store")
            .send("word", "time - then - 1", "load + store")
            .build();

    private static final Air INSTRUCTIONS = Air.builder(FIELD)
            .name("program")
            .fixed(names(INSTRUCTION))
            .columns("uses")
            .receive("program", INSTRUCTION, "uses")
            .build();

    /** Each cell starts with 0 at time 0, and takes back what is left in the end. */
    private static final Air MEMORY = Air.builder(FIELD)
            .name("memory")
            .fixed("address")
            .columns("value", "time")
            .send("memory", "address, 0, 0", "1")
            .receive("memory", "address, value, time", "1")
            .build();

    private static final Air RANGE = Air.builder(FIELD)
            .name("range")
            .fixed("word")
            .columns("uses")
            .receive("word", "word", "uses")
            .build();

    private final int[] registers = new int[Register.values().length];
    private final int[] cells = new int[CELLS];
    private final int[] accessTimes = new int[CELLS];
    private int pc;

    private RegisterMachine(int input) {
        registers[0] = input;
    }

    public static void main(String[] arguments) {
        RegisterMachine run = new RegisterMachine(1000);
        int[] steps = IntStream.rangeClosed(1, STEPS).flatMap(run::step).toArray();
        int[] memory = IntStream.range(0, CELLS)
                .flatMap(cell -> IntStream.of(run.cells[cell], run.accessTimes[cell]))
                .toArray();
        int[] program = IntStream.range(0, 16)
                .flatMap(pc -> PROGRAM.get(Math.min(pc, END)).at(pc))
                .toArray();
        Map<String, List<FieldElement>> ends = Map.of("processor", List.of(FIELD.element(1000), FIELD.element(168)));

        Machine machine = Machine.of(List.of(PROCESSOR, INSTRUCTIONS, MEMORY, RANGE));
        try (Engine engine = Engine.open();
                Scope scope = engine.scope()) {
            Map<String, Matrix> fixed = Map.of(
                    "program", rows(scope, program, INSTRUCTIONS.fixedColumns()),
                    "memory", rows(scope, IntStream.range(0, CELLS).toArray(), MEMORY.fixedColumns()),
                    "range", rows(scope, IntStream.range(0, WORDS).toArray(), RANGE.fixedColumns()));
            Map<String, Matrix> traces = new HashMap<>(Map.of(
                    "processor",
                    rows(scope, steps, PROCESSOR.columns()),
                    "memory",
                    rows(scope, memory, MEMORY.columns())));

            ProverKey key = machine.setup(fixed);
            traces.put("program", key.withMultiplicities(scope, "program", "uses", traces, ends));
            traces.put("range", key.withMultiplicities(scope, "range", "uses", traces, ends));
            MachineProof proof = key.prove(scope, traces, ends);
            boolean valid = machine.verify(key.verifierKey(), proof, ends, Map.of("processor", (long) STEPS));
            System.out.println(valid);
        }
    }

    /** Runs one instruction, and returns its row of the processor's trace. */
    private IntStream step(int time) {
        Instruction instruction = PROGRAM.get(pc);
        IntStream start = IntStream.concat(instruction.at(pc), IntStream.of(registers.clone()));
        int x = read(instruction.a);
        int y = read(instruction.b) + instruction.constant;
        boolean isAccess = instruction.operation == Operation.LOAD || instruction.operation == Operation.STORE;
        int old = isAccess ? cells[x] : 0;
        int then = isAccess ? accessTimes[x] : 0;
        int exact = switch (instruction.operation) {
            case ADD -> x + y;
            case LOAD -> old;
            case STORE -> y;
            case BRANCH -> x - y;
        };
        int result = Math.floorMod(exact, WORDS);
        int carry = exact == result ? 0 : 1;
        if (isAccess) {
            cells[x] = result;
            accessTimes[x] = time;
        }
        if (instruction.d != null) {
            registers[instruction.d.ordinal()] = result;
        }
        pc = instruction.operation == Operation.BRANCH && carry == 1 ? instruction.target : pc + 1;
        return IntStream.concat(start, IntStream.of(time, x, y, result, carry, old, then));
    }

    private int read(@Nullable Register register) {
        return register == null ? 0 : registers[register.ordinal()];
    }

    private static IntStream flags(@Nullable Register chosen) {
        return flags(Register.values(), chosen);
    }

    private static IntStream flags(Object[] choices, @Nullable Object chosen) {
        return Stream.of(choices).mapToInt(choice -> choice.equals(chosen) ? 1 : 0);
    }

    /** A copy of the text for each register, with its number in place of #. */
    private static String each(String text, String separator) {
        return IntStream.range(0, Register.values().length)
                .mapToObj(i -> text.replace("#", "" + i))
                .collect(Collectors.joining(separator));
    }

    private static String[] names(String list) {
        return list.split(", ", -1);
    }

    private static Matrix rows(Scope scope, int[] values, List<String> columns) {
        return Matrix.ofRows(scope.vector(FIELD, values), columns.size());
    }
}
