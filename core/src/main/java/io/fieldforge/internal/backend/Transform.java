package io.fieldforge.internal.backend;

import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.FieldElement;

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

    /** The root that the butterflies take their twiddles from. */
    public FieldElement root() {
        return isInverse() ? domain.root().inverse() : domain.root();
    }

    /** Coefficient i is multiplied by scale·ratioⁱ: before the butterflies, or in an inverse transform after them. */
    public FieldElement scale() {
        return isInverse()
                ? domain.field().element(domain.size()).inverse()
                : domain.field().one();
    }

    public FieldElement ratio() {
        return isInverse() && !domain.shift().isOne() ? domain.shift().inverse() : domain.shift();
    }
}
