package io.fieldforge.internal.arithmetic.field;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.fieldforge.internal.compiler.ir.dataflow.Dataflow;
import io.fieldforge.internal.compiler.ir.dataflow.StepMachine;
import io.fieldforge.internal.compiler.ir.dataflow.Timetable;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A timetable, ready for one machine. Its memory is the machine's header, the slots, the constants, the inputs and the outputs. Where the
 * machine lacks an operation, it stops, and the field's own arithmetic does that. Thread-safe.
 */
final class LinkedDataflow {
    /** The garbage collector waits for machine code, so one call takes at most this many steps: about 0.3 ms. */
    private static final int MAX_STEPS = 1 << 11;

    private final PrimeArithmetic field;
    private final StepMachine machine;
    private final int inputs;
    private final int outputs;
    private final long heavySteps;
    private final int slotWords;
    private final int firstConstant;
    private final int firstInput;
    private final int firstOutput;
    private final long[] header;
    private final long[] constants;
    private final List<Part> parts = new ArrayList<>();

    /** A table, and then perhaps a step that the machine lacks. */
    private record Part(char[] table, Timetable.@Nullable Step rest) {}

    private LinkedDataflow(PrimeArithmetic field, StepMachine machine, Timetable timetable) {
        this.field = field;
        this.machine = machine;
        inputs = timetable.flow().inputs();
        outputs = timetable.flow().outputs();
        heavySteps = timetable.heavySteps();
        List<BigInteger> values = timetable.flow().constants();
        header = machine.header();
        slotWords = machine.slotWords();
        firstConstant = timetable.slots();
        firstInput = firstConstant + values.size();
        firstOutput = firstInput + inputs;
        constants = new long[values.size() * slotWords];
        IntStream.range(0, values.size()).forEach(i -> machine.putConstant(constants, i * slotWords, values.get(i)));
    }

    /** Empty if the machine cannot run it. The timetable is that of a dataflow that the machine has prepared. */
    static Optional<LinkedDataflow> of(PrimeArithmetic field, StepMachine machine, Timetable timetable) {
        LinkedDataflow linked = new LinkedDataflow(field, machine, timetable);
        if (!machine.serves(timetable) || linked.words() > StepMachine.MAX_WORDS) {
            return Optional.empty();
        }
        linked.link(timetable);
        return Optional.of(linked);
    }

    int rows() {
        return machine.rows();
    }

    long heavySteps() {
        return heavySteps;
    }

    /** The output may lie on the input. */
    void run(int count, Rows out, Rows in) {

        long[] image = new long[Math.max(1, Math.max(inputs, outputs)) * slotWords];
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment memory = machine.allocate(words(), arena);
            MemorySegment.copy(header, 0, memory, JAVA_LONG, 0, header.length);
            write(memory, word(firstConstant), constants, constants.length);
            for (int first = 0; first < count; first += rows()) {
                int rows = Math.min(rows(), count - first);
                for (int i = 0; i < rows * inputs; i++) {
                    machine.put(
                            image,
                            i % inputs * slotWords,
                            i / inputs,
                            in.words(),
                            in.start(first + i / inputs) + i % inputs * field.words());
                }
                write(memory, word(firstInput), image, inputs * slotWords);
                for (Part part : parts) {
                    machine.run(memory, part.table);
                    if (part.rest != null) {
                        runInJava(part.rest, rows, memory, image);
                    }
                }
                read(memory, word(firstOutput), image, outputs * slotWords);
                for (int i = 0; i < rows * outputs; i++) {
                    machine.get(
                            image,
                            i % outputs * slotWords,
                            i / outputs,
                            out.words(),
                            out.start(first + i / outputs) + i % outputs * field.words());
                }
            }
        }
    }

    private void link(Timetable timetable) {
        List<Timetable.Step> waiting = new ArrayList<>();
        for (Timetable.Step step : timetable.steps()) {
            boolean isLacking = !step.op().isLight() && !step.op().isProduct();
            Timetable.Step located = located(step);
            if (!isLacking) {
                waiting.add(located);
            }
            if (isLacking || waiting.size() == MAX_STEPS) {
                parts.add(new Part(machine.encode(waiting), isLacking ? located : null));
                waiting.clear();
            }
        }
        parts.add(new Part(machine.encode(waiting), null));
    }

    /** With words in the place of slots. A copy in or out is a sum with zero. Machine code checks no bound, so this does. */
    private Timetable.Step located(Timetable.Step step) {
        int[] entries = step.entries().clone();
        int slots = firstOutput + outputs;
        for (int at = 0; at < entries.length; at += Timetable.ENTRY) {
            entries[at + 1] += entries[at] == Dataflow.Op.OUTPUT.ordinal() ? firstOutput : 0;
            entries[at + 2] += entries[at] == Dataflow.Op.INPUT.ordinal()
                    ? firstInput
                    : entries[at] == Dataflow.Op.CONSTANT.ordinal() ? firstConstant : 0;
            entries[at] = Math.max(entries[at], Dataflow.Op.ADD.ordinal());
            for (int place = 1; place < Timetable.ENTRY; place++) {
                entries[at + place] = word(Objects.checkIndex(entries[at + place], slots));
            }
        }
        return new Timetable.Step(step.op(), entries);
    }

    private void runInJava(Timetable.Step step, int rows, MemorySegment memory, long[] image) {
        int count = step.size() * rows;
        Rows values = field.rows(count);
        for (int i = 0; i < step.size(); i++) {
            read(memory, step.entries()[i * Timetable.ENTRY + 2], image, slotWords);
            for (int row = 0; row < rows; row++) {
                machine.get(image, 0, row, values.words(), values.start(i * rows + row));
            }
        }
        if (step.op() == Dataflow.Op.INVERT) {
            field.invertAll(count, values);
        } else {
            test(step.op(), count, values);
        }
        for (int i = 0; i < step.size(); i++) {
            for (int row = 0; row < rows; row++) {
                machine.put(image, 0, row, values.words(), values.start(i * rows + row));
            }
            write(memory, step.entries()[i * Timetable.ENTRY + 1], image, slotWords);
        }
    }

    private void test(Dataflow.Op op, int count, Rows values) {
        if (op == Dataflow.Op.IS_ODD) {
            field.toIntegers(count, values, values);
        }
        for (int i = 0; i < count; i++) {
            boolean holds = op == Dataflow.Op.IS_ODD
                    ? values.words()[values.start(i)] % 2 != 0
                    : values.isZero(i, field.words());
            values.set(i, holds ? field.unit() : field.zero());
        }
    }

    private int words() {
        return word(firstOutput + outputs);
    }

    private int word(int slot) {
        return header.length + slot * slotWords;
    }

    private static void write(MemorySegment memory, int word, long[] image, int count) {
        MemorySegment.copy(image, 0, memory, JAVA_LONG, (long) word * Long.BYTES, count);
    }

    private static void read(MemorySegment memory, int word, long[] image, int count) {
        MemorySegment.copy(memory, JAVA_LONG, (long) word * Long.BYTES, image, 0, count);
    }
}
