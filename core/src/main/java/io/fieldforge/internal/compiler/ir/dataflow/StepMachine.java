package io.fieldforge.internal.compiler.ir.dataflow;

import io.fieldforge.internal.compiler.ir.limb.Radix;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.List;

/**
 * An interpreter of {@link Timetable}s on the host, for one field. It does sums and products on the slots of its memory, and leaves the other
 * operations to its caller. In its tables, a slot is the number of its first word. Thread-safe.
 */
public abstract class StepMachine {
    /** A table has 16 bits for the number of a word. */
    public static final int MAX_WORDS = 1 << Character.SIZE;

    /** The operations of a step that suit this best. */
    public static final int WIDTH = 8;

    /** The Montgomery form of the words that it is given. */
    protected final Radix words;

    protected StepMachine(Radix words) {
        this.words = words;
    }

    /** Runs a table, which reaches only words of this memory. */
    public abstract void run(MemorySegment memory, char[] table);

    public boolean serves(Timetable timetable) {
        return true;
    }

    /** The rows that it takes at once, each with its own value in every slot. */
    public int rows() {
        return 1;
    }

    public int slotWords() {
        return words.limbs();
    }

    /** What its memory starts with, before the slots. */
    public long[] header() {
        return new long[0];
    }

    /** The same function, with only operations whose results this can hold. */
    public Dataflow prepared(Dataflow flow) {
        return flow;
    }

    /** Zeros. */
    public MemorySegment allocate(int wordCount, Arena arena) {
        return MemorySegment.ofArray(new long[wordCount]);
    }

    /** Writes a row's element to the slot that starts at a word of the image. */
    public void put(long[] image, int slot, int row, long[] element, int at) {
        System.arraycopy(element, at, image, slot, words.limbs());
    }

    /** Undoes {@link #put}. */
    public void get(long[] image, int slot, int row, long[] element, int at) {
        System.arraycopy(image, slot, element, at, words.limbs());
    }

    /** Writes a constant of a {@link #prepared} dataflow to every row of a slot. */
    public void putConstant(long[] image, int slot, BigInteger value) {
        put(image, slot, 0, words.split(words.toMontgomery(value)), 0);
    }

    /** The table of some steps whose light operations are all sums and differences. Unless a machine says otherwise, it is their entries. */
    public char[] encode(List<Timetable.Step> steps) {
        char[] table =
                new char[steps.stream().mapToInt(step -> step.entries().length).sum()];
        int at = 0;
        for (Timetable.Step step : steps) {
            for (int number : step.entries()) {
                table[at++] = (char) number;
            }
        }
        return table;
    }
}
