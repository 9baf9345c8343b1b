package io.fieldforge.internal.compiler.target.bytecode;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.Samples;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.internal.compiler.ir.formula.FieldType;
import io.fieldforge.internal.compiler.ir.formula.Formula;
import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.formula.Node;
import io.fieldforge.internal.compiler.ir.formula.Residues;
import io.fieldforge.internal.compiler.ir.formula.Term;
import io.fieldforge.internal.compiler.ir.limb.Radix;
import io.fieldforge.internal.compiler.ir.routine.Routine;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.reference.NaivePolynomials;
import java.lang.classfile.ClassFile;
import java.lang.classfile.MethodModel;
import java.lang.classfile.attribute.CodeAttribute;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class BytecodePrinterTest {
    static Stream<BigInteger> moduli() {
        return Samples.WIDTHS.stream().flatMap(bits -> Samples.primes(bits).stream());
    }

    @ParameterizedTest
    @MethodSource("moduli")
    void aPrintedLoopMatchesTheInterpreterInPlace(BigInteger p) {
        Formula formula = Formula.of(new FieldType.Prime(p), 2, in -> {
            Term a = in.get(0);
            Term b = in.get(1);
            return List.of(
                    b.square().add(a.constant(-7)).neg(), a.mul(b).sub(a.add(b).mul(a.sub(b))));
        });
        Radix radix = Radix.packed(p, 64);
        List<BigInteger> values = Samples.integers(p, 6);
        Rows rows = Rows.allocate(values.size(), radix.limbs());
        IntStream.range(0, values.size()).forEach(i -> rows.set(i, radix.split(radix.toMontgomery(values.get(i)))));
        new BytecodePrinter(p).print(formula, Layout.of(2, 2)).run(values.size() / 2, rows.every(2), rows.every(2));
        for (int i = 0; i < values.size(); i++) {
            BigInteger expected = formula.evaluate(new Residues(p), values.subList(i - i % 2, values.size())::get)
                    .get(i % 2);
            assertEquals(radix.toMontgomery(expected), radix.join(rows.get(i, radix.limbs())));
        }
    }

    @Test
    void everyMethodIsSmallEnoughForTheJit() {
        // The code depends on the number of limbs, and is longest when no limb of the modulus is zero.
        for (int bits = PrimeField.MAX_BITS - 2; bits > 64; bits -= 48) {
            BytecodePrinter printer =
                    new BytecodePrinter(BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.valueOf(3)));
            for (Node.Op op : Node.Op.values()) {
                for (MethodModel method : ClassFile.of()
                        .parse(LimbRoutine.classFile(printer.operation(op)))
                        .methods()) {
                    int bytes = ((CodeAttribute) method.code().orElseThrow()).codeLength();
                    assertTrue(bytes < 8000, op + " has " + bytes + " bytes at " + bits + " bits");
                }
            }
        }
    }

    /** Each way of moving has a loop of its own in a one-word field. Rows may also feed later ones. */
    @Test
    void everySpecialisedLoopTakesItsRowsInOrder() {
        Random random = new Random(1);
        for (BigInteger p :
                List.of(SmallFields.BABY_BEAR.modulus(), Samples.primes(32).get(1), SmallFields.GOLDILOCKS.modulus())) {
            Routine product = new BytecodePrinter(p)
                    .print(
                            Formula.of(
                                    new FieldType.Prime(p),
                                    2,
                                    in -> List.of(in.get(0).mul(in.get(1)))),
                            Layout.of(1, 1, 1));
            BigInteger unit = Radix.packed(p, 64).toMontgomery(BigInteger.ONE).modInverse(p);
            for (int trial = 0; trial < 1000; trial++) {
                long[][] expected = Stream.generate(() -> new NaivePolynomials(p)
                                .random(64, random).stream()
                                        .mapToLong(BigInteger::longValue)
                                        .toArray())
                        .limit(2)
                        .toArray(long[][]::new);
                long[][] actual = {expected[0].clone(), expected[1].clone()};
                int[][] shapes = Stream.generate(
                                () -> new int[] {random.nextInt(2), random.nextInt(2), (random.nextInt(4) + 1) % 3})
                        .limit(3)
                        .toArray(int[][]::new);
                BiFunction<long[][], Integer, Rows> rows =
                        (arrays, k) -> new Rows(arrays[shapes[k][0]], shapes[k][1], shapes[k][2]);
                product.run(20, rows.apply(actual, 0), rows.apply(actual, 1), rows.apply(actual, 2));
                for (int row = 0; row < 20; row++) {
                    BigInteger a = new BigInteger(
                            Long.toUnsignedString(rows.apply(expected, 1).get(row, 1)[0]));
                    BigInteger b = new BigInteger(
                            Long.toUnsignedString(rows.apply(expected, 2).get(row, 1)[0]));
                    rows.apply(expected, 0).set(row, new long[] {
                        a.multiply(b).multiply(unit).mod(p).longValue()
                    });
                }
                assertArrayEquals(expected, actual, () -> Arrays.deepToString(shapes));
            }
        }
    }
}
