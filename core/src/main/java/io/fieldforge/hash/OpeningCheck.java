package io.fieldforge.hash;

import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.values.ElementList;
import io.fieldforge.internal.values.HostField;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Recomputes a tree's nodes above some rows, a level at a time. Nothing of the opening is trusted. */
record OpeningCheck(TreeHash hash, Levels levels, long[] indices, Merkle.Opening opening) {
    boolean leadsTo(List<Digest> cap) {
        // A transcript takes in a cap's elements without their lengths, so recut digests would leave its challenges as
        // they were.
        if (cap.size() != levels.cap()
                || !cap.stream().allMatch(hash::gives)
                || opening.siblings().size() != levels.missingSiblings(indices).length
                || !hasItsShape()) {
            return false;
        }
        Iterator<Digest> siblings = opening.siblings().iterator();
        long[] nodes = LongStream.of(indices).sorted().distinct().toArray();
        Rows digests = hashedRows(levels.leaves(), nodes);
        for (long level = levels.leaves() / 2; level >= levels.cap(); level /= 2) {
            long[] parents = parentsOf(nodes);
            digests = hash.compress(parents.length, childrenOf(parents, nodes, digests, siblings));
            nodes = parents;
            if (levels.joining(level).length > 0) {
                digests = hash.compress(nodes.length, inPairs(nodes.length, digests, hashedRows(level, nodes)));
            }
        }
        return areInCap(nodes, digests, cap);
    }

    private boolean hasItsShape() {
        return opening.siblings().stream().allMatch(hash::gives)
                && opening.queries().size() == indices.length
                && opening.queries().stream()
                        .allMatch(
                                query -> query.rows().size() == levels.shapes().size())
                && IntStream.range(0, levels.shapes().size()).allMatch(this::hasRowsOf)
                && isOverOneField();
    }

    /** A hash of bytes takes any field, and elements of several sizes could cut one row's bytes in several ways. */
    private boolean isOverOneField() {
        Field field = field();
        return hash.takes(field)
                && opening.queries().stream()
                        .flatMap(query -> query.rows().stream())
                        .allMatch(row -> ElementList.areAllIn(field, row));
    }

    /** A row that two indices lead to is hashed once, so they must agree on it. */
    private boolean hasRowsOf(int matrix) {
        Matrix.Shape shape = levels.shapes().get(matrix);
        Map<Long, List<FieldElement>> seen = new HashMap<>();
        return IntStream.range(0, indices.length).allMatch(i -> {
            List<FieldElement> row = opening.queries().get(i).rows().get(matrix);
            List<FieldElement> earlier = seen.put(levels.above(indices[i], shape.height()), row);
            return row.size() == shape.width() && (earlier == null || earlier.equals(row));
        });
    }

    private Field field() {
        return opening.queries().getFirst().rows().getFirst().getFirst().field();
    }

    /** The nodes are those of the level that the indices lead to, in order. */
    private Rows hashedRows(long level, long[] nodes) {
        HostField host = HostField.of(field());
        int width = Math.toIntExact(levels.width(level));
        int[] joining = levels.joining(level);
        Rows elements = host.arithmetic().rows(Math.multiplyExact(nodes.length, width));
        for (int i = 0; i < indices.length; i++) {
            int next = Arrays.binarySearch(nodes, levels.above(indices[i], level)) * width;
            for (int matrix : joining) {
                List<FieldElement> row = opening.queries().get(i).rows().get(matrix);
                ElementList.copyWords(host, row, elements.from(next));
                next += row.size();
            }
        }
        return hash.hashRows(field().primeField(), nodes.length, width, elements);
    }

    /** Both children of each parent. Those that are not among the known nodes are the next of the siblings. */
    private Rows childrenOf(long[] parents, long[] known, Rows digests, Iterator<Digest> siblings) {
        Rows children = Rows.allocate(2 * parents.length, digests.step());
        for (int child = 0, next = 0; child < 2 * parents.length; child++) {
            if (next < known.length && known[next] == 2 * parents[child / 2] + child % 2) {
                children.set(child, digests, next++, digests.step());
            } else {
                hash.copyWords(siblings.next(), children.from(child));
            }
        }
        return children;
    }

    private boolean areInCap(long[] nodes, Rows digests, List<Digest> cap) {
        Rows expected = Rows.allocate(1, digests.step());
        return IntStream.range(0, nodes.length).allMatch(i -> {
            hash.copyWords(cap.get((int) nodes[i]), expected);
            return digests.matches(i, expected, 0, digests.step());
        });
    }

    private static long[] parentsOf(long[] nodes) {
        long[] parents = new long[nodes.length];
        int count = 0;
        for (long node : nodes) {
            if (count == 0 || parents[count - 1] != node / 2) {
                parents[count++] = node / 2;
            }
        }
        return Arrays.copyOf(parents, count);
    }

    private static Rows inPairs(int count, Rows left, Rows right) {
        Rows pairs = Rows.allocate(2 * count, left.step());
        pairs.every(2).setAll(count, left, left.step());
        pairs.from(1).every(2).setAll(count, right, left.step());
        return pairs;
    }
}
