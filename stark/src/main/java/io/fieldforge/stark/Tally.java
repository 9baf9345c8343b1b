package io.fieldforge.stark;

import java.util.Arrays;

/** A hash table of tuples, each with a net count modulo p. Tuples are numbered in the order in which they came. */
final class Tally {
    static final int ABSENT = -1;

    /** 2^32 over the golden ratio, which spreads consecutive integers evenly. */
    private static final int SPREAD = 0x9e3779b9;

    private final int width;
    private final int modulus;
    private int[] tuples;
    private int[] counts = new int[8];

    /** Twice as many as there is room for tuples. Each holds a tuple's number plus 1, or 0. */
    private int[] slots = new int[16];

    private int size;

    /** Rows of a tuple and its count, which lie one after another. */
    record Rows(int[] entries, int width) {
        int count() {
            return entries.length / (width + 1);
        }

        int start(int row) {
            return row * (width + 1);
        }

        int countAt(int row) {
            return entries[start(row) + width];
        }
    }

    Tally(int width, int modulus) {
        this.width = width;
        this.modulus = modulus;
        tuples = new int[counts.length * width];
    }

    int size() {
        return size;
    }

    /** The number of a row's tuple, or {@link #ABSENT}. */
    int find(Rows rows, int row) {
        return slots[slotOf(rows.entries, rows.start(row))] - 1;
    }

    /** The number of a row's tuple, which is entered if it is new. */
    int enter(Rows rows, int row) {
        if (size == counts.length) {
            grow();
        }
        int slot = slotOf(rows.entries, rows.start(row));
        if (slots[slot] == 0) {
            System.arraycopy(rows.entries, rows.start(row), tuples, size * width, width);
            slots[slot] = ++size;
        }
        return slots[slot] - 1;
    }

    /** The count may be negative. */
    void add(int number, int count) {
        counts[number] = Math.floorMod((long) counts[number] + count, modulus);
    }

    /** Returns a net count, and clears it. */
    int take(int number) {
        int count = counts[number];
        counts[number] = 0;
        return count;
    }

    private int slotOf(int[] entries, int start) {
        int hash = 0;
        for (int i = 0; i < width; i++) {
            hash = (Integer.rotateLeft(hash, 15) ^ entries[start + i]) * SPREAD;
        }
        int slot = hash >>> (Integer.numberOfLeadingZeros(slots.length) + 1);
        while (slots[slot] != 0
                && !Arrays.equals(
                        entries, start, start + width, tuples, (slots[slot] - 1) * width, slots[slot] * width)) {
            slot = (slot + 1) & (slots.length - 1);
        }
        return slot;
    }

    private void grow() {
        counts = Arrays.copyOf(counts, 2 * size);
        tuples = Arrays.copyOf(tuples, Math.multiplyExact(2 * size, width));
        slots = new int[Math.multiplyExact(4, size)];
        for (int number = 0; number < size; number++) {
            slots[slotOf(tuples, number * width)] = number + 1;
        }
    }
}
