package io.fieldforge.internal.backend.cpu.vectors;

import io.fieldforge.algebra.Field;
import io.fieldforge.internal.arithmetic.field.FieldArithmetic;
import io.fieldforge.internal.arithmetic.field.Recipe;
import io.fieldforge.internal.backend.cpu.Loops;
import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.driver.Span;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Montgomery's trick as a tree, whose levels are products of one half of a block with the other, and so run in lanes as they lie. The top
 * of the tree is left to {@link FieldArithmetic#invertAll}. So is all of it in a wide field, where each pass through lanes costs a conversion.
 */
public final class Inverses {
    /** Blocks are larger than usual, since each takes an inversion. */
    private static final int BLOCK_SCALE = 8;

    private static final int TOP = 16;

    /** Where x and y are in operands 0 and 1, and the inverse of x·y in operand 2, it puts their inverses in their places. */
    private static final Recipe SEPARATE = Recipe.of(
            new Layout(
                    List.of(new Layout.Place(0, 0), new Layout.Place(1, 0), new Layout.Place(2, 0)),
                    List.of(new Layout.Place(0, 0), new Layout.Place(1, 0))),
            in -> List.of(in.get(2).mul(in.get(1)), in.get(2).mul(in.get(0))));

    private final Blocks blocks;
    private final Rows one;
    private final Rows zero;
    private final int top;

    public Inverses(Field field, long length) {
        blocks = new Blocks(field, length, BLOCK_SCALE);
        one = blocks.uniform(field.one());
        zero = blocks.uniform(field.zero());
        top = blocks.granule > 1 ? Math.max(TOP, blocks.granule) : blocks.capacity;
    }

    /** Zeros stay zero. Returns the index of the first, or −1. */
    public long run(Span out, Span a) {
        Loops.FirstIndex firstZero = new Loops.FirstIndex();
        blocks.inParallel(out.length(), 1, (from, to) -> {
            Rows x = blocks.allocate();
            Rows tree = blocks.allocate();
            for (long first = from; first < to; first += blocks.capacity) {
                int count = (int) Math.min(blocks.capacity, to - first);
                blocks.load(a, first, count, x);
                if (!invert(count, x, tree)) {
                    firstZero.report(first + invertAroundZeros(count, x, tree));
                }
                blocks.store(out, first, count, x);
            }
        });
        return firstZero.get();
    }

    private int invertAroundZeros(int count, Rows x, Rows tree) {
        int[] zeros = IntStream.range(0, count)
                .filter(i -> blocks.packing.isZero(x, i))
                .toArray();
        fill(x, zeros, one);
        invert(count, x, tree);
        fill(x, zeros, zero);
        return zeros[0];
    }

    private void fill(Rows x, int[] indices, Rows value) {
        for (int start = 0, end = 1; start < indices.length; start = end++) {
            while (end < indices.length && indices[end] == indices[end - 1] + 1) {
                end++;
            }
            blocks.fill(x, indices[start], indices[end - 1] + 1, value);
        }
    }

    /** Says whether there was no zero. If there was, the elements are as before. */
    private boolean invert(int count, Rows x, Rows tree) {
        if (count <= top) {
            Rows elements = blocks.unpack(x, 0, count);
            for (int i = 0; i < count; i++) {
                if (elements.isZero(i, elements.step())) {
                    return false;
                }
            }
            blocks.field.invertAll(count, elements);
            blocks.pack(x, 0, count, elements);
            return true;
        }
        int half = Integer.highestOneBit(count - 1);
        blocks.fill(x, count, 2 * half, one);
        blocks.run(Recipe.MULTIPLY, half, tree, x, blocks.at(x, half));
        if (!invert(half, tree, blocks.at(tree, half))) {
            return false;
        }
        blocks.run(SEPARATE, half, x, blocks.at(x, half), tree);
        return true;
    }
}
