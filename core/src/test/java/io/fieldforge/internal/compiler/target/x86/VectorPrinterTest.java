package io.fieldforge.internal.compiler.target.x86;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.Samples;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Secp256k1;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.internal.arithmetic.field.FieldArithmetic;
import io.fieldforge.internal.arithmetic.field.PrimeArithmetic;
import io.fieldforge.internal.arithmetic.field.Recipe;
import io.fieldforge.internal.compiler.ir.formula.FieldType;
import io.fieldforge.internal.compiler.ir.formula.Formula;
import io.fieldforge.internal.compiler.ir.formula.GroupLaw;
import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.formula.Residues;
import io.fieldforge.internal.compiler.ir.formula.Term;
import io.fieldforge.internal.compiler.ir.lanes.LaneProgram;
import io.fieldforge.internal.compiler.ir.lanes.Motion;
import io.fieldforge.internal.compiler.ir.limb.Radix;
import io.fieldforge.internal.compiler.ir.routine.KnownAnswers;
import io.fieldforge.internal.compiler.ir.routine.Routine;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class VectorPrinterTest {
    private static final int OUTPUTS = 10;
    private static final int ROWS = 32;

    static Stream<BigInteger> oneWord() {
        return Stream.concat(
                Stream.of(2, 5, 30, 31, 33, 62, 63, 64).flatMap(bits -> Samples.primes(bits).stream()),
                Stream.of(SmallFields.GOLDILOCKS.modulus(), SmallFields.BABY_BEAR.modulus()));
    }

    /** With 13 words, the limbs have no bit more than the words. */
    static Stream<BigInteger> wide() {
        return Stream.concat(
                Stream.of(65, 128, 191, 254, 255, 256, 320, 384, 447, 512, 832)
                        .map(bits -> Samples.primes(bits).get(bits % 3)),
                Stream.of(Bls12381.FP.modulus(), Secp256k1.FP.modulus()));
    }

    @ParameterizedTest
    @MethodSource("oneWord")
    void oneWordFieldsMatchBigInteger(BigInteger p) throws IOException {
        for (VectorUnit unit : VectorUnit.values()) {
            check(p, unit, Processor.Extension.valueOf(unit.name()), Motion.UNIT);
        }
    }

    @ParameterizedTest
    @MethodSource("wide")
    void wideFieldsMatchBigInteger(BigInteger p) throws IOException {
        check(p, VectorUnit.AVX512, Processor.Extension.IFMA, Motion.STRIDED);
    }

    /** Whether a value is reduced depends on the room between p and R, and on all that led to the value. */
    @ParameterizedTest
    @ValueSource(ints = {65, 125, 126, 127, 128, 253, 254, 255, 256, 381, 830, 832, 1024})
    void lazyReductionMatchesBigIntegerOnExtremeValues(int bits) throws IOException {
        BigInteger p = Samples.primes(bits).get(1);
        Random random = new Random(bits);
        for (int trial = 0; trial < (bits > 512 ? 1 : 4); trial++) {
            checkOnExtremeValues(Formula.of(new FieldType.Prime(p), 4, in -> randomSteps(in, random)), random);
        }
        checkOnExtremeValues(
                Formula.of(new FieldType.Prime(p), 4, in -> {
                    Term sum = in.get(0).mul(in.get(1)).add(in.get(2).mul(in.get(3)));
                    Term difference = in.get(0).sub(in.get(1));
                    return List.of(
                            sum.times(1 << 14), difference.times((1 << 14) - 1).square());
                }),
                random);
    }

    private static List<Term> randomSteps(List<Term> in, Random random) {
        List<Term> values = new ArrayList<>(in);
        Supplier<Term> any = () -> values.get(random.nextInt(values.size()));
        for (int step = 0; step < 24; step++) {
            Term recent = values.get(values.size() - 1 - random.nextInt(2));
            values.add(
                    switch (random.nextInt(10)) {
                        case 0 -> recent.mul(any.get());
                        case 1 -> recent.square();
                        case 2 -> any.get().mul(recent).sub(any.get().mul(any.get()));
                        case 3 -> recent.neg();
                        case 4 -> recent.add(recent.constant(-1));
                        case 5, 6 -> recent.add(any.get());
                        case 7 -> recent.sub(any.get());
                        default -> any.get().sub(recent);
                    });
        }
        return List.of(any.get(), any.get(), any.get(), values.getLast());
    }

    /** The first rows have every choice of 0 and p − 1 for their four words, and the others are near those or at an edge of the limbs. */
    private static void checkOnExtremeValues(Formula formula, Random random) throws IOException {
        BigInteger p = formula.type().modulus();
        Radix radix = Radix.packed(p, 64);
        BigInteger inverseOfR = radix.toMontgomery(BigInteger.ONE).modInverse(p);
        List<BigInteger> edges = Samples.integers(p, 4);
        List<BigInteger> inputs = IntStream.range(0, 4 * ROWS)
                .mapToObj(i -> i < 4 * 16
                        ? BigInteger.valueOf(-(i / 4 >> i % 4 & 1)).mod(p)
                        : edges.get(random.nextInt(edges.size())))
                .toList();
        List<BigInteger> expected = IntStream.range(0, ROWS)
                .mapToObj(row -> formula.evaluate(
                        new Residues(p),
                        i -> inputs.get(4 * row + i).multiply(inverseOfR).mod(p)))
                .flatMap(List::stream)
                .map(radix::toMontgomery)
                .toList();
        Rows rows = Rows.allocate(inputs.size(), radix.limbs());
        IntStream.range(0, inputs.size()).forEach(i -> rows.set(i, radix.split(inputs.get(i))));
        int outputs = formula.outputs().size();
        for (Routine routine : routines(
                formula,
                Layout.of(outputs, 4),
                VectorUnit.AVX512,
                Processor.Extension.IFMA,
                List.of(Motion.STRIDED, Motion.STRIDED))) {
            Rows results = Rows.allocate(expected.size(), radix.limbs());
            routine.run(ROWS, results.every(outputs), rows.every(4));
            assertEquals(
                    expected,
                    IntStream.range(0, expected.size())
                            .mapToObj(i -> radix.join(results.get(i, radix.limbs())))
                            .toList());
        }
    }

    /** The formulas of an MSM keep far more values alive than there are registers. */
    @Test
    void theGroupLawMatchesTheInterpreter() throws IOException {
        Layout layout = Layout.of(3, 3, 2);
        for (BigInteger p : List.of(Bls12381.FP.modulus(), SmallFields.GOLDILOCKS.modulus())) {
            Formula sum = Formula.of(
                    new FieldType.Prime(p),
                    5,
                    in -> GroupLaw.add(GroupLaw.Jacobian.of(in), GroupLaw.Affine.of(in, 3))
                            .coordinates());
            int words = Radix.packed(p, 64).limbs();
            VectorUnit unit = words > 1 ? VectorUnit.AVX512 : VectorUnit.AVX2;
            for (Routine routine :
                    routines(sum, layout, unit, Processor.Extension.IFMA, Collections.nCopies(3, Motion.STRIDED))) {
                assertTrue(KnownAnswers.SINGLES.areGivenBy(
                        routine, sum, layout, 16, operand -> layout.extent(operand) * words));
            }
        }
    }

    /** A chain of products keeps its values signed, and a sum of two must not. */
    @Test
    void pairsMatchTheInterpreter() throws IOException {
        Layout layout = Layout.of(3, 1, 1, 2);
        for (BigInteger p : oneWord().filter(prime -> prime.bitLength() < 32).toList()) {
            Formula formula = Formula.of(new FieldType.Prime(p), 4, in -> {
                Term cube = in.get(0).square().mul(in.get(0));
                Term other = in.get(1).neg().mul(in.get(2));
                return List.of(cube.square().mul(other), cube.mul(other).add(other.mul(in.get(3))), cube.sub(other));
            });
            List<Motion> motions = List.of(Motion.STRIDED, Motion.UNIT, Motion.FIXED, Motion.STRIDED);
            IntUnaryOperator steps = operand -> operand == 2 ? 0 : layout.extent(operand);
            for (VectorUnit unit : VectorUnit.values()) {
                Processor.Extension needed = Processor.Extension.valueOf(unit.name());
                for (Routine routine :
                        routines(LaneProgram.ofPairs(formula, layout), layout, 1, unit, needed, motions)) {
                    assertTrue(KnownAnswers.PAIRS.areGivenBy(routine, formula, layout, 16, steps));
                    assertFalse(KnownAnswers.PAIRS.areGivenBy(routine, offByOne(formula), layout, 16, steps));
                }
            }
        }
    }

    private static Formula offByOne(Formula formula) {
        return Formula.of(
                formula.type(),
                formula.inputs(),
                in -> formula.evaluate(in.getFirst().builder(), in::get).stream()
                        .map(result -> result.add(result.constant(1)))
                        .toList());
    }

    /** Where lanes would read a row before its neighbour has written it, they must not run. */
    @Test
    void overlappingRowsGiveWhatOneRowAtATimeGives() {
        FieldArithmetic field = new PrimeArithmetic(SmallFields.BABY_BEAR.modulus());
        Routine routine = field.routine(Recipe.MULTIPLY_ADD);
        Random random = new Random(1);
        for (int trial = 0; trial < 3000; trial++) {
            long[] actual = random.longs(600, 0, 1 << 30).toArray();
            long[] expected = actual.clone();
            int common = random.nextInt(-3, 4);
            int[] steps = IntStream.range(0, 4)
                    .map(_ -> random.nextInt(4) == 0 ? random.nextInt(-2, 3) : common)
                    .toArray();
            int[] starts = random.ints(4, 240, 360).toArray();
            int count = random.nextInt(70);
            BiFunction<long[], Integer, Rows> rows = (words, i) -> new Rows(words, starts[i], steps[i]);
            routine.run(
                    count, rows.apply(actual, 0), rows.apply(actual, 1), rows.apply(actual, 2), rows.apply(actual, 3));
            for (int row = 0; row < count; row++) {
                routine.run(
                        1,
                        rows.apply(expected, 0).from(row),
                        rows.apply(expected, 1).from(row),
                        rows.apply(expected, 2).from(row),
                        rows.apply(expected, 3).from(row));
            }
            assertArrayEquals(expected, actual);
        }
    }

    @Test
    void anExtensionNeedsTheSystemToSaveItsRegisters() {
        assertEquals(Optional.empty(), new Processor(-1, 0x07).problem(Processor.Extension.AVX2));
        assertEquals(
                Optional.of("the system does not save the registers of IFMA"),
                new Processor(-1, 0x07).problem(Processor.Extension.IFMA));
        assertEquals(
                Optional.of("the processor lacks AVX-512 F or DQ"),
                new Processor(1 << 16, 0xe7).problem(Processor.Extension.AVX512));
    }

    /** The values are the words themselves, so the edges are those of the carries. */
    private static void check(BigInteger p, VectorUnit unit, Processor.Extension needed, Motion forward)
            throws IOException {
        BigInteger half = BigInteger.TWO.modInverse(p);
        BigInteger sixteenth = half.pow(4).negate();
        Formula formula = Formula.of(new FieldType.Prime(p), 2, in -> {
            Term a = in.get(0);
            Term b = in.get(1);
            return List.of(
                    a.add(b),
                    a.sub(b),
                    a.mul(b),
                    a.square(),
                    a.square().mul(a).mul(b.square()),
                    b.neg(),
                    a,
                    a.neg().mul(b).add(b.mul(a.constant(-3))),
                    a.mul(a.builder().constant(half)),
                    a.mul(a.builder().constant(sixteenth)));
        });
        Radix radix = Radix.packed(p, 64);
        int words = radix.limbs();
        BigInteger inverseOfR = radix.toMontgomery(BigInteger.ONE).modInverse(p);
        List<BigInteger> values = Samples.integers(p, ROWS).subList(0, ROWS);
        Rows rows = Rows.allocate(ROWS, words);
        IntStream.range(0, ROWS).forEach(i -> rows.set(i, radix.split(values.get(i))));
        for (Routine routine : routines(
                formula, Layout.of(OUTPUTS, 1, 1), unit, needed, List.of(Motion.STRIDED, forward, Motion.FIXED))) {
            for (int j : new int[] {0, 1, 3, 6, 11, 12}) {
                Rows results = Rows.allocate(OUTPUTS * ROWS, words);
                routine.run(ROWS, results.every(OUTPUTS).reversed(ROWS), rows, rows.repeat(j));
                BigInteger b = values.get(j);
                List<BigInteger> expected = values.reversed().stream()
                        .flatMap(a -> Stream.of(
                                a.add(b),
                                a.subtract(b),
                                a.multiply(b).multiply(inverseOfR),
                                a.pow(2).multiply(inverseOfR),
                                a.pow(3).multiply(b.pow(2)).multiply(inverseOfR.pow(4)),
                                b.negate(),
                                a,
                                a.multiply(inverseOfR)
                                        .add(BigInteger.valueOf(3))
                                        .multiply(b)
                                        .negate(),
                                a.multiply(half),
                                a.multiply(sixteenth)))
                        .map(value -> value.mod(p))
                        .toList();
                assertEquals(
                        expected,
                        IntStream.range(0, expected.size())
                                .mapToObj(i -> radix.join(results.get(i, words)))
                                .toList());
            }
        }
    }

    /** The emulator, and the code itself where the processor can run it. */
    private static List<Routine> routines(
            Formula formula, Layout layout, VectorUnit unit, Processor.Extension needed, List<Motion> motions)
            throws IOException {
        int words = Radix.packed(formula.type().modulus(), 64).limbs();
        return routines(LaneProgram.of(formula, layout), layout, words, unit, needed, motions);
    }

    private static List<Routine> routines(
            LaneProgram program,
            Layout layout,
            int words,
            VectorUnit unit,
            Processor.Extension needed,
            List<Motion> motions)
            throws IOException {
        byte[] code = new VectorPrinter(unit, program, motions).function().orElseThrow();
        List<Routine> routines =
                new ArrayList<>(List.of(new Emulator(code, unit.lanes(), unit.lanes() * program.rowsPerLane())));
        if (Processor.machineCodeProblem().isEmpty()
                && Processor.current().problem(needed).isEmpty()) {
            routines.add(
                    VectorPrinter.print(unit, program, motions, layout, words).orElseThrow());
        }
        return routines;
    }
}
