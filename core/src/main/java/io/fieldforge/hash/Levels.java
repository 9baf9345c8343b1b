package io.fieldforge.hash;

import io.fieldforge.InvalidInputException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The shape of a Merkle tree. A level is known by its number of nodes, from the leaves down to the cap. */
final class Levels {
    private final List<Matrix.Shape> shapes;
    private final long leaves;
    private final long cap;

    Levels(List<Matrix.Shape> shapes, int capHeight) {
        this.shapes = List.copyOf(shapes);
        leaves = shapes.stream()
                .mapToLong(Matrix.Shape::height)
                .max()
                .orElseThrow(() -> new InvalidInputException("a tree needs at least one matrix"));
        cap = Math.min(leaves, 1L << capHeight);
        if (shapes.stream().anyMatch(shape -> shape.height() < cap)) {
            throw new InvalidInputException("a cap of " + cap + " nodes would leave out a matrix with fewer rows");
        }
    }

    List<Matrix.Shape> shapes() {
        return shapes;
    }

    long leaves() {
        return leaves;
    }

    long cap() {
        return cap;
    }

    /** Where a level starts, when all lie one after another from the leaves on. */
    long start(long nodes) {
        return 2 * (leaves - nodes);
    }

    /** The numbers of the matrices whose rows join this level. */
    int[] joining(long nodes) {
        return IntStream.range(0, shapes.size())
                .filter(i -> shapes.get(i).height() == nodes)
                .toArray();
    }

    /** The width of those together. */
    long width(long nodes) {
        return IntStream.of(joining(nodes))
                .mapToLong(i -> shapes.get(i).width())
                .sum();
    }

    /** The node of a level that is above a leaf. */
    long above(long leaf, long nodes) {
        return leaf >> (Long.numberOfTrailingZeros(leaves) - Long.numberOfTrailingZeros(nodes));
    }

    /** The positions of the nodes that these leaves do not lead to, but whose siblings they do; in order. */
    long[] missingSiblings(long[] indices) {
        long[] known = LongStream.of(indices).sorted().toArray();
        long[] missing = new long[Math.multiplyExact(known.length, Long.numberOfTrailingZeros(leaves / cap))];
        int count = 0;
        int length = known.length;
        for (long nodes = leaves; nodes > cap; nodes /= 2) {
            int parents = 0;
            for (int first = 0, end = 0; first < length; first = end) {
                while (end < length && known[end] >> 1 == known[first] >> 1) {
                    end++;
                }
                if (known[end - 1] == known[first]) {
                    missing[count++] = start(nodes) + (known[first] ^ 1);
                }
                known[parents++] = known[first] >> 1;
            }
            length = parents;
        }
        return Arrays.copyOf(missing, count);
    }

    void requireRows(long[] indices) {
        if (indices.length == 0) {
            throw new InvalidInputException("an opening needs at least one row");
        }
        for (long index : indices) {
            if (index < 0 || index >= leaves) {
                throw new InvalidInputException("there is no row " + index + " among " + leaves);
            }
        }
    }
}
