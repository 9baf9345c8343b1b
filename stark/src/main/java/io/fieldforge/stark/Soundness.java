package io.fieldforge.stark;

import java.util.stream.DoubleStream;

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

    /** Each column is opened at two points, and each coefficient of the quotient's chunks at one. */
    int ofStark(Air air, int extensionDegree) {
        long quotients = 2L * air.columns().size() + (long) extensionDegree * air.quotientChunks();
        return least(ofFri(quotients), combination(air), outOfDomain(air));
    }

    /** The challenge α is a root of the combination of broken constraints. */
    private double combination(Air air) {
        return fieldBits - log2(air.constraints().size());
    }

    /** The point ζ is a root of the difference between the constraints and the quotient times the vanishing polynomial. */
    private double outOfDomain(Air air) {
        double rows = Math.scalb(1.0, logRows);
        return fieldBits - log2(air.degree() * (rows + 1) + rows - 1);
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
