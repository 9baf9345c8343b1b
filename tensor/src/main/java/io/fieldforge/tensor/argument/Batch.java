package io.fieldforge.tensor.argument;

import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Runs of fractions that share one {@link FractionSum}, longest first. Every length is a power of two, so each run fills a subcube. Fractions 0/1
 * fill the rest.
 */
record Batch(int variables, List<Run> runs) {
    /** Memory follows the length of a batch. One is no longer than this, unless a single run is. */
    private static final int USUAL_VARIABLES = 24;

    /** So many more fractions take less time than the round trips of another batch. */
    private static final long FREE_PADDING = 1 << 14;

    /** A batch is filled up if that adds at most one part in so many. */
    private static final int PADDING_SHARE = 4;

    /** The run of that index in the caller's list, and where it starts in the batch. */
    record Run(int index, int variables, long offset) {
        long end() {
            return offset + (1L << variables);
        }
    }

    /** Packs runs that have so many variables each. The result is part of the format of proofs. */
    static List<Batch> pack(List<Integer> variables) {
        Deque<Integer> waiting = new ArrayDeque<>(IntStream.range(0, variables.size())
                .boxed()
                .sorted(Comparator.<Integer, Integer>comparing(variables::get).reversed())
                .toList());
        long most = 1L << variables.stream().reduce(USUAL_VARIABLES, Math::max);
        long left = variables.stream().mapToLong(count -> 1L << count).sum();
        List<Batch> batches = new ArrayList<>();
        while (left > 0) {
            long roundedUp = Long.highestOneBit(2 * left - 1);
            long length = Math.min(
                    most, roundedUp - left <= Math.max(FREE_PADDING, left / PADDING_SHARE) ? roundedUp : roundedUp / 2);
            List<Run> runs = new ArrayList<>();
            long used = 0;
            while (used < length && !waiting.isEmpty()) {
                runs.add(new Run(waiting.getFirst(), variables.get(waiting.pop()), used));
                used = runs.getLast().end();
            }
            batches.add(new Batch(Long.numberOfTrailingZeros(length), runs));
            left -= used;
        }
        return batches;
    }

    long length() {
        return 1L << variables;
    }

    boolean isFull() {
        return runs.getLast().end() == length();
    }

    /** The coordinates that a run's own polynomials take, of a point of the batch. */
    List<FieldElement> within(Run run, List<FieldElement> point) {
        return point.subList(variables - run.variables, variables);
    }

    /** The weight of a run's value in that of the batch, at a point. */
    FieldElement share(Field field, Run run, List<FieldElement> point) {
        FieldElement share = field.one();
        for (int i = 0; i < variables - run.variables; i++) {
            share = share.mul(
                    (run.offset >> (variables - 1 - i) & 1) == 1
                            ? point.get(i)
                            : field.one().sub(point.get(i)));
        }
        return share;
    }
}
