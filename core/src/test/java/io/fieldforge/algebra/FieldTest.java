package io.fieldforge.algebra;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.InvalidInputException;
import io.fieldforge.Naive;
import io.fieldforge.Samples;
import io.fieldforge.reference.NaiveField;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FieldTest {
    static Stream<Field> fields() {
        Stream<PrimeField> primes = Samples.WIDTHS.stream()
                .flatMap(bits -> Samples.primes(bits).stream())
                .map(PrimeField::of);
        return Stream.concat(
                Samples.fields().stream(),
                primes.flatMap(field -> field.bits() % 64 > 1
                        ? Stream.of(field)
                        : Stream.of(field, QuadraticField.of(field.generator()))));
    }

    @ParameterizedTest
    @MethodSource("fields")
    void arithmeticMatchesTheReference(Field field) {
        NaiveField naive = Naive.field(field);
        List<FieldElement> values = Samples.elements(field, 8);
        for (FieldElement a : values) {
            List<BigInteger> x = Naive.of(a);
            assertEquals(naive.sub(naive.of(0), x), Naive.of(a.neg()));
            assertEquals(naive.add(x, x), Naive.of(a.doubled()));
            assertEquals(naive.mul(x, x), Naive.of(a.square()));
            for (FieldElement b : values) {
                List<BigInteger> y = Naive.of(b);
                assertEquals(naive.add(x, y), Naive.of(a.add(b)));
                assertEquals(naive.sub(x, y), Naive.of(a.sub(b)));
                assertEquals(naive.mul(x, y), Naive.of(a.mul(b)));
            }
            if (!a.isZero()) {
                assertEquals(
                        naive.div(Naive.of(values.getLast()), x),
                        Naive.of(values.getLast().div(a)));
            }
        }
        for (long small : new long[] {0, -1, Long.MIN_VALUE, Long.MAX_VALUE}) {
            assertEquals(naive.of(small), Naive.of(field.element(small)));
        }
    }

    @ParameterizedTest
    @MethodSource("fields")
    void powersAndRootsMatchTheReference(Field field) {
        NaiveField naive = Naive.field(field);
        BigInteger half = field.primeField().modulus().pow(field.degree()).shiftRight(1);
        for (FieldElement a : Samples.elements(field, 3).subList(10, 15)) {
            List<BigInteger> euler = naive.pow(Naive.of(a), half);
            assertEquals(euler, Naive.of(a.pow(half)));
            assertEquals(!euler.equals(naive.of(-1)), a.sqrt().isPresent());
            assertTrue(List.of(a, a.neg()).contains(a.square().sqrt().orElseThrow()));
        }
        assertEquals(field.zero(), field.zero().sqrt().orElseThrow());
        assertEquals(field.one(), field.zero().pow(0));
        assertEquals(
                naive.div(naive.of(1), naive.of(8)), Naive.of(field.element(2).pow(-3)));
    }

    @Test
    void aModulusWithNoSpareBitLosesNoCarry() {
        BigInteger p = Secp256k1.FP.modulus();
        FieldElement last = Secp256k1.FP.element(-1);
        assertEquals(BigInteger.ONE, last.square().toBigInteger());
        assertEquals(p.subtract(BigInteger.TWO), last.add(last).toBigInteger());
        assertEquals(
                p.add(BigInteger.ONE).shiftRight(1),
                Secp256k1.FP.element(2).inverse().toBigInteger());
    }

    @Test
    void divisionByZeroThrows() {
        assertThrows(ArithmeticException.class, () -> Bn254.FR.one().div(Bn254.FR.zero()));
        assertThrows(ArithmeticException.class, () -> Bn254.FP2.zero().pow(-1));
    }

    @Test
    void theCatalogueHoldsPrimesAndNonResidues() {
        for (String name : Catalogue.fieldNames()) {
            Field field = Catalogue.field(name);
            assertEquals(name, field.name());
            assertEquals(
                    field,
                    field instanceof QuadraticField extension
                            ? QuadraticField.of(extension.nonResidue())
                            : PrimeField.of(field.primeField().modulus())
                                    .withGenerator(field.primeField().generator()));
        }
    }

    @Test
    void defaultRootsAreThoseOfTheEcosystems() {
        assertEquals(
                "0x16a2a19edfe81f20d09b681922c813b4b63683508c2280b93829971f439f0d2b",
                Domain.of(Bls12381.FR, 1L << 32).root().toString());
        assertEquals(
                new BigInteger("19103219067921713944291392827692070036145651957329286315305642004821462161904"),
                Domain.of(Bn254.FR, 1 << 28).root().toBigInteger());
        assertEquals(
                BigInteger.valueOf(1753635133440165772L),
                Domain.of(SmallFields.GOLDILOCKS, 1L << 32).root().toBigInteger());
        assertEquals(
                "0x1a427a41", Domain.of(SmallFields.BABY_BEAR, 1 << 27).root().toString());
        assertEquals(
                BigInteger.valueOf(5),
                PrimeField.of(Bls12381.FR.modulus()).generator().toBigInteger());
    }

    @Test
    void badParametersAreRefused() {
        PrimeField field = Bn254.FR;
        byte[] tooLarge = field.modulus().toByteArray();
        Stream.<Executable>of(
                        () -> PrimeField.of(BigInteger.TWO),
                        () -> PrimeField.of(BigInteger.ONE),
                        () -> PrimeField.of(BigInteger.valueOf(-7)),
                        () -> PrimeField.of(BigInteger.valueOf(561)),
                        () -> PrimeField.of(BigInteger.ONE.shiftLeft(1279).subtract(BigInteger.ONE)),
                        () -> QuadraticField.of(field.element(4)),
                        () -> QuadraticField.of(field.zero()),
                        () -> field.withGenerator(field.element(9)),
                        () -> field.element(field.modulus()),
                        () -> field.fromBytes(tooLarge, Encoding.BIG_ENDIAN),
                        () -> field.fromBytes(new byte[31], Encoding.BIG_ENDIAN),
                        () -> field.one().add(Bn254.FP.one()),
                        () -> Domain.of(field, 3),
                        () -> Domain.of(field, 0),
                        () -> Domain.of(field, 1L << 29),
                        () -> Domain.ofRoot(Domain.of(field, 4).root(), 8),
                        () -> Domain.of(field, 4).coset(field.zero()),
                        () -> Catalogue.field("bn-254"))
                .forEach(call -> assertThrows(InvalidInputException.class, call));
    }
}
