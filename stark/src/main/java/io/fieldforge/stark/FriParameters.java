package io.fieldforge.stark;

import io.fieldforge.InvalidInputException;
import io.fieldforge.hash.Challenger;
import io.fieldforge.hash.Merkle;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;

/**
 * What trades a proof's size, its time and its security. Prover and verifier must have the same.
 *
 * @param logBlowup log₂ of how many times as many values are committed as a polynomial has coefficients; 1 to 8
 * @param queries the number of places that the verifier checks; 1 to 1,000
 * @param queryWorkBits the proof of work before the queries
 * @param commitWorkBits the proof of work before each folding
 * @param logFinalLength log₂ of the coefficients of the polynomial that folding ends with; 0 to 16
 * @param maxLogArity log₂ of the most values that one folding takes to one; 1 to 8
 * @param capHeight the levels that are left off the top of each Merkle tree
 */
public record FriParameters(
        int logBlowup,
        int queries,
        int queryWorkBits,
        int commitWorkBits,
        int logFinalLength,
        int maxLogArity,
        int capHeight) {
    /** A blowup of 2, 100 queries and 16 bits of work. {@link Stark#conjecturedSecurityBits(long)} says what that gives. */
    public static final FriParameters DEFAULT = new FriParameters(1, 100, 16, 0, 0, 1, 0);

    /**
     * Checks the parameters.
     *
     * @throws InvalidInputException if one is outside its range
     */
    public FriParameters {
        require("log_blowup", logBlowup, 1, 8);
        require("num_queries", queries, 1, 1000);
        require("query_proof_of_work_bits", queryWorkBits, 0, Challenger.MAX_WORK_BITS);
        require("commit_proof_of_work_bits", commitWorkBits, 0, Challenger.MAX_WORK_BITS);
        require("log_final_poly_len", logFinalLength, 0, 16);
        require("max_log_arity", maxLogArity, 1, 8);
        require("cap_height", capHeight, 0, Merkle.MAX_CAP_HEIGHT);
    }

    /** Returns these parameters with another blowup, and the number of queries that goes with it. */
    public FriParameters withBlowup(int logBlowup, int queries) {
        return new FriParameters(
                logBlowup, queries, queryWorkBits, commitWorkBits, logFinalLength, maxLogArity, capHeight);
    }

    /** Returns these parameters with other proofs of work. */
    public FriParameters withWork(int queryWorkBits, int commitWorkBits) {
        return new FriParameters(
                logBlowup, queries, queryWorkBits, commitWorkBits, logFinalLength, maxLogArity, capHeight);
    }

    /** Returns these parameters with another way of folding. */
    public FriParameters withFolding(int logFinalLength, int maxLogArity) {
        return new FriParameters(
                logBlowup, queries, queryWorkBits, commitWorkBits, logFinalLength, maxLogArity, capHeight);
    }

    /** Returns these parameters with another cap on each tree. */
    public FriParameters withCapHeight(int capHeight) {
        return new FriParameters(
                logBlowup, queries, queryWorkBits, commitWorkBits, logFinalLength, maxLogArity, capHeight);
    }

    /** log₂ of the length at which folding ends. */
    int logFinalHeight() {
        return logBlowup + logFinalLength;
    }

    /** log₂ of each folding's arity. None passes over a height at which a matrix joins. */
    List<Integer> logArities(NavigableSet<Integer> logHeights) {
        List<Integer> arities = new ArrayList<>();
        for (int height = logHeights.last(); height > logFinalHeight(); height -= arities.getLast()) {
            arities.add(Math.min(
                    maxLogArity, height - Objects.requireNonNullElse(logHeights.lower(height), logFinalHeight())));
        }
        return arities;
    }

    private static void require(String name, int value, int least, int most) {
        if (value < least || value > most) {
            throw new InvalidInputException(name + " is from " + least + " to " + most + ", not " + value);
        }
    }
}
