package io.fieldforge.algebra;

import io.fieldforge.InvalidInputException;
import io.fieldforge.internal.arithmetic.field.PrimeArithmetic;
import io.fieldforge.internal.arithmetic.field.Recipe;
import io.fieldforge.internal.arithmetic.field.SignRule;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.values.ElementCodec;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An element of a {@link Field}. Operands from different fields throw {@link InvalidInputException}. */
public final class FieldElement implements Serializable {
    private final Field field;
    private final long[] words;

    FieldElement(Field field, long[] words) {
        this.field = field;
        this.words = words;
    }

    /** Returns the field that this element is in. */
    public Field field() {
        return field;
    }

    /** Returns this + other. */
    public FieldElement add(FieldElement other) {
        return with(Recipe.ADD, other);
    }

    /** Returns this − other. */
    public FieldElement sub(FieldElement other) {
        return with(Recipe.SUBTRACT, other);
    }

    /** Returns this · other. */
    public FieldElement mul(FieldElement other) {
        return with(Recipe.MULTIPLY, other);
    }

    /**
     * Returns this / other.
     *
     * @throws ArithmeticException if other is zero
     */
    public FieldElement div(FieldElement other) {
        return mul(other.inverse());
    }

    /** Returns −this. */
    public FieldElement neg() {
        return with(Recipe.NEGATE, this);
    }

    /** Returns 2 · this. */
    public FieldElement doubled() {
        return add(this);
    }

    /** Returns this · this. */
    public FieldElement square() {
        return with(Recipe.SQUARE, this);
    }

    /**
     * Returns 1 / this.
     *
     * @throws ArithmeticException if this is zero
     */
    public FieldElement inverse() {
        if (isZero()) {
            throw new ArithmeticException("division by zero in " + field);
        }
        long[] result = new long[words.length];
        field.arithmetic().invert(Rows.of(result), Rows.of(words));
        return new FieldElement(field, result);
    }

    /** Returns this to a power, which may be negative unless this is zero. 0⁰ is 1. */
    public FieldElement pow(BigInteger exponent) {
        long[] result = new long[words.length];
        field.arithmetic()
                .pow(1, Rows.of(result), Rows.of(exponent.signum() < 0 ? inverse().words : words), exponent.abs());
        return new FieldElement(field, result);
    }

    /** Returns this to a power, as {@link #pow(BigInteger)} does. */
    public FieldElement pow(long exponent) {
        return pow(BigInteger.valueOf(exponent));
    }

    /** Returns the smaller of the two square roots (comparing the highest coefficients first), if there are any. */
    public Optional<FieldElement> sqrt() {
        long[] root = words.clone();
        return field.arithmetic()
                        .squareRoots()
                        .take(1, Rows.of(root), SignRule.MAGNITUDE, _ -> false)
                        .isEmpty()
                ? Optional.of(new FieldElement(field, root))
                : Optional.empty();
    }

    /** Returns whether this is 0. */
    public boolean isZero() {
        return Rows.of(words).isZero(0, words.length);
    }

    /** Returns whether this is 1. */
    public boolean isOne() {
        return Arrays.equals(words, field.arithmetic().one());
    }

    /** Returns the elements of the prime field that make up this one: itself, or c0, c1 and so on. */
    public List<FieldElement> coefficients() {
        if (field.degree() == 1) {
            return List.of(this);
        }
        int each = words.length / field.degree();
        FieldElement[] parts = new FieldElement[field.degree()];
        Arrays.setAll(
                parts, i -> new FieldElement(field.primeField(), Arrays.copyOfRange(words, i * each, (i + 1) * each)));
        return List.of(parts);
    }

    /**
     * Returns the integer from 0 to p − 1.
     *
     * @throws IllegalStateException in an extension field, where {@link #coefficients} are integers
     */
    public BigInteger toBigInteger() {
        if (!(field.arithmetic() instanceof PrimeArithmetic prime)) {
            throw new IllegalStateException("an element of " + field + " is not an integer; take its coefficients()");
        }
        return prime.toBigInteger(words);
    }

    /** Returns the bytes that {@link Field#fromBytes} reads. */
    public byte[] toBytes(Encoding encoding) {
        return new ElementCodec(field, encoding).encode(words);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof FieldElement element
                && field.equals(element.field)
                && Arrays.equals(words, element.words);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(words);
    }

    /** Returns hex digits of a fixed width, after 0x. In an extension, those of the coefficients have a space between them. */
    @Override
    public String toString() {
        return coefficients().stream()
                .map(coefficient -> "0x" + HexFormat.of().formatHex(coefficient.toBytes(Encoding.BIG_ENDIAN)))
                .collect(Collectors.joining(" "));
    }

    long[] words() {
        return words;
    }

    /** This element, once it is known to be in {@code expected}. */
    FieldElement in(Field expected) {
        if (!field.equals(expected)) {
            throw new InvalidInputException("expected an element of " + expected + ", but got one of " + field);
        }
        return this;
    }

    private FieldElement with(Recipe operation, FieldElement other) {
        long[] result = new long[words.length];
        field.arithmetic().routine(operation).runOnce(result, words, other.in(field).words);
        return new FieldElement(field, result);
    }

    /** The words of two elements of one field, one after the other. */
    static long[] join(FieldElement first, FieldElement second) {
        long[] both = Arrays.copyOf(first.words, 2 * first.words.length);
        Rows.of(both).skip(first.words.length).set(0, second.in(first.field).words);
        return both;
    }

    private Object writeReplace() {
        return new SerialForm.OfElement(field, toBytes(Encoding.BIG_ENDIAN));
    }

    private void readObject(ObjectInputStream stream) throws InvalidObjectException {
        throw SerialForm.refusal();
    }
}
