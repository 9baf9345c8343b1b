package io.fieldforge.internal.backend;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.P256;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.internal.arithmetic.field.HostDataflow;
import io.fieldforge.internal.compiler.ir.dataflow.Wire;
import io.fieldforge.internal.compute.Region;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.internal.values.Wires;
import io.fieldforge.testing.Machine;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Random dataflows against integers, in fields of every kind of limb. Few rows and many take different interpreters. */
class DataflowTest {
    private static final int INPUTS = 5;
    private static final int OUTPUTS = 4;

    static Stream<Arguments> fieldsOnDevices() {
        Stream<PrimeField> wide = IntStream.of(65, 128, 260, 416, 511, 521)
                .mapToObj(bits -> PrimeField.of(BigInteger.probablePrime(bits, new Random(bits))));
        return Stream.concat(
                        Stream.of(SmallFields.KOALA_BEAR, SmallFields.GOLDILOCKS, Bn254.FP, P256.FP, Bls12381.FP), wide)
                .flatMap(field -> Machine.devices().stream()
                        .filter(device -> device.equals("cpu") || field.bits() <= 256)
                        .map(device -> Arguments.of(field, device)));
    }

    /** One program, on wires or on integers. */
    private record Algebra<T>(
            BinaryOperator<T> add, BinaryOperator<T> sub, BinaryOperator<T> mul, List<UnaryOperator<T>> unary) {
        List<T> run(List<T> inputs) {
            Random random = new Random(1);
            List<T> values = new ArrayList<>(inputs);
            for (int i = 0; i < 400; i++) {
                T a = values.get(values.size() - 1 - random.nextInt(INPUTS));
                T b = values.get(random.nextInt(values.size()));
                values.add(
                        switch (i % 8) {
                            case 0, 1 -> add.apply(a, b);
                            case 2, 3 -> sub.apply(a, b);
                            case 4, 5, 6 -> mul.apply(a, b);
                            default ->
                                add.apply(
                                        b,
                                        unary.get(random.nextInt(unary.size())).apply(a));
                        });
            }
            // Lanes do not reduce sums, so these would outgrow their limbs.
            values.add(Stream.iterate(values.getLast(), value -> add.apply(value, value))
                    .skip(70)
                    .findFirst()
                    .orElseThrow());
            return values.subList(values.size() - OUTPUTS, values.size());
        }
    }

    @ParameterizedTest
    @MethodSource("fieldsOnDevices")
    void givesWhatIntegersGive(PrimeField field, String device) {
        BigInteger p = field.modulus();
        Algebra<BigInteger> integers = new Algebra<>(
                (a, b) -> a.add(b).mod(p),
                (a, b) -> a.subtract(b).mod(p),
                (a, b) -> a.multiply(b).mod(p),
                List.of(
                        a -> a.pow(2),
                        a -> a.modPow(p.subtract(BigInteger.TWO), p),
                        a -> a.signum() == 0 ? BigInteger.ONE : BigInteger.ZERO,
                        a -> a.and(BigInteger.ONE),
                        a -> a.multiply(BigInteger.valueOf(-7)),
                        a -> a.add(BigInteger.valueOf(Long.MAX_VALUE))));
        Algebra<Wire> wires = new Algebra<>(
                Wire::add,
                Wire::sub,
                Wire::mul,
                List.of(
                        Wire::square,
                        Wire::inverse,
                        Wire::isZero,
                        Wire::sign,
                        a -> a.mul(a.constant(-7)),
                        a -> a.add(a.constant(Long.MAX_VALUE))));
        HostDataflow flow = Wires.dataflow(
                field,
                recorder -> recorder.finish(
                        1,
                        wires.run(Stream.generate(() -> recorder.input(1))
                                .limit(INPUTS)
                                .toList())));
        Random random = new Random(2);
        try (Engine engine = Engine.open(device);
                Scope scope = engine.scope()) {
            for (int rows : new int[] {1, 43, 1, 7}) {
                List<FieldElement> inputs = IntStream.range(0, rows * INPUTS)
                        .mapToObj(i -> i % 40 < 12 ? field.element(random.nextInt(3) - 1) : field.random(random))
                        .toList();
                FieldVector in = scope.vector(field, inputs);
                FieldVector out = scope.zeros(field, (long) rows * OUTPUTS);
                Region.of(out).inspect(call -> {
                    Span first = call.read(Region.of(in));
                    call.stream()
                            .field(field)
                            .run(new DataflowJob(flow, rows, call.write(Region.of(out)), first, first.slice(0, 0)));
                });
                assertEquals(
                        inputs.stream()
                                .map(FieldElement::toBigInteger)
                                .gather(Gatherers.windowFixed(INPUTS))
                                .flatMap(row -> integers.run(row).stream())
                                .toList(),
                        out.toList().stream().map(FieldElement::toBigInteger).toList());
            }
        }
    }
}
