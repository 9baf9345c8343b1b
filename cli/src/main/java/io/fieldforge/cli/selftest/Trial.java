package io.fieldforge.cli.selftest;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.BinomialField;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.QuadraticField;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.reference.NaiveField;
import io.fieldforge.reference.NaivePolynomials;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.Stream;

/** One run of a check: its scope, its seeded inputs, and its comparisons with the reference. */
final class Trial {
    private final Scope scope;
    private final boolean plantsError;
    private final Random random = new Random(1);

    /** A result differs from the reference. */
    static final class Mismatch extends RuntimeException {
        Mismatch(String message) {
            super(message);
        }
    }

    Trial(Scope scope, boolean plantsError) {
        this.scope = scope;
        this.plantsError = plantsError;
    }

    Trial withPlantedError() {
        return new Trial(scope, true);
    }

    Scope scope() {
        return scope;
    }

    /** Random values, led by those at the edges of the field. */
    List<BigInteger> integers(PrimeField field, int length) {
        BigInteger p = field.modulus();
        return Stream.concat(
                        Stream.of(p.subtract(BigInteger.ONE), BigInteger.ZERO, BigInteger.ONE, p.shiftRight(1)),
                        new NaivePolynomials(p).random(length, random).stream())
                .limit(length)
                .toList();
    }

    FieldElement element(Field field) {
        return field.random(random);
    }

    FieldVector vector(Field field, List<BigInteger> integers) {
        return scope.vector(field, integers.stream().map(field::reduce).toList());
    }

    void expect(String what, List<BigInteger> expected, FieldVector actual) {
        expect(what, expected, integers(actual.toList()));
    }

    <T> void expect(String what, List<T> expected, List<T> actual) {
        List<T> wanted = new ArrayList<>(expected);
        if (plantsError) {
            wanted.set(wanted.size() / 2, expected.getFirst());
        }
        int index = Arrays.mismatch(wanted.toArray(), actual.toArray());
        if (index >= 0) {
            throw new Mismatch(what + ": first wrong index " + index);
        }
    }

    void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new Mismatch(otherwise);
        }
    }

    void expectRefusalAt(long index, String what, Runnable call) {
        try {
            call.run();
        } catch (InvalidInputException e) {
            require(
                    e.index().equals(OptionalLong.of(index)),
                    what + " is at index " + index + ", but: " + e.getMessage());
            return;
        }
        throw new Mismatch(what + " was not refused");
    }

    static List<BigInteger> integers(List<FieldElement> elements) {
        return elements.stream()
                .flatMap(element -> element.coefficients().stream())
                .map(FieldElement::toBigInteger)
                .toList();
    }

    static NaiveField reference(Field field) {
        FieldElement beta = switch (field) {
            case PrimeField prime -> prime.zero();
            case QuadraticField extension -> extension.nonResidue();
            case BinomialField extension -> extension.nonResidue();
        };
        return new NaiveField(field.primeField().modulus(), field.degree(), beta.toBigInteger());
    }
}
