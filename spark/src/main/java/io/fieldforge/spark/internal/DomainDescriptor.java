package io.fieldforge.spark.internal;

import io.fieldforge.algebra.Domain;
import java.io.Serializable;
import java.math.BigInteger;
import java.util.List;

/** What makes a domain again on an executor. */
record DomainDescriptor(FieldDescriptor field, long size, List<BigInteger> root, List<BigInteger> shift)
        implements Serializable {
    static DomainDescriptor of(Domain domain) {
        return new DomainDescriptor(
                FieldDescriptor.of(domain.field()),
                domain.size(),
                FieldDescriptor.describe(domain.root()),
                FieldDescriptor.describe(domain.shift()));
    }

    Domain domain() {
        return Domain.ofRoot(field.element(root), size).coset(field.element(shift));
    }
}
