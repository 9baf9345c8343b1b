package io.fieldforge.witness.graph;

/**
 * A value of a graph is an int. An odd one holds a constant near zero in its other bits. One that ends in the bits 10 numbers a larger
 * constant, and one that ends in 00 numbers a node. So equal constants are equal ints, and millions of values make no objects.
 */
public final class Values {
    /** What a cell holds when its content cannot be known, such as the stack after a branch. It may be copied, but never needed. */
    public static final int UNDEFINED = 0;

    public static final int ZERO = 1;
    public static final int ONE = 3;

    private Values() {}

    public static boolean isImmediate(int value) {
        return (value & 1) != 0;
    }

    public static boolean isConstant(int value) {
        return (value & 3) != 0;
    }

    public static boolean fitsImmediate(long number) {
        return number >= -(1 << 30) && number < 1 << 30;
    }

    public static int immediate(int number) {
        return number << 1 | 1;
    }

    public static int numberOf(int immediate) {
        return immediate >> 1;
    }

    public static int ofNode(int node) {
        return node << 2;
    }

    static int ofConstant(int index) {
        return index << 2 | 2;
    }

    /** The number of a node, or of a larger constant. */
    public static int indexOf(int value) {
        return value >>> 2;
    }
}
