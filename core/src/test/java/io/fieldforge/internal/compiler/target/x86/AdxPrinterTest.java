package io.fieldforge.internal.compiler.target.x86;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.fieldforge.Samples;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.internal.compiler.ir.formula.FieldType;
import io.fieldforge.internal.compiler.ir.formula.Formula;
import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.formula.Term;
import io.fieldforge.internal.compiler.ir.limb.Radix;
import io.fieldforge.internal.compiler.ir.routine.KnownAnswers;
import io.fieldforge.internal.compiler.ir.routine.Routine;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class AdxPrinterTest {
    private static final BigInteger P = Bls12381.FP.modulus();

    /** Every count of words, each with no spare bit, one, two, and nearly a word of them. */
    static Stream<BigInteger> moduli() {
        return IntStream.rangeClosed(2, 7)
                .flatMap(words -> IntStream.of(0, 1, 2, 63).map(spare -> 64 * words - spare))
                .boxed()
                .flatMap(bits -> Stream.concat(
                        Samples.primes(bits).stream(),
                        bits == 448
                                ? Stream.of(510, 511).flatMap(wider -> Samples.primes(wider).stream())
                                : Stream.of()));
    }

    @BeforeEach
    void requireAdx() {
        assumeTrue(
                Processor.machineCodeProblem().isEmpty()
                        && Processor.current().problem(Processor.Extension.ADX).isEmpty(),
                "needs ADX");
    }

    @ParameterizedTest
    @MethodSource("moduli")
    void everyOperationMatchesBigInteger(BigInteger p) {
        Formula formula = Formula.of(new FieldType.Prime(p), 2, in -> {
            Term a = in.get(0);
            Term b = in.get(1);
            return List.of(
                    a.add(b),
                    a.sub(b),
                    a.mul(b),
                    a.square(),
                    b.neg(),
                    a,
                    a.neg().mul(b).add(b.mul(a.constant(-3))));
        });
        Radix radix = Radix.packed(p, 64);
        BigInteger unit = radix.toMontgomery(BigInteger.ONE).modInverse(p);
        // These are the words themselves, so the edges are those of the carries.
        List<BigInteger> values = Samples.integers(p, 20);
        Rows rows = Rows.allocate(values.size(), radix.limbs());
        IntStream.range(0, values.size()).forEach(i -> rows.set(i, radix.split(values.get(i))));
        Rows results = Rows.allocate(7 * values.size(), radix.limbs());
        Routine routine = AdxPrinter.print(formula, Layout.of(7, 1, 1)).orElseThrow();
        for (int j = 0; j < values.size(); j++) {
            routine.run(values.size(), results.every(7), rows.reversed(values.size()), rows.repeat(j));
            BigInteger b = values.get(j);
            List<BigInteger> expected = values.reversed().stream()
                    .flatMap(a -> Stream.of(
                            a.add(b),
                            a.subtract(b),
                            a.multiply(b).multiply(unit),
                            a.pow(2).multiply(unit),
                            b.negate(),
                            a,
                            a.multiply(unit)
                                    .add(BigInteger.valueOf(3))
                                    .multiply(b)
                                    .negate()))
                    .map(value -> value.mod(p))
                    .toList();
            assertEquals(
                    expected,
                    IntStream.range(0, expected.size())
                            .mapToObj(i -> radix.join(results.get(i, radix.limbs())))
                            .toList());
        }
    }

    @Test
    void aLongScanCrossesCallsInOrder() {
        int count = 10_000;
        Rows rows = Rows.allocate(count + 1, 6);
        sum().run(count, rows.from(1), rows, Rows.of(new long[] {1, 0, 0, 0, 0, 0}));
        assertEquals(count, rows.get(count, 6)[0]);
    }

    @Test
    void rowsOutsideTheirArrayAreRefused() {
        Routine sum = sum();
        Rows two = Rows.allocate(2, 6);
        for (Rows outside : List.of(
                two.from(1), two.from(-1), two.skip(1), two.reversed(1), new Rows(two.words(), 0, Integer.MAX_VALUE))) {
            assertThrows(IndexOutOfBoundsException.class, () -> sum.run(2, outside, two, two));
            assertThrows(IndexOutOfBoundsException.class, () -> sum.run(2, two, two, outside));
        }
        assertThrows(IllegalArgumentException.class, () -> sum.runOnce(new long[5], new long[6], new long[6]));
        assertThrows(IllegalArgumentException.class, () -> sum.runOnce(new long[6], new long[6], new long[5]));
    }

    @Test
    void knownAnswersTellARoutineFromAnother() {
        Formula difference =
                Formula.of(new FieldType.Prime(P), 2, in -> List.of(in.get(0).sub(in.get(1))));
        Layout layout = Layout.of(1, 1, 1);
        assertTrue(KnownAnswers.SINGLES.areGivenBy(
                AdxPrinter.print(difference, layout).orElseThrow(), difference, layout));
        assertFalse(KnownAnswers.SINGLES.areGivenBy(sum(), difference, layout));
    }

    private static Routine sum() {
        return AdxPrinter.print(
                        Formula.of(
                                new FieldType.Prime(P),
                                2,
                                in -> List.of(in.get(0).add(in.get(1)))),
                        Layout.of(1, 1, 1))
                .orElseThrow();
    }
}
