package io.fieldforge.limb;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.Samples;
import io.fieldforge.algebra.PrimeField;
import java.lang.classfile.ClassFile;
import java.lang.classfile.MethodModel;
import java.lang.classfile.attribute.CodeAttribute;
import java.math.BigInteger;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LimbProgramTest {
    static Stream<BigInteger> moduli() {
        return Stream.concat(
                Samples.fields().stream()
                        .map(field -> field.primeField().modulus())
                        .distinct(),
                Samples.WIDTHS.stream().flatMap(bits -> Samples.primes(bits).stream()));
    }

    @ParameterizedTest
    @MethodSource("moduli")
    void carryChainsMatchBigInteger(BigInteger p) {
        for (int limbBits : p.bitLength() > 512 ? List.of(64) : List.of(32, 64)) {
            Radix radix = Radix.packed(p, limbBits);
            BigInteger unit = radix.toMontgomery(BigInteger.ONE).modInverse(p);
            check(radix, CarryChains.add(radix), (a, b) -> a.add(b));
            check(radix, CarryChains.subtract(radix), (a, b) -> a.subtract(b));
            check(radix, CarryChains.multiply(radix), (a, b) -> a.multiply(b).multiply(unit));
            check(radix, CarryChains.square(radix), (a, _) -> a.multiply(a).multiply(unit));
            if (radix.holds(2)) {
                check(
                        radix,
                        CarryChains.sumOfProducts(radix, 2),
                        (a, b) -> a.multiply(b).add(b.multiply(b)).multiply(unit));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("moduli")
    void bytecodeMatchesTheInterpreter(BigInteger p) {
        Radix radix = Radix.unsaturated(p);
        LimbRoutines routines = LimbRoutines.generate(radix);
        LimbProgram product = ColumnSums.multiply(radix);
        for (BigInteger value : Samples.integers(p, 2)) {
            long[] a = radix.split(value);
            long[] b = radix.split(p.subtract(BigInteger.ONE));
            long[] expected = Interpreter.run(product, a, b);
            routines.multiply(a, a, b);
            assertArrayEquals(expected, a);
        }
    }

    @Test
    void everyMethodIsSmallEnoughForTheJit() {
        // The code depends on the number of limbs, and is longest when no limb of the modulus is zero.
        for (int bits = PrimeField.MAX_BITS; bits > 1; bits -= 16) {
            BigInteger modulus = BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.valueOf(3));
            for (MethodModel method : ClassFile.of()
                    .parse(LimbRoutines.classFile(Radix.unsaturated(modulus)))
                    .methods()) {
                int bytes = ((CodeAttribute) method.code().orElseThrow()).codeLength();
                assertTrue(bytes < 8000, method.methodName() + " has " + bytes + " bytes at " + bits + " bits");
            }
        }
    }

    @Test
    void theInterpreterRefusesABorrowAsACarry() {
        ProgramBuilder program = new ProgramBuilder(Radix.packed(BigInteger.valueOf(7), 32), 32);
        Value a = program.operand().getFirst();
        Value sum = program.chained(Step.Op.ADD, program.chained(Step.Op.SUBTRACT, a, a, true), a, false);
        assertThrows(IllegalStateException.class, () -> Interpreter.run(program.build(List.of(sum)), new long[] {1}));
    }

    private static void check(Radix radix, LimbProgram program, BinaryOperator<BigInteger> expected) {
        List<BigInteger> values = Samples.integers(radix.modulus(), 6);
        for (int i = 0; i < values.size(); i++) {
            BigInteger a = values.get(i);
            for (BigInteger b : List.of(a, values.get(3), values.get((7 * i + 1) % values.size()))) {
                long[] result =
                        Interpreter.run(program, radix.split(a), radix.split(b), radix.split(b), radix.split(b));
                assertEquals(expected.apply(a, b).mod(radix.modulus()), radix.join(result), () -> a + " and " + b);
            }
        }
    }
}
