package io.fieldforge.algebra;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.internal.ElementCodec;
import io.fieldforge.arithmetic.PrimeArithmetic;
import io.fieldforge.arithmetic.QuadraticArithmetic;
import io.fieldforge.arithmetic.SignRule;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An element of a {@link Field}. Operands from different fields throw {@link InvalidInputException}. */
public final class FieldElement {
    private final Field field;
    private final long[] limbs;

    FieldElement(Field field, long[] limbs) {
        this.field = field;
        this.limbs = limbs;
    }

    /** The field that this element is in. */
    public Field field() {
        return field;
    }

    /** This + other. */
    public FieldElement add(FieldElement other) {
        long[] result = new long[limbs.length];
        field.arithmetic().add(result, limbs, other.in(field).limbs);
        return new FieldElement(field, result);
    }

    /** This − other. */
    public FieldElement sub(FieldElement other) {
        long[] result = new long[limbs.length];
        field.arithmetic().sub(result, limbs, other.in(field).limbs);
        return new FieldElement(field, result);
    }

    /** This · other. */
    public FieldElement mul(FieldElement other) {
        long[] result = new long[limbs.length];
        field.arithmetic().mul(result, limbs, other.in(field).limbs);
        return new FieldElement(field, result);
    }

    /**
     * This / other.
     *
     * @throws ArithmeticException if other is zero
     */
    public FieldElement div(FieldElement other) {
        return mul(other.inverse());
    }

    /** −this. */
    public FieldElement neg() {
        return field.zero().sub(this);
    }

    /** 2 · this. */
    public FieldElement doubled() {
        return add(this);
    }

    /** This². */
    public FieldElement square() {
        long[] result = new long[limbs.length];
        field.arithmetic().square(result, limbs);
        return new FieldElement(field, result);
    }

    /**
     * 1 / this.
     *
     * @throws ArithmeticException if this is zero
     */
    public FieldElement inverse() {
        if (isZero()) {
            throw new ArithmeticException("division by zero in " + field);
        }
        long[] result = new long[limbs.length];
        field.arithmetic().invert(result, limbs);
        return new FieldElement(field, result);
    }

    /** This to a power, which may be negative unless this is zero. 0⁰ is 1. */
    public FieldElement pow(BigInteger exponent) {
        long[] result = new long[limbs.length];
        field.arithmetic().pow(result, exponent.signum() < 0 ? inverse().limbs : limbs, exponent.abs());
        return new FieldElement(field, result);
    }

    /** As {@link #pow(BigInteger)}. */
    public FieldElement pow(long exponent) {
        return pow(BigInteger.valueOf(exponent));
    }

    /** The smaller of the two square roots (comparing c1 first in an extension), if there are any. */
    public Optional<FieldElement> sqrt() {
        long[] result = new long[limbs.length];
        if (!field.arithmetic().squareRoots().find(result, limbs)) {
            return Optional.empty();
        }
        FieldElement root = new FieldElement(field, result);
        return Optional.of(field.arithmetic().sign(result, SignRule.MAGNITUDE) ? root.neg() : root);
    }

    /** Whether this is 0. */
    public boolean isZero() {
        return field.arithmetic().isZero(limbs);
    }

    /** Whether this is 1. */
    public boolean isOne() {
        return Arrays.equals(limbs, field.arithmetic().one());
    }

    /** The elements of the prime field that make up this one: itself, or c0 and c1. */
    public List<FieldElement> coefficients() {
        if (!(field.arithmetic() instanceof QuadraticArithmetic extension)) {
            return List.of(this);
        }
        return List.of(
                new FieldElement(field.primeField(), extension.coefficient(limbs, 0)),
                new FieldElement(field.primeField(), extension.coefficient(limbs, 1)));
    }

    /**
     * The integer from 0 to p − 1.
     *
     * @throws IllegalStateException in an extension field, where {@link #coefficients} are integers
     */
    public BigInteger toBigInteger() {
        if (!(field.arithmetic() instanceof PrimeArithmetic prime)) {
            throw new IllegalStateException("an element of " + field + " is not an integer; take its coefficients()");
        }
        return prime.toBigInteger(limbs);
    }

    /** The bytes that {@link Field#fromBytes} reads. */
    public byte[] toBytes(Encoding encoding) {
        return new ElementCodec(field, encoding).encode(limbs);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FieldElement element
                && field.equals(element.field)
                && Arrays.equals(limbs, element.limbs);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(limbs);
    }

    /** Fixed-width hex with 0x; in an extension, c0 and c1 with a space between. */
    @Override
    public String toString() {
        return coefficients().stream()
                .map(coefficient -> "0x" + HexFormat.of().formatHex(coefficient.toBytes(Encoding.BIG_ENDIAN)))
                .collect(Collectors.joining(" "));
    }

    long[] limbs() {
        return limbs;
    }

    /** This element, once it is known to be in {@code expected}. */
    FieldElement in(Field expected) {
        if (!field.equals(expected)) {
            throw new InvalidInputException("expected an element of " + expected + ", but got one of " + field);
        }
        return this;
    }
}
