package io.fieldforge.internal.backend;

import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** An NTT or a point FFT of each row of a domain's size. */
public record Transform(Domain domain, Way way, Order in, Order out) {
    /** From coefficients to values, or back. */
    public enum Way {
        FORWARD,
        INVERSE
    }

    /** The order of a row's items. */
    public enum Order {
        NATURAL,
        REVERSED
    }

    public boolean isInverse() {
        return way == Way.INVERSE;
    }

    /** The same transform over the prime field, if the domain lies there. */
    public Optional<Transform> ofCoefficients() {
        List<FieldElement> root = domain.root().coefficients();
        List<FieldElement> shift = domain.shift().coefficients();
        if (root.size() == 1) {
            return Optional.of(this);
        }
        if (!Stream.of(root, shift).flatMap(all -> all.stream().skip(1)).allMatch(FieldElement::isZero)) {
            return Optional.empty();
        }
        return Optional.of(
                new Transform(Domain.ofRoot(root.getFirst(), domain.size()).coset(shift.getFirst()), way, in, out));
    }

    /** The root that the butterflies take their twiddles from. Here and in the scale, a short power is quicker than an inversion. */
    public FieldElement root() {
        return isInverse() ? domain.root().pow(domain.size() - 1) : domain.root();
    }

    /** Coefficient i is multiplied by scale·ratioⁱ: before the butterflies, or in an inverse transform after them. */
    public FieldElement scale() {
        Field field = domain.field();
        if (!isInverse()) {
            return field.one();
        }
        BigInteger half = field.primeField().modulus().shiftRight(1).add(BigInteger.ONE);
        return field.element(half).pow(domain.logSize());
    }

    public FieldElement ratio() {
        return isInverse() && !domain.shift().isOne() ? domain.shift().inverse() : domain.shift();
    }
}
