package io.fieldforge.poly;

import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Field;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Ordering;

/** Takes polynomials modulo X^size − 1 to their values on the roots of unity, in bit-reversed order, where a product is element-wise. */
final class Spectra {
    private final Domain domain;

    /** The size is a power of two that the field has roots of unity for. */
    Spectra(Field field, long size) {
        // The root is named, as any will do, whichever the coefficients came from.
        domain = Domain.ofRoot(Domain.of(field, size).root(), size);
    }

    /** The spectrum of each row of coefficients. */
    FieldVector of(FieldVector rows, long rowLength) {
        return rows.paddedNtt(rowLength, domain, Ordering.NATURAL_TO_REVERSED);
    }

    FieldVector invertInPlace(FieldVector spectra) {
        return spectra.inverseNttInPlace(domain, Ordering.REVERSED_TO_NATURAL);
    }
}
