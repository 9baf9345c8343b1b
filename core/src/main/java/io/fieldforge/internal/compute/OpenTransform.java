package io.fieldforge.internal.compute;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.internal.values.DomainRoot;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A transform on a field's default root that has not been undone yet. Data remembers these, and so does whatever is computed
 * from it. Equal fields can have different defaults, and going back with the other's root would give wrong values and no sign
 * of it. A root or a generator that the caller chose is never questioned.
 */
record OpenTransform(PrimeField field, FieldElement generator, boolean inverse) {

    /** What is open once data with the transforms {@code open} has gone through one more. */
    static Set<OpenTransform> after(Set<OpenTransform> open, Domain domain, boolean inverse) {
        PrimeField field = domain.field().primeField();
        if (!DomainRoot.isDefault(domain)) {
            return Set.of();
        }
        boolean undoes = false;
        for (OpenTransform earlier : open) {
            if (earlier.inverse != inverse && earlier.field.equals(field)) {
                earlier.requireSameRoot(field, domain.size());
                undoes = true;
            }
        }
        return undoes ? Set.of() : Set.of(new OpenTransform(field, field.generator(), inverse));
    }

    static Set<OpenTransform> union(Set<OpenTransform> a, Set<OpenTransform> b) {
        if (a.isEmpty() || b.isEmpty() || a.equals(b)) {
            return a.isEmpty() ? b : a;
        }
        return Stream.concat(a.stream(), b.stream()).collect(Collectors.toUnmodifiableSet());
    }

    private void requireSameRoot(PrimeField other, long size) {
        if (!generator.equals(other.generator()) && !Domain.of(field, size).equals(Domain.of(other, size))) {
            throw new InvalidInputException(
                    ("this data was transformed with the roots of %s, from the generator %s, and those of the equal field %s come from %s;"
                                    + " use one of the two for both directions, or name the root with Domain.ofRoot")
                            .formatted(
                                    field,
                                    generator.toBigInteger(),
                                    other,
                                    other.generator().toBigInteger()));
        }
    }
}
