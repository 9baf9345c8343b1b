package io.fieldforge.stark;

import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * The conjectured security of each round in which a cheating prover can be lucky, in bits. A protocol is as strong as its weakest round.
 *
 * <p>The terms are those of Plonky3's p3-security. It takes the field's size rounded up, and leaves the batching round out of its
 * conjectured figure, so ours is never the higher.
 *
 * @param fieldBits log₂ of the size of the challenges' field
 * @param logRows log₂ of the highest matrix's rows, before they are extended
 */
record Soundness(FriParameters parameters, double fieldBits, int logRows) {
    /** Half of a digest's bits. */
    private static final int COLLISION_BITS = 123;

    static Soundness of(Fri fri, int logRows) {
        return new Soundness(
                fri.parameters(),
                fri.extension().degree() * log2(fri.field().modulus().doubleValue()),
                logRows);
    }

    /** FRI alone, on a combination of that many quotients. */
    int ofFri(long quotients) {
        return least(COLLISION_BITS, batching(quotients), folding(), queries());
    }

    /** Each column counts as opened at two points, and each coefficient of a quotient's chunks at one. No tuple is wider than {@code widest}. */
    static int ofStark(Fri fri, List<Table> tables, int widest) {
        Soundness terms = of(
                fri,
                tables.stream().mapToInt(table -> table.rows().logSize()).max().orElseThrow());
        ToDoubleFunction<ToLongFunction<Table>> total =
                each -> (double) tables.stream().mapToLong(each).sum();
        double quotients = total.applyAsDouble(table -> 2L
                        * Stream.of(Part.values())
                                .mapToInt(part -> table.columns(part).size())
                                .sum()
                + (long) fri.extension().degree() * table.constraints().chunks());

        // The challenge α is a root of the combination of a table's broken constraints.
        double combination = total.applyAsDouble(table -> table.constraints().count());
        // The point ζ is a root of the difference between the constraints and the quotient times the vanishing
        // polynomial.
        double outOfDomain = total.applyAsDouble(table ->
                factorsOf(table) * (table.rows().size() + 1) + table.rows().size() - 1);
        // The lookups' challenges are a root of the unbalanced sum of all fractions, or of one denominator.
        double lookups = (widest + 2.0)
                * total.applyAsDouble(table -> table.rows().size()
                        * table.air().lookups().stream()
                                .mapToLong(lookup -> lookup.terms().size())
                                .sum());
        return least(
                terms.ofFri((long) quotients),
                terms.fieldBits - log2(Math.max(lookups, Math.max(combination, outOfDomain))));
    }

    /** Lookups that share a column raise its constraint to the most that the chunks allow. */
    private static long factorsOf(Table table) {
        return Math.max(
                table.air().degrees().factors(),
                table.has(Part.PERMUTATION) ? table.constraints().chunks() + 1 : 0);
    }

    /** A random combination of words is near the code although one of them is not (Ben-Sasson et al., Proximity Gaps, 2020). */
    private double batching(long quotients) {
        return fieldBits - log2(extendedRows() * (double) Math.max(1, quotients - 1));
    }

    /** The same for the words that one folding combines. Work before it makes each try dearer. */
    private double folding() {
        return fieldBits
                - log2(((1 << parameters.maxLogArity()) - 1) * (extendedRows() + 1))
                + parameters.commitWorkBits();
    }

    /** A false word passes one query with a chance of the code's rate, and a little more in a field of this size. */
    private double queries() {
        double rate = Math.scalb(1.0, -parameters.logBlowup());
        double excess = rate * log2(Math.E / rate) / fieldBits;
        return -parameters.queries() * log2(rate + excess) + parameters.queryWorkBits();
    }

    private double extendedRows() {
        return Math.scalb(1.0, logRows + parameters.logBlowup());
    }

    private static int least(double... terms) {
        return Math.max(0, (int) DoubleStream.of(terms).min().orElseThrow());
    }

    private static double log2(double value) {
        return Math.log(value) / Math.log(2);
    }
}
