package io.fieldforge.internal.backend;

import java.util.Comparator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The shape of Pippenger's method with signed digits. Window w takes its bases from copy w / bucketSets of the table,
 * and adds them to bucket set w mod bucketSets. With no table, every window has a set of its own.
 *
 * @param buckets in one set: digits run from 1 to 2^(windowBits − 1), and a negative one subtracts its base
 */
public record MsmPlan(int windowBits, int windows, int bucketSets, int buckets) {
    public static final int MAX_WINDOW_BITS = 23;

    /** One more bit would double a table of digits, for a ninth fewer additions. */
    private static final int MAX_TABULATED_DIGIT_BITS = 8;
    /** A doubling, in additions to a bucket. */
    private static final double DOUBLING_COST = 1;

    /**
     * The cheapest plan for scalars whose magnitude has {@code bits}.
     *
     * @param bucketCost what it takes to sum one bucket up, in additions to a bucket
     */
    public static MsmPlan choose(long terms, int bits, MsmJob.Table table, double bucketCost) {
        return cheapest(all(bits, table), terms, bucketCost);
    }

    static MsmPlan cheapest(Stream<MsmPlan> plans, long terms, double bucketCost) {
        return plans.min(Comparator.comparingDouble(plan -> plan.cost(terms, bucketCost)))
                .orElseThrow();
    }

    /** The plans of every width. */
    public static Stream<MsmPlan> all(int bits, MsmJob.Table table) {
        return IntStream.rangeClosed(1, MAX_WINDOW_BITS).mapToObj(width -> withWindow(width, bits, table));
    }

    /** The plan with windows of {@code width} bits, unless the table holds digits, which fixes theirs. */
    public static MsmPlan withWindow(int width, int bits, MsmJob.Table table) {
        if (table.holdsDigits()) {
            return new MsmPlan(table.spacing(), Math.ceilDiv(bits + 1, table.spacing()), 1, 1);
        }
        int windows = Math.ceilDiv(bits + 1, width);
        boolean tabled = table.copies() > 1 && table.spacing() % width == 0;
        return new MsmPlan(
                width, windows, tabled ? Math.min(windows, table.spacing() / width) : windows, 1 << (width - 1));
    }

    /** The table of at most {@code maxCopies} copies that serves MSMs of {@code terms} best. */
    public static MsmJob.Table chooseTable(
            long terms, int bits, long maxCopies, long stride, MsmJob.Form form, double bucketCost) {
        return IntStream.rangeClosed(1, bits + 1)
                .boxed()
                .flatMap(spacing -> Stream.of(false, true)
                        .map(digits ->
                                new MsmJob.Table(Math.ceilDiv(bits + 1, spacing), spacing, stride, digits, form)))
                .filter(table ->
                        !table.holdsDigits() || (table.copies() > 1 && table.spacing() <= MAX_TABULATED_DIGIT_BITS))
                .filter(table -> table.allCopies() <= Math.max(1, maxCopies))
                .min(Comparator.<MsmJob.Table>comparingDouble(
                                table -> choose(terms, bits, table, bucketCost).cost(terms, bucketCost))
                        .thenComparingLong(MsmJob.Table::allCopies))
                .orElseThrow();
    }

    /** The most windows that share one set. */
    public int copies() {
        return Math.ceilDiv(windows, bucketSets);
    }

    double cost(long terms, double bucketCost) {
        return (double) terms * windows
                + bucketCost * bucketSets * buckets
                + DOUBLING_COST * (bucketSets - 1) * windowBits;
    }
}
