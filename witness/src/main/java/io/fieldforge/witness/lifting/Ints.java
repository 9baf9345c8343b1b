package io.fieldforge.witness.lifting;

import java.util.Arrays;

/** A list of ints that grows, with none of them boxed. */
public final class Ints {
    private int[] items;
    private int size;

    public Ints() {
        this(0);
    }

    public Ints(int capacity) {
        items = new int[capacity + 16];
    }

    public int size() {
        return size;
    }

    public int get(int index) {
        return items[index];
    }

    public void set(int index, int item) {
        items[index] = item;
    }

    public Ints add(int item) {
        if (size == items.length) {
            items = Arrays.copyOf(items, size + size / 2);
        }
        items[size++] = item;
        return this;
    }

    public int removeLast() {
        return items[--size];
    }

    public void truncate(int newSize) {
        size = newSize;
    }

    public int[] toArray() {
        return Arrays.copyOf(items, size);
    }
}
