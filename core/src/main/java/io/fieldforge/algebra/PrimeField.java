package io.fieldforge.algebra;

import io.fieldforge.InvalidInputException;
import io.fieldforge.internal.arithmetic.field.FieldArithmetic;
import io.fieldforge.internal.arithmetic.field.PrimeArithmetic;
import io.fieldforge.internal.arithmetic.field.WeightedSums;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.spi.Lazy;
import io.fieldforge.spi.Workers;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The integers modulo an odd prime. */
public final class PrimeField extends Field {
    /** The size of the largest modulus. */
    public static final int MAX_BITS = 1024;

    private static final int PRIMALITY_CERTAINTY = 100;

    private final BigInteger modulus;
    private final BigInteger generator;
    private final int hash;

    /** The generator's root of unity of order 2^k, for each k. */
    private final transient Lazy<List<FieldElement>> rootsOfUnity = new Lazy<>(this::findRootsOfUnity);

    /** The field that {@link #withGenerator} made this one from. They share their generated code. */
    private final @Nullable PrimeField original;

    private PrimeField(String name, BigInteger modulus, BigInteger generator, @Nullable PrimeField original) {
        super(name);
        this.original = original;
        this.modulus = modulus;
        this.generator = generator;
        this.hash = modulus.hashCode();
    }

    /**
     * Returns the field of a modulus, with the least non-residue as its {@link #generator}.
     *
     * @param modulus the prime p
     * @throws InvalidInputException unless the modulus is an odd prime of at most {@value #MAX_BITS} bits
     */
    public static PrimeField of(BigInteger modulus) {
        if (modulus.bitLength() > MAX_BITS) {
            throw new InvalidInputException(
                    "the modulus has " + modulus.bitLength() + " bits, and the limit is " + MAX_BITS);
        }
        if (modulus.signum() < 0 || !modulus.testBit(0) || !modulus.isProbablePrime(PRIMALITY_CERTAINTY)) {
            throw new InvalidInputException("the modulus must be an odd prime, and " + modulus + " is not");
        }
        String name = "f" + modulus.bitLength() + "-" + fingerprint(modulus);
        return new PrimeField(name, modulus, PrimeArithmetic.leastNonResidue(modulus), null);
    }

    static PrimeField known(String name, int generator, String hexModulus) {
        return new PrimeField(name, new BigInteger(hexModulus, 16), BigInteger.valueOf(generator), null);
    }

    /**
     * Returns an equal field whose roots of unity come from another generator.
     *
     * @param generator an element of this field that is not a square
     * @throws InvalidInputException if {@code generator} is a square, whose powers miss the largest roots
     */
    public PrimeField withGenerator(FieldElement generator) {
        if (PrimeArithmetic.isSquare(generator.in(this).toBigInteger(), modulus)) {
            throw new InvalidInputException(
                    "a generator must not be a square, and " + generator.toBigInteger() + " is one in " + this);
        }
        return new PrimeField(name(), modulus, generator.toBigInteger(), original == null ? this : original);
    }

    /**
     * Returns the extension in which u^degree = {@code nonResidue}. For degree 2, that is a {@link QuadraticField}.
     *
     * @param degree from 2 to {@value BinomialField#MAX_DEGREE}
     * @param nonResidue an element of this field for which X^degree − nonResidue is irreducible
     * @throws InvalidInputException if the degree is outside that range, or the polynomial has factors
     */
    public Field extension(int degree, FieldElement nonResidue) {
        BigInteger value = nonResidue.in(this).toBigInteger();
        if (degree < 2 || degree > BinomialField.MAX_DEGREE) {
            throw new InvalidInputException(
                    "an extension has a degree from 2 to " + BinomialField.MAX_DEGREE + ", not " + degree);
        }
        if (degree == 2) {
            return QuadraticField.of(nonResidue);
        }
        // Theorem 3.75 of Lidl and Niederreiter's Finite Fields.
        for (int prime : new int[] {2, 3, 5, 7}) {
            BigInteger[] parts = modulus.subtract(BigInteger.ONE).divideAndRemainder(BigInteger.valueOf(prime));
            if (degree % prime == 0
                    && (parts[1].signum() != 0
                            || value.modPow(parts[0], modulus).bitLength() <= 1)) {
                throw new InvalidInputException("X^%s - %s has factors, as %2$s is something to the power %s in %s"
                        .formatted(degree, value, prime, this));
            }
        }
        if (degree % 4 == 0 && twoAdicity() < 2) {
            throw new InvalidInputException(
                    "every X^" + degree + " - w has factors in " + this + ", as p - 1 is no multiple of 4");
        }
        return new BinomialField(name() + "-ext" + degree + "-" + fingerprint(value), this, degree, value);
    }

