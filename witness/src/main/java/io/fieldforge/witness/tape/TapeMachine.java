package io.fieldforge.witness.tape;

import static io.fieldforge.witness.graph.Small.WIDE;

import io.fieldforge.witness.evaluation.RegionRunner;
import io.fieldforge.witness.graph.Op;
import io.fieldforge.witness.graph.Small;
import io.fieldforge.witness.lifting.NotSpecialised;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs a tape. It serves any number of threads, since each computation has registers of its own. */
public final class TapeMachine {
    /** Short runs let the JIT replace the loop soon, and let a computation be cancelled. */
    private static final int INTS_PER_RUN = 1 << 12;

    /** Logs wait until the end, since the module must say them instead if it takes over. It also takes over from more than this. */
    private static final int MAX_LOG_ITEMS = 1 << 20;

    private final Tape tape;
    private final Registers initial;

    public TapeMachine(Tape tape) {
        this.tape = tape;
        initial = new Registers(tape);
    }

    /**
     * Writes the wires over the zeros from {@code start} on, and returns the items that the circuit logs.
     *
     * @throws NotSpecialised if a guard fails, as it does for an input that fails an assertion
     */
    public List<String> run(List<BigInteger> inputs, byte[] file, int start, RegionRunner regions) {
        Computation computation = new Computation(inputs, file, start, regions);
        for (int at = 0; at < tape.code().length; ) {
            regions.watch().checkpoint();
            at = computation.run(at, Math.min(tape.code().length, at + INTS_PER_RUN));
        }
        return computation.logged;
    }

    private final class Computation {
        private final Registers registers = new Registers(initial, tape.registers());
        private final int valueBytes = tape.valueBytes();
        private final List<String> logged = new ArrayList<>();
        private final List<BigInteger> inputs;
        private final byte[] file;
        private final int start;
        private final RegionRunner regions;

        /** The outputs of the last region, or none if it did not run. */
        private List<@Nullable BigInteger> results = List.of();

        Computation(List<BigInteger> inputs, byte[] file, int start, RegionRunner regions) {
            this.inputs = inputs;
            this.file = file;
            this.start = start;
            this.regions = regions;
        }

        /** Returns where the first step that is not done starts. */
        int run(int from, int to) {
            int[] code = tape.code();
            long[] numbers = registers.numbers;
            int at = from;
            for (; at < to; at += 3) {
                Op op = Op.of(code[at] & 0xff);
                int result = code[at] >>> Byte.SIZE;
                int a = code[at + 1];
                int b = code[at + 2];
                switch (op) {
                    case ADD -> {
                        if ((numbers[result] = Small.add(numbers[a], numbers[b])) == WIDE) {
                            registers.add(result, a, b);
                        }
                    }
                    case SUBTRACT -> {
                        if ((numbers[result] = Small.subtract(numbers[a], numbers[b])) == WIDE) {
                            registers.subtract(result, a, b);
                        }
                    }
                    case MULTIPLY, SCALE -> {
                        if ((numbers[result] = Small.multiply(numbers[a], numbers[b])) == WIDE) {
                            registers.multiply(result, a, b, op == Op.SCALE);
                        }
                    }
                    case BIT ->
                        numbers[result] =
                                numbers[a] >>> 62 == 0 ? numbers[a] >> Math.min(b, 63) & 1 : registers.bit(a, b);
                    case OUTPUT -> registers.write(a, file, start + valueBytes * b);
                    case EQUAL -> numbers[result] = registers.areEqual(a, b) ? 1 : 0;
                    case GUARD -> require(numbers[a] != 0);
                    case GUARD_EQUAL -> require(registers.areEqual(a, b));
                    case SELECT -> registers.copy(result, numbers[a] != 0 ? b : code[at + 3]);
                    case REGION -> results = numbers[a] == 0 ? List.of() : interpret(b, code[at + 3]);
                    default -> otherStep(op, result, a, b);
                }
                at += op == Op.SELECT || op == Op.REGION ? 1 : 0;
            }
            return at;
        }

        private void otherStep(Op op, int result, int a, int b) {
            long[] numbers = registers.numbers;
            switch (op) {
                case INPUT -> registers.set(result, inputs.get(a).mod(tape.modulus()));
                case INVERT_ALL ->
                    registers.invertAll(tape.lists().get(b), tape.lists().get(a));
                case LOOKUP -> {
                    int[] table = tape.lists().get(b);
                    // The first constant is zero.
                    registers.copy(
                            result,
                            numbers[a] >= 0 && numbers[a] < table.length ? table[(int) numbers[a]] : Registers.SCRATCH);
                }
                case RESULT -> {
                    BigInteger value = results.isEmpty() ? BigInteger.ZERO : results.get(b);
                    require(value != null);
                    registers.set(result, Objects.requireNonNull(value));
                }
                case LOG_VALUE, LOG_TEXT -> {
                    if (numbers[a] != 0) {
                        log(
                                op == Op.LOG_TEXT
                                        ? tape.texts().get(b)
                                        : registers.get(b).toString());
                    }
                }
                default -> {
                    if ((numbers[result] = Small.apply(op, numbers[a], numbers[b])) == WIDE) {
                        registers.apply(op, result, a, b);
                    }
                }
            }
        }

        private List<@Nullable BigInteger> interpret(int list, int region) {
            List<BigInteger> given = IntStream.of(tape.lists().get(list))
                    .mapToObj(registers::get)
                    .toList();
            return regions.run(tape.regions().get(region), given, this::log);
        }

        private void log(String item) {
            require(logged.size() < MAX_LOG_ITEMS);
            logged.add(item);
        }

        private static void require(boolean holds) {
            if (!holds) {
                throw new NotSpecialised("a guard failed");
            }
        }
    }
}
