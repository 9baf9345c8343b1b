package io.fieldforge.algebra;

import io.fieldforge.InvalidInputException;
import io.fieldforge.internal.values.DomainRoot;
import java.io.Serializable;
import java.math.BigInteger;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The points shift·rootⁱ for i below a power of two, which is the order of root: a subgroup, or a coset of one.
 *
 * {@snippet :
 * Domain subgroup = Domain.of(Bn254.FR, 1024);
 * Domain coset = subgroup.coset(Bn254.FR.generator());
 * FieldVector values = scope.random(Bn254.FR, 1024, 1).ntt(coset);
 * }
 */
public final class Domain extends DomainRoot.Owner implements Serializable {
    private static final int MAX_LOG_SIZE = 62;

    private final long size;
    private final FieldElement root;
    private final FieldElement shift;

    private Domain(long size, FieldElement root, FieldElement shift, boolean defaultRoot) {
        super(defaultRoot);
        this.size = size;
        this.root = root;
        this.shift = shift;
    }

    /**
     * Returns the subgroup of the default root, g^((p−1)/size) for the prime field's generator g.
     *
     * <p>Equal fields can have different generators, and so different roots: {@code PrimeField.of(r)} has 5 where
     * {@code Bls12381.FR} has 7. Transforming a vector with the default of one and back with that of the other is
     * refused.
     *
     * @param size the number of points, a power of two
     * @throws InvalidInputException unless size is a power of two that divides p − 1
     */
    public static Domain of(Field field, long size) {
        PrimeField prime = field.primeField();
        int logSize = logOf(size, prime, prime.twoAdicity());
        return new Domain(size, field.lift(prime.rootOfUnity(logSize)), field.one(), !prime.hasChosenGenerator());
    }

    /**
     * Returns the subgroup of the caller's own root.
     *
     * @param root a root of unity whose order is {@code size}
     * @param size the number of points, a power of two
     * @throws InvalidInputException unless size is a power of two, and exactly the order of root
     */
    public static Domain ofRoot(FieldElement root, long size) {
        Field field = root.field();
        FieldElement one = field.one();
        int largest = field.primeField()
                .modulus()
                .pow(field.degree())
                .subtract(BigInteger.ONE)
                .getLowestSetBit();
        if (logOf(size, field, largest) == 0
                ? !root.isOne()
                : !root.pow(size / 2).equals(one.neg())) {
            throw new InvalidInputException(root + " is not a root of unity of order exactly " + size);
        }
        return new Domain(size, root, one, false);
    }

    /**
     * Returns this domain with every point multiplied by {@code factor}.
     *
     * @param factor an element of the domain's field
     * @throws InvalidInputException if factor is zero
     */
    public Domain coset(FieldElement factor) {
        if (factor.isZero()) {
            throw new InvalidInputException("the shift of a coset must not be zero");
        }
        return new Domain(size, root, shift.mul(factor), DomainRoot.isDefault(this));
    }

    /** Returns the field of the points. */
    public Field field() {
        return root.field();
    }

    /** Returns the number of points. */
    public long size() {
        return size;
    }

    /** Returns log₂ of the size. */
    public int logSize() {
        return Long.numberOfTrailingZeros(size);
    }

    /** Returns the ratio of each point to the one before. */
    public FieldElement root() {
        return root;
    }

    /** Returns the first point: 1, except in a coset. */
    public FieldElement shift() {
        return shift;
    }

    /**
     * Returns the point shift·root^index.
     *
     * @param index the index of the point, from 0
     */
    public FieldElement element(long index) {
        return shift.mul(root.pow(index));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Domain domain && root.equals(domain.root) && shift.equals(domain.shift);
    }

    @Override
    public int hashCode() {
        return Objects.hash(root, shift);
    }

    @Override
    public String toString() {
        return (shift.isOne() ? "subgroup" : "coset") + " of 2^" + logSize() + " points in " + field();
    }

    private static int logOf(long size, Field field, int twoAdicity) {
        int largest = Math.min(twoAdicity, MAX_LOG_SIZE);
        if (size <= 0 || Long.bitCount(size) != 1) {
            throw new InvalidInputException(
                    "a domain's size must be a power of two, not %s; the largest in %s is 2^%s = %s"
                            .formatted(size, field, largest, 1L << largest));
        }
        if (size > 1L << largest) {
            throw new InvalidInputException("%s has no root of unity of order %s: its largest power of two is 2^%s = %s"
                    .formatted(field, size, largest, 1L << largest));
        }
        return Long.numberOfTrailingZeros(size);
    }

    private Object writeReplace() {
        return new SerialForm.OfDomain(size, root, shift, DomainRoot.isDefault(this));
    }
}
