package io.fieldforge.poly;

import io.fieldforge.compute.FieldVector;

/**
 * One level of a {@link ProductTree}: for each node, the monic polynomial of the node that it is paired with. Rows of coefficients leave the
 * leading 1 out. Each method leaves its temporaries to the caller's {@link Scope#tidy}.
 */
sealed interface Siblings {
    /** The product of each pair of nodes. */
    FieldVector parents();

    /** For each node of degree d, coefficients d up to 2d of its parent's row times its sibling. */
    FieldVector descend(FieldVector parents);

    /** For each pair, the sum of each node's row times its sibling. */
    FieldVector ascend(FieldVector children);

    /** The signs are 1 in their first half and −1 in their second, and at least twice as many as the degree. */
    static Siblings of(FieldVector nodes, long degree, FieldVector signs) {
        FieldVector swapped = nodes.rotate(nodes.length() / 2);
        if (!Multiplication.hasDomainFor(nodes.field(), 2 * degree)) {
            return new AsCoefficients(swapped, degree);
        }
        try (swapped) {
            Spectra spectra = new Spectra(nodes.field(), 2 * degree);
            // In the order of a spectrum, these are the values of the leading term.
            FieldVector leading = signs.slice(signs.length() / 2 - degree, signs.length() / 2 + degree);
            return new AsValues(spectra.of(swapped, degree).addRowsInPlace(leading), spectra, degree);
        }
    }

    /** The transform that made the parents is kept, and serves each later product. */
    record AsValues(FieldVector values, Spectra spectra, long degree) implements Siblings {
        /** Modulo X^2d − 1, the leading term of a product is 1. */
        @Override
        public FieldVector parents() {
            return spectra.invertInPlace(
                    lower(values).mul(upper(values)).subInPlace(values.field().one()));
        }

        /** What wraps around falls below the coefficients that are kept. */
        @Override
        public FieldVector descend(FieldVector parents) {
            return spectra.invertInPlace(values.mulRows(spectra.of(parents, 2 * degree)))
                    .columns(2 * degree, degree, 2 * degree);
        }

        @Override
        public FieldVector ascend(FieldVector children) {
            FieldVector products = spectra.of(children, degree).mulInPlace(values);
            return spectra.invertInPlace(lower(products).add(upper(products)));
        }
    }

    /** For a field with too few roots of unity. */
    record AsCoefficients(FieldVector rows, long degree) implements Siblings {
        @Override
        public FieldVector parents() {
            return Multiplication.rowProducts(lower(rows), upper(rows), degree)
                    .addInPlace(timesLeadingTerm(lower(rows).add(upper(rows))));
        }

        @Override
        public FieldVector descend(FieldVector parents) {
            FieldVector twice = parents.repeat(2);
            FieldVector low = twice.columns(2 * degree, 0, degree);
            FieldVector high = twice.columns(2 * degree, degree, 2 * degree);
            return low.add(Multiplication.rowProducts(low, rows, degree).columns(2 * degree, degree, 2 * degree))
                    .addInPlace(Multiplication.rowProducts(high, rows, degree).columns(2 * degree, 0, degree));
        }

        @Override
        public FieldVector ascend(FieldVector children) {
            FieldVector products =
                    Multiplication.rowProducts(children, rows, degree).addInPlace(timesLeadingTerm(children));
            return lower(products).add(upper(products));
        }

        private FieldVector timesLeadingTerm(FieldVector factors) {
            return factors.columns(degree, -degree, degree);
        }
    }

    private static FieldVector lower(FieldVector level) {
        return level.slice(0, level.length() / 2);
    }

    private static FieldVector upper(FieldVector level) {
        return level.slice(level.length() / 2, level.length());
    }
}
