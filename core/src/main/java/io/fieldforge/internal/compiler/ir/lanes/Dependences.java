package io.fieldforge.internal.compiler.ir.lanes;

import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tells whether some neighbouring rows may run at once. They may not if one touches what an earlier one writes, as in a scan. */
final class Dependences {
    private final int group;
    private final int[] extents;
    private final Pair[] pairs;

    /** A written operand and any operand. The distances, sorted, are those from a word written in the first to one used in the second. */
    private record Pair(int written, int other, long[] distances) {}

    /** For {@code group} rows at once, of elements of that many words. */
    Dependences(Layout layout, int words, int group) {
        this.group = group;
        extents = IntStream.range(0, layout.operands())
                .map(operand -> layout.extent(operand) * words)
                .toArray();
        Map<Integer, int[]> written = offsets(layout.outputs().stream(), words);
        Map<Integer, int[]> used = offsets(Stream.concat(layout.inputs().stream(), layout.outputs().stream()), words);
        List<Pair> all = new ArrayList<>();
        written.forEach((first, from) ->
                used.forEach((second, to) -> all.add(new Pair(first, second, distances(from, to)))));
        pairs = all.toArray(Pair[]::new);
    }

    @SuppressWarnings("ReferenceEquality") // What matters is whether they are the same array.
    boolean allowGroups(int count, Rows... operands) {
        for (Pair pair : pairs) {
            Rows written = operands[pair.written];
            Rows other = operands[pair.other];
            if (written.words() == other.words() && conflict(pair, count, written, other)) {
                return false;
            }
        }
        return true;
    }

    private boolean conflict(Pair pair, int count, Rows written, Rows other) {
        long step = written.step();
        if (step == 0 || step != other.step()) {
            return lowest(written, count) < highest(other, count) + extents[pair.other]
                    && lowest(other, count) < highest(written, count) + extents[pair.written];
        }
        // Row i + k touches what row i wrote if gap − k·step is one of the distances.
        long gap = (long) written.at() - other.at();
        long near = gap - step;
        long far = gap - (group - 1) * step;
        int found = Arrays.binarySearch(pair.distances, Math.min(near, far));
        for (int i = found < 0 ? ~found : found;
                i < pair.distances.length && pair.distances[i] <= Math.max(near, far);
                i++) {
            if ((gap - pair.distances[i]) % step == 0) {
                return true;
            }
        }
        return false;
    }

    private static long lowest(Rows rows, int count) {
        return rows.at() + Math.min(0, (count - 1L) * rows.step());
    }

    private static long highest(Rows rows, int count) {
        return rows.at() + Math.max(0, (count - 1L) * rows.step());
    }

    private static Map<Integer, int[]> offsets(Stream<Layout.Place> places, int words) {
        Map<Integer, int[]> offsets = new HashMap<>();
        places.distinct()
                .collect(Collectors.groupingBy(Layout.Place::operand))
                .forEach((operand, own) -> offsets.put(
                        operand,
                        own.stream()
                                .flatMapToInt(
                                        place -> IntStream.range(place.offset() * words, (place.offset() + 1) * words))
                                .toArray()));
        return offsets;
    }

    private static long[] distances(int[] from, int[] to) {
        Set<Long> distances = new TreeSet<>();
        for (int start : from) {
            for (int end : to) {
                distances.add((long) end - start);
            }
        }
        return distances.stream().mapToLong(Long::longValue).toArray();
    }
}
