package io.fieldforge.internal.compiler.ir.limb;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.fieldforge.Samples;
import java.math.BigInteger;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LimbProgramTest {
    static Stream<BigInteger> moduli() {
        // A lowest limb of 1 has a reduction of its own, here with no spare bit and with many.
        Stream<BigInteger> endingInOne = Stream.of(63, 96, 128, 200, 256)
                .map(bits -> Stream.iterate(
                                BigInteger.ONE
                                        .shiftLeft(bits)
                                        .subtract(BigInteger.valueOf(3)
                                                .pow(bits / 2)
                                                .shiftRight(32)
                                                .shiftLeft(32))
                                        .add(BigInteger.ONE),
                                candidate -> candidate.subtract(BigInteger.ONE.shiftLeft(32)))
                        .filter(candidate -> candidate.isProbablePrime(40))
                        .findFirst()
                        .orElseThrow());
        return Stream.concat(
                Stream.concat(
                        endingInOne,
                        Samples.fields().stream()
                                .map(field -> field.primeField().modulus())
                                .distinct()),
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
    void wordProgramsMatchBigInteger(BigInteger p) {
        Radix radix = Radix.packed(p, 64);
        BigInteger unit = radix.toMontgomery(BigInteger.ONE).modInverse(p);
        check(radix, onWords(p, (program, in) -> program.add(in.get(0), in.get(1))), BigInteger::add);
        check(radix, onWords(p, (program, in) -> program.subtract(in.get(0), in.get(1))), BigInteger::subtract);
        check(
                radix,
                onWords(p, (program, in) -> program.multiply(in.get(0), in.get(1))),
                (a, b) -> a.multiply(b).multiply(unit));
        check(
                radix,
                onWords(p, (program, in) -> program.square(in.get(0))),
                (a, _) -> a.multiply(a).multiply(unit));
        if (WordProgram.fusesProducts(p)) {
            check(
                    radix,
                    onWords(p, WordProgram::sumOfProducts),
                    (a, b) -> a.add(b).multiply(b).multiply(unit));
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

    private static LimbProgram onWords(
            BigInteger p, BiFunction<WordProgram, List<List<Value>>, List<Value>> operation) {
        WordProgram program = new WordProgram(p);
        return program.build(operation.apply(
                program,
                IntStream.range(0, 4)
                        .mapToObj(operand -> program.input(operand, 0))
                        .toList()));
    }
}
