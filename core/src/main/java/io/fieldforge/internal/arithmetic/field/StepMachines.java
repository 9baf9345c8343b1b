package io.fieldforge.internal.arithmetic.field;

import io.fieldforge.internal.compiler.ir.dataflow.Dataflow;
import io.fieldforge.internal.compiler.ir.dataflow.Recorder;
import io.fieldforge.internal.compiler.ir.dataflow.StepMachine;
import io.fieldforge.internal.compiler.ir.dataflow.Wire;
import io.fieldforge.internal.compiler.ir.formula.FieldType;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.compiler.target.CodeLevel;
import io.fieldforge.internal.compiler.target.InstructionSet;
import io.fieldforge.internal.compiler.target.bytecode.BytecodeMachine;
import io.fieldforge.internal.compiler.target.bytecode.BytecodePrinter;
import io.fieldforge.spi.Lazy;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The interpreters of one field. Each is printed on first need, and must give known answers before its first use. */
final class StepMachines {
    /** The cases of the check: more than a machine takes at once. */
    private static final int ROWS = 9;

    final Lazy<StepMachine> bytecode;
    final Lazy<Optional<StepMachine>> single;
    final Lazy<Optional<StepMachine>> acrossProducts;
    final Lazy<Optional<StepMachine>> acrossRows;
    private final PrimeArithmetic field;

    StepMachines(PrimeArithmetic field, BytecodePrinter printer) {
        this.field = field;
        bytecode = new Lazy<>(() -> new BytecodeMachine(field.radix(), printer));
        single = trusted(level -> level.printMachine(field.radix()));
        acrossProducts = trusted(level -> level.printLaneMachine(field.radix(), 1));
        acrossRows = trusted(level -> level.printLaneMachine(field.radix(), StepMachine.WIDTH));
    }

    private Lazy<Optional<StepMachine>> trusted(Function<InstructionSet, Optional<StepMachine>> print) {
        return new Lazy<>(() -> print.apply(CodeLevel.current().instructions())
                .filter(machine -> CodeLevel.isTrusted(
                        givesKnownAnswers(machine, 1) && givesKnownAnswers(machine, 2), "step machine")));
    }

    /** ((a − b)² + a)·b, in the prime field, and with u² = −1, which takes sums of products. */
    private boolean givesKnownAnswers(StepMachine machine, int degree) {
        BigInteger p = field.order();
        Recorder recorder = new Recorder(new FieldType.Quadratic(p, p.subtract(BigInteger.ONE)));
        Wire a = recorder.input(degree);
        Wire b = recorder.input(degree);
        Dataflow flow = recorder.finish(degree, List.of(a.sub(b).square().add(a).mul(b)));
        Optional<LinkedDataflow> linked = LinkedDataflow.of(field, machine, HostDataflow.timetable(machine, flow));
        Random random = new Random(1);
        List<BigInteger> values = IntStream.range(0, 4 * ROWS)
                .mapToObj(i -> i % 2 >= degree
                        ? BigInteger.ZERO
                        : i < 2 ? p.subtract(BigInteger.ONE) : new BigInteger(p.bitLength(), random).mod(p))
                .toList();
        Rows elements = field.rows(2 * degree * ROWS);
        IntStream.range(0, 2 * degree * ROWS).forEach(i -> elements.set(i, field.valueOf(values.get(2 * i / degree))));
        Rows rows = elements.every(2 * degree);
        linked.ifPresent(program -> program.run(ROWS, rows, rows));
        return linked.isEmpty()
                || IntStream.range(0, ROWS * degree)
                        .allMatch(i -> Arrays.equals(
                                field.valueOf(expected(values.subList(4 * (i / degree), values.size()))
                                        .get(i % degree)),
                                rows.skip(i % degree * field.words()).get(i / degree, field.words())));
    }

    private static List<BigInteger> expected(List<BigInteger> in) {
        BigInteger d0 = in.get(0).subtract(in.get(2));
        BigInteger d1 = in.get(1).subtract(in.get(3));
        BigInteger s0 = d0.pow(2).subtract(d1.pow(2)).add(in.get(0));
        BigInteger s1 = d0.multiply(d1).shiftLeft(1).add(in.get(1));
        return List.of(
                s0.multiply(in.get(2)).subtract(s1.multiply(in.get(3))),
                s0.multiply(in.get(3)).add(s1.multiply(in.get(2))));
    }
}
