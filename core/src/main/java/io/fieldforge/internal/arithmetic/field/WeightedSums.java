package io.fieldforge.internal.arithmetic.field;

import io.fieldforge.internal.compiler.ir.routine.Rows;

/**
 * Running sums of integers times elements of a prime field, one in each place of a block. A term takes one product, since only a finished sum is
 * brought into Montgomery form. One serves one thread.
 */
public final class WeightedSums {
    public static final int PLACES = 256;

    /** Terms that are worth waking a thread for. */
    public static final int GRAIN = 1 << 12;

    private final PrimeArithmetic field;
    private final Rows terms;
    private final Rows sums;

    /** The places that have a term. */
    private int used;

    public WeightedSums(PrimeArithmetic field) {
        this.field = field;
        terms = field.rows(PLACES);
        sums = field.rows(PLACES);
    }

    /** Adds a term to each of the first places. The first call for a sum has the most. */
    public void add(int count, long[] integers, int from, Rows weights) {
        field.setSigned(count, terms, integers, from);
        if (used == 0) {
            field.multiply(count, sums, terms, weights);
            used = count;
        } else {
            field.multiplyAdd(count, sums, terms, weights, sums);
        }
    }

    /** Returns the sum of each place, until the next terms come, and starts over. */
    public Rows takeEach() {
        field.fromIntegers(used, sums, sums);
        used = 0;
        return sums;
    }

    /** As {@link #takeEach}, with the total of all places as the one row. */
    public Rows takeTotal() {
        field.fold(Recipe.ADD, used, sums);
        used = 1;
        return takeEach();
    }
}
