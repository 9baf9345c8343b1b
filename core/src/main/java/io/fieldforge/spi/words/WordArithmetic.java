package io.fieldforge.spi.words;

import io.fieldforge.algebra.PrimeField;
import io.fieldforge.internal.arithmetic.field.PrimeArithmetic;
import io.fieldforge.internal.compiler.ir.formula.Node;
import io.fieldforge.internal.compiler.ir.limb.Radix;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.compiler.target.bytecode.LimbRoutine;
import io.fieldforge.internal.values.HostField;
import java.math.BigInteger;

/** Arithmetic on integers under a prime, one at a time. Each lies at an index of one array, lowest word first, and may be its own result. */
public final class WordArithmetic {
    private final PrimeArithmetic field;
    private final LimbRoutine add;
    private final LimbRoutine subtract;
    private final LimbRoutine multiply;

    public WordArithmetic(PrimeField field) {
        this.field = HostField.of(field).arithmetic().prime();
        add = this.field.single(Node.Op.ADD);
        subtract = this.field.single(Node.Op.SUBTRACT);
        multiply = this.field.single(Node.Op.MULTIPLY);
    }

    /** R, the factor of Montgomery's form, modulo p. */
    public static BigInteger factor(BigInteger modulus) {
        return Radix.packed(modulus, Long.SIZE).toMontgomery(BigInteger.ONE);
    }

    public void add(long[] words, int result, int a, int b) {
        add.run(words, result, words, a, words, b);
    }

    public void subtract(long[] words, int result, int a, int b) {
        subtract.run(words, result, words, a, words, b);
    }

    /** Montgomery's product, a·b/R. */
    public void multiply(long[] words, int result, int a, int b) {
        multiply.run(words, result, words, a, words, b);
    }

    /** Montgomery's inverse, R²/a, or zero for zero. */
    public void invert(long[] words, int result, int a) {
        field.invert(new Rows(words, result, 0), new Rows(words, a, 0));
    }
}
