package io.fieldforge.algebra;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.internal.ElementCodec;
import io.fieldforge.algebra.internal.HostField;
import io.fieldforge.arithmetic.FieldArithmetic;
import io.fieldforge.routine.Rows;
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
public abstract sealed class Field permits PrimeField, QuadraticField, BinomialField {

    private final String name;
    private final HostField host = new HostField(
            this::generateArithmetic, element -> element.in(this).words(), words -> new FieldElement(this, words));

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

    /**
     * Returns the size of one element in the given encoding.
     *
     * @param encoding the layout of the bytes
     */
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

    /**
     * Returns the element {@code value} modulo p; it may be negative.
     *
     * @param value the integer
     */
    public final FieldElement element(long value) {
        return reduce(BigInteger.valueOf(value));
    }

    /**
     * Returns the element {@code value}, where −k stands for p − k.
     *
     * @param value the integer
     * @throws InvalidInputException unless −p &lt; value &lt; p; {@link #reduce} takes any integer
     */
    public final FieldElement element(BigInteger value) {
        if (value.abs().compareTo(primeField().modulus()) >= 0) {
            throw new InvalidInputException(ElementCodec.pastModulus(this));
        }
        return reduce(value);
    }

    /**
     * Returns the element {@code value} modulo p.
     *
     * @param value the integer
     */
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
     * @param element the element
     * @throws InvalidInputException if it is in neither
     */
    public final FieldElement lift(FieldElement element) {
        FieldElement own = element.field().equals(primeField()) ? element : element.in(this);
        return new FieldElement(this, Arrays.copyOf(own.words(), arithmetic().words()));
    }

    /**
     * Reads one element.
     *
     * @param bytes the encoded bytes
     * @param encoding the layout of the bytes
     * @throws InvalidInputException if the length is wrong or the value is past the modulus
     */
    public final FieldElement fromBytes(byte[] bytes, Encoding encoding) {
        return new FieldElement(this, new ElementCodec(this, encoding).decode(bytes));
    }

    /**
     * Returns a uniform element drawn from {@code random}.
     *
     * @param random the source of randomness
     */
    public abstract FieldElement random(Random random);

    @Override
    public final String toString() {
        return name;
    }

    abstract FieldArithmetic generateArithmetic();

    final FieldArithmetic arithmetic() {
        return host.arithmetic();
    }

    /** A short label, the same in every run, for a thing with no name of its own. */
    static String fingerprint(BigInteger... parameters) {
        return HexFormat.of().toHexDigits(Arrays.hashCode(parameters));
    }
}
