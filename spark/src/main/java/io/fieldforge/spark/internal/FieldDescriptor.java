package io.fieldforge.spark.internal;

import io.fieldforge.algebra.BinomialField;
import io.fieldforge.algebra.Catalogue;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.QuadraticField;
import java.io.Serializable;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What makes a field again on an executor. */
public record FieldDescriptor(String name, BigInteger modulus, int degree, BigInteger nonResidue)
        implements Serializable {
    private static final Map<FieldDescriptor, Field> MADE = new ConcurrentHashMap<>();

    public static FieldDescriptor of(Field field) {
        FieldElement nonResidue = switch (field) {
            case PrimeField _ -> field.zero();
            case QuadraticField quadratic -> quadratic.nonResidue();
            case BinomialField binomial -> binomial.nonResidue();
        };
        return new FieldDescriptor(
                field.name(), field.primeField().modulus(), field.degree(), nonResidue.toBigInteger());
    }

    static List<BigInteger> describe(FieldElement element) {
        return element.coefficients().stream().map(FieldElement::toBigInteger).toList();
    }

    public Field field() {
        return MADE.computeIfAbsent(this, FieldDescriptor::make);
    }

    FieldElement element(List<BigInteger> coefficients) {
        return field().fromCoefficients(
                        coefficients.stream().map(field().primeField()::element).toList());
    }

    private Field make() {
        if (Catalogue.fieldNames().contains(name)
                || Catalogue.binomialFieldNames().contains(name)) {
            return Catalogue.field(name);
        }
        PrimeField prime = PrimeField.of(modulus);
        return degree == 1 ? prime : prime.extension(degree, prime.element(nonResidue));
    }
}
