package io.fieldforge.arithmetic;

import java.math.BigInteger;
import java.util.Arrays;

/**
 * Tonelli and Shanks's square root in a field of 2^twoAdicity·t + 1 elements, t odd.
 *
 * @param exponent (t − 1)/2
 * @param rootOfUnity an element of order 2^twoAdicity
 */
public record SquareRoots(FieldArithmetic field, int twoAdicity, BigInteger exponent, long[] rootOfUnity) {
    static SquareRoots of(FieldArithmetic field) {
        int twoAdicity = field.order().subtract(BigInteger.ONE).getLowestSetBit();
        BigInteger odd = field.order().shiftRight(twoAdicity);
        long[] root = field.element();
        field.pow(root, field.nonResidue(), odd);
        return new SquareRoots(field, twoAdicity, odd.shiftRight(1), root);
    }

    /** Writes one of the roots of a, or returns false if it has none. */
    public boolean find(long[] result, long[] a) {
        long[] error = field.element();
        long[] probe = field.element();
        field.pow(probe, a, exponent);
        field.mul(result, probe, a);
        field.mul(error, probe, result);
        long[] unity = rootOfUnity.clone();
        int unityLog = twoAdicity;
        // result² = a·error throughout, and the order of error falls each round.
        while (!field.isZero(error) && !Arrays.equals(error, field.one())) {
            int errorLog = 0;
            for (field.copy(probe, error); !Arrays.equals(probe, field.one()); field.square(probe, probe)) {
                errorLog++;
            }
            if (errorLog == unityLog) {
                return false;
            }
            for (; unityLog > errorLog + 1; unityLog--) {
                field.square(unity, unity);
            }
            field.mul(result, result, unity);
            field.square(unity, unity);
            field.mul(error, error, unity);
            unityLog = errorLog;
        }
        return true;
    }
}