    /** Returns the prime p. */
    public BigInteger modulus() {
        return modulus;
    }

    /** Returns the bit length of p. */
    public int bits() {
        return modulus.bitLength();
    }

    /** Returns the largest k for which 2^k divides p − 1. */
    public int twoAdicity() {
        return modulus.subtract(BigInteger.ONE).getLowestSetBit();
    }

    /** Returns the non-residue g that gives the default root of unity of order n, g^((p−1)/n). */
    public FieldElement generator() {
        return reduce(generator);
    }

    /**
     * Reads integers as rows with an entry for each weight, and returns Σ weights[i]·row[i] of each, on the host. That takes one product for each
     * entry, and makes no element of it.
     *
     * @throws InvalidInputException if a weight is in another field, or the integers are not a whole number of rows
     */
    public List<FieldElement> weightedSums(long[] integers, List<FieldElement> weights) {
        int length = weights.size();
        if (length == 0 || integers.length % length != 0) {
            throw new InvalidInputException(
                    "a length of " + integers.length + " is not a whole number of rows of " + length);
        }
        Rows factors = arithmetic().rows(length);
        int index = 0;
        for (FieldElement weight : weights) {
            factors.set(index++, weight.in(this).words());
        }
        FieldElement[] totals = new FieldElement[integers.length / length];
        Workers.forRange(totals.length, Math.ceilDiv(WeightedSums.GRAIN, length), (from, to) -> {
            WeightedSums sums = new WeightedSums(arithmetic().prime());
            for (int row = (int) from; row < to; row++) {
                for (int done = 0; done < length; done += WeightedSums.PLACES) {
                    sums.add(
                            Math.min(WeightedSums.PLACES, length - done),
                            integers,
                            row * length + done,
                            factors.from(done));
                }
                totals[row] = new FieldElement(this, sums.takeTotal().get(0, factors.step()));
            }
        });
        return List.of(totals);
    }

    @Override
    public PrimeField primeField() {
        return this;
    }

    @Override
    public int degree() {
        return 1;
    }

    @Override
    public FieldElement random(Random random) {
        BigInteger value = modulus;
        while (value.compareTo(modulus) >= 0) {
            value = new BigInteger(bits(), random);
        }
        return reduce(value);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof PrimeField field && modulus.equals(field.modulus));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    /** @hidden */
    @Override
    @SuppressWarnings("InvalidBlockTag") // Error Prone does not know the tag.
    protected FieldArithmetic generateArithmetic() {
        return original == null ? new PrimeArithmetic(modulus) : original.arithmetic();
    }

    /** Whether the caller named the generator, through {@link #withGenerator}. */
    boolean hasChosenGenerator() {
        return original != null;
    }

    /** For a size that the field has. */
    FieldElement rootOfUnity(int logSize) {
        return rootsOfUnity.get().get(logSize);
    }

    private List<FieldElement> findRootsOfUnity() {
        FieldElement highest = generator().pow(modulus.shiftRight(twoAdicity()));
        return Stream.iterate(highest, FieldElement::square)
                .limit(twoAdicity() + 1L)
                .toList()
                .reversed();
    }
}
