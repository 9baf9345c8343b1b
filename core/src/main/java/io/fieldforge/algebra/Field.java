package io.fieldforge.algebra;

import io.fieldforge.InvalidInputException;
import io.fieldforge.internal.arithmetic.field.FieldArithmetic;
import io.fieldforge.internal.arithmetic.field.PrimeArithmetic;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.values.ElementCodec;
import io.fieldforge.internal.values.HostField;
import java.io.Serializable;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;

/**
 * A finite field. Two fields are equal if their arithmetic is, whatever their names.
 *
 * {@snippet :
 * Field field = PrimeField.of(BigInteger.valueOf(65_537));
 * FieldElement half = field.element(2).inverse();
 * byte[] encoded = half.toBytes(Encoding.BIG_ENDIAN);
 * }
 */
public abstract sealed class Field extends HostField.Owner implements Serializable
        permits PrimeField, QuadraticField, BinomialField {

    private final String name;

    Field(String name) {
        this.name = name;
    }

    /** Returns the catalogue's name, or one derived from the parameters. */
    public final String name() {
        return name;
    }

    /** Returns this field if it is prime, else the field that it extends. */
    public abstract PrimeField primeField();

    /** Returns how many elements of the prime field make one of this field. */
    public abstract int degree();

    /** Returns the size of one element in the given encoding. */
    public final int byteLength(Encoding encoding) {
        return new ElementCodec(this, encoding).length();
    }

    /** Returns the element 0. */
    public final FieldElement zero() {
        return new FieldElement(this, arithmetic().zero());
    }

    /** Returns the element 1. */
    public final FieldElement one() {
        return new FieldElement(this, arithmetic().one());
    }

    /** Returns the element {@code value} modulo p; it may be negative. */
    public final FieldElement element(long value) {
        PrimeArithmetic prime = arithmetic().prime();
        Rows words = Rows.of(arithmetic().zero());
        prime.setSigned(1, words, new long[] {value}, 0);
        prime.fromIntegers(1, words, words);
        return new FieldElement(this, words.words());
    }

    /**
     * Returns the element {@code value}, where −k stands for p − k.
     *
     * @throws InvalidInputException unless −p &lt; value &lt; p; {@link #reduce} takes any integer
     */
    public final FieldElement element(BigInteger value) {
        if (value.abs().compareTo(primeField().modulus()) >= 0) {
            throw new InvalidInputException(ElementCodec.pastModulus(this));
        }
        return reduce(value);
    }

    /** Returns the element {@code value} modulo p. */
    public final FieldElement reduce(BigInteger value) {
        return new FieldElement(this, arithmetic().valueOf(value));
    }

    /**
     * Returns the element that has these {@link FieldElement#coefficients}.
     *
     * @param coefficients as many elements of the prime field as the degree, lowest first
     * @throws InvalidInputException if there are more or fewer, or one is in another field
     */
    public final FieldElement fromCoefficients(List<FieldElement> coefficients) {
        if (coefficients.size() != degree()) {
            throw new InvalidInputException(
                    "an element of " + this + " has " + degree() + " coefficients, not " + coefficients.size());
        }
        Rows parts = primeField().arithmetic().rows(degree());
        for (int i = 0; i < degree(); i++) {
            parts.set(i, coefficients.get(i).in(primeField()).words());
        }
        return new FieldElement(this, parts.words());
    }

    /**
     * Returns an element of the prime field, or of this field, as one of this field.
     *
     * @throws InvalidInputException if it is in neither
     */
    public final FieldElement lift(FieldElement element) {
        FieldElement own = element.field().equals(primeField()) ? element : element.in(this);
        return new FieldElement(this, Arrays.copyOf(own.words(), arithmetic().words()));
    }

    /**
     * Reads one element.
     *
     * @throws InvalidInputException if the length is wrong or the value is past the modulus
     */
    public final FieldElement fromBytes(byte[] bytes, Encoding encoding) {
        return new FieldElement(this, new ElementCodec(this, encoding).decode(bytes));
    }

    /** Returns a uniform element drawn from {@code random}. */
    public abstract FieldElement random(Random random);

    @Override
    public final String toString() {
        return name;
    }

    /** @hidden */
    @Override
    @SuppressWarnings("InvalidBlockTag") // Error Prone does not know the tag.
    protected final long[] wordsOf(FieldElement element) {
        return element.in(this).words();
    }

    /** @hidden */
    @Override
    @SuppressWarnings("InvalidBlockTag") // Error Prone does not know the tag.
    protected final FieldElement elementOf(long[] words) {
        return new FieldElement(this, words);
    }

    final Object writeReplace() {
        return SerialForm.of(this);
    }

    final FieldArithmetic arithmetic() {
        return HostField.of(this).arithmetic();
    }

    /** A short label, the same in every run, for a thing with no name of its own. */
    static String fingerprint(BigInteger... parameters) {
        return HexFormat.of().toHexDigits(Arrays.hashCode(parameters));
    }
}
