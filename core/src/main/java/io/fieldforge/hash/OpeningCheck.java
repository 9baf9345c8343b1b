package io.fieldforge.hash;

import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.ListIterator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Recomputes a tree's nodes above some rows, a level at a time. Nothing of the opening is trusted. */
record OpeningCheck(TreeHash hash, Levels levels, long[] indices, Merkle.Opening opening) {
    boolean leadsTo(List<Digest> cap) {
        long[] missing = levels.missingSiblings(indices);
        // A transcript takes in a cap's elements without their lengths, so recut digests would leave its challenges as
        // they were.
        if (cap.size() != levels.cap()
                || !cap.stream().allMatch(hash::gives)
                || opening.siblings().size() != missing.length
                || !hasItsShape()) {
            return false;
        }
        ListIterator<Digest> siblings = opening.siblings().listIterator();
        NavigableMap<Long, Digest> known = hashedRows(levels.leaves());
        for (long nodes = levels.leaves(); nodes > levels.cap(); nodes /= 2) {
            while (siblings.hasNext() && missing[siblings.nextIndex()] < levels.start(nodes / 2)) {
                known.put(missing[siblings.nextIndex()] - levels.start(nodes), siblings.next());
            }
            known = compressed(known);
            if (levels.joining(nodes / 2).length > 0) {
                NavigableMap<Long, Digest> pairs = new TreeMap<>();
                known.forEach((node, digest) -> pairs.put(2 * node, digest));
                hashedRows(nodes / 2).forEach((node, digest) -> pairs.put(2 * node + 1, digest));
                known = compressed(pairs);
            }
        }
        return known.entrySet().stream()
                .allMatch(node -> node.getValue().equals(cap.get(node.getKey().intValue())));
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
        Field first = opening.queries().getFirst().rows().getFirst().getFirst().field();
        return opening.queries().stream()
                .flatMap(query -> query.rows().stream())
                .flatMap(List::stream)
                .allMatch(value -> value.field().equals(first));
    }

    /** A row that two indices lead to is hashed once, so they must agree on it. */
    private boolean hasRowsOf(int matrix) {
        Matrix.Shape shape = levels.shapes().get(matrix);
        Map<Long, List<FieldElement>> seen = new HashMap<>();
        return IntStream.range(0, indices.length).allMatch(i -> {
            List<FieldElement> row = opening.queries().get(i).rows().get(matrix);
            return row.size() == shape.width()
                    && row.stream().allMatch(value -> hash.takes(value.field()))
                    && seen.computeIfAbsent(levels.above(indices[i], shape.height()), _ -> row)
                            .equals(row);
        });
    }

    private NavigableMap<Long, Digest> hashedRows(long nodes) {
        int[] joining = levels.joining(nodes);
        NavigableMap<Long, List<FieldElement>> rows = new TreeMap<>();
        for (int i = 0; i < indices.length; i++) {
            rows.put(
                    levels.above(indices[i], nodes),
                    IntStream.of(joining)
                            .mapToObj(opening.queries().get(i).rows()::get)
                            .flatMap(List::stream)
                            .toList());
        }
        return zip(rows.keySet(), hash.hashRows(List.copyOf(rows.values())));
    }

    /** Every node comes with its sibling. */
    private NavigableMap<Long, Digest> compressed(NavigableMap<Long, Digest> pairs) {
        return zip(
                pairs.keySet().stream()
                        .filter(node -> node % 2 == 0)
                        .map(node -> node / 2)
                        .toList(),
                hash.compress(List.copyOf(pairs.values())));
    }

    private static NavigableMap<Long, Digest> zip(Collection<Long> nodes, List<Digest> digests) {
        NavigableMap<Long, Digest> level = new TreeMap<>();
        nodes.forEach(node -> level.put(node, digests.get(level.size())));
        return level;
    }
}
