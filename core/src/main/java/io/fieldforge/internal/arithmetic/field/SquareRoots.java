package io.fieldforge.internal.arithmetic.field;

import io.fieldforge.internal.compiler.ir.dataflow.Recorder;
import io.fieldforge.internal.compiler.ir.dataflow.Wire;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import java.math.BigInteger;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Tonelli and Shanks's square root in a field of 2^twoAdicity·t + 1 elements, t odd.
 *
 * @param exponent (t − 1)/2
 * @param rootOfUnity an element of order 2^twoAdicity
 * @param complex {@link ComplexRoots}, which take its place where they serve
 */
public record SquareRoots(
        FieldArithmetic field,
        int twoAdicity,
        BigInteger exponent,
        long[] rootOfUnity,
        @Nullable HostDataflow complex) {
    static SquareRoots of(FieldArithmetic field) {
        int twoAdicity = field.order().subtract(BigInteger.ONE).getLowestSetBit();
        BigInteger odd = field.order().shiftRight(twoAdicity);
        long[] root = field.valueOf(BigInteger.ONE.negate());
        HostDataflow complex = null;
        if (ComplexRoots.serve(field.type())) {
            complex = new HostDataflow(field.prime(), () -> {
                Recorder recorder = new Recorder(field.type());
                Wire a = recorder.input(2);
                return recorder.finish(2, List.of(ComplexRoots.root(a, ComplexRoots.rootOfNorm(a))));
            });
        }
        // Kernels take this root of unity, whichever method the host has.
        if (twoAdicity > 1) {
            field.pow(1, Rows.of(root), Rows.of(field.nonResidue()), odd);
        }
        return new SquareRoots(field, twoAdicity, odd.shiftRight(1), root, complex);
    }

    /** Replaces each row by its root of the sign that {@code negative} asks for. Returns the rows that have none. */
    public BitSet take(int count, Rows values, SignRule rule, IntPredicate negative) {
        BitSet missing = complex != null ? takeBy(complex, count, values) : takeByPowers(count, values);
        Rows integers = field.rows(count);
        field.toIntegers(count, integers, values);
        for (int row = 0; row < count; row++) {
            if (field.isNegative(integers.from(row), rule) != negative.test(row)) {
                field.negate(1, values.from(row), values.from(row));
            }
        }
        return missing;
    }

    private BitSet takeBy(HostDataflow roots, int count, Rows values) {
        Rows defects = field.rows(count);
        field.negate(count, defects, values);
        roots.run(count, values, values);
        field.multiplyAdd(count, defects, values, values, defects);
        BitSet missing = new BitSet();
        IntStream.range(0, count).forEach(row -> missing.set(row, !defects.isZero(row, field.words())));
        return missing;
    }

    private BitSet takeByPowers(int count, Rows values) {
        Rows errors = field.rows(count);
        field.pow(count, errors, values, exponent);
        field.multiply(count, values, values, errors);
        field.multiply(count, errors, errors, values);
        BitSet missing = new BitSet();
        for (int row = 0; row < count; row++) {
            missing.set(row, !correct(values.repeat(row), errors.repeat(row)));
        }
        return missing;
    }

    /** root² = a·error throughout, and the order of error falls each round. False if a has no root. */
    private boolean correct(Rows root, Rows error) {
        int words = field.words();
        Rows one = Rows.of(field.one());
        Rows unity = Rows.of(rootOfUnity.clone());
        int unityLog = twoAdicity;
        while (!error.isZero(0, words) && !error.matches(0, one, 0, words)) {
            int errorLog = 0;
            for (Rows probe = Rows.of(error.get(0, words));
                    !probe.matches(0, one, 0, words);
                    field.square(1, probe, probe)) {
                errorLog++;
            }
            if (errorLog == unityLog) {
                return false;
            }
            for (; unityLog > errorLog + 1; unityLog--) {
                field.square(1, unity, unity);
            }
            field.multiply(1, root, root, unity);
            field.square(1, unity, unity);
            field.multiply(1, error, error, unity);
            unityLog = errorLog;
        }
        return true;
    }
}
