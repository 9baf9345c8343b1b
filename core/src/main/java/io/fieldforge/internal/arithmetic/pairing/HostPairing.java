package io.fieldforge.internal.arithmetic.pairing;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.internal.arithmetic.curve.Projective;
import io.fieldforge.internal.arithmetic.field.FieldArithmetic;
import io.fieldforge.internal.arithmetic.field.HostDataflow;
import io.fieldforge.internal.compiler.ir.dataflow.Dataflow;
import io.fieldforge.internal.compiler.ir.dataflow.Recorder;
import io.fieldforge.internal.compiler.ir.dataflow.Wire;
import io.fieldforge.internal.values.HostField;
import io.fieldforge.internal.values.Wires;
import io.fieldforge.spi.Workers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The dataflows of one pairing, which the host and every device run. A value of Fp12 is the words of its coefficients of 1, w, ..., w⁵. Each
 * dataflow is recorded on first need. Thread-safe.
 */
public final class HostPairing {
    /** The most pairs that share their squarings. Sixteen would save another 3%, for twice the slots. */
    private static final int MAX_PAIRS = 8;

    /** The elements of the prime field in a value. */
    public static final int VALUE_ELEMENTS = 2 * Fp12.DEGREE;

    /** Recording the longer loops and the lines takes a new process 30 ms, which they save only in hundreds of pairs. */
    private static final int FIRST_PAIRS = 16;

    private final AtomicLong pairsSoFar = new AtomicLong();
    private final Owner owner;
    private final Curve g2;
    private final Twist twist;
    private final MillerLoop loop;
    private final Map<String, HostDataflow> flows = new ConcurrentHashMap<>();

    /** A pairing's superclass, which keeps these out of its public members. */
    public abstract static class Owner {
        private final HostPairing host;

        protected Owner(Curve g2, Twist twist) {
            host = new HostPairing(this, g2, twist);
        }

        protected abstract Pairing.MillerValue millerValueOf(long[] words);

        protected abstract Pairing.Value valueOf(long[] words);
    }

    private HostPairing(Owner owner, Curve g2, Twist twist) {
        this.owner = owner;
        this.g2 = g2;
        this.twist = twist;
        loop = new MillerLoop(twist);
    }

    public static HostPairing of(Owner pairing) {
        return pairing.host;
    }

    public Twist twist() {
        return twist;
    }

    public Pairing.MillerValue millerValue(long[] words) {
        return owner.millerValueOf(words);
    }

    public Pairing.Value value(long[] words) {
        return owner.valueOf(words);
    }

    /** How many of some pairs should share a loop, if it takes so many loops to fill the lanes, threads or device. */
    public static int pairsPerLoop(long pairs, long loopsToFill) {
        return Integer.highestOneBit(Math.clamp(pairs / loopsToFill, 1, MAX_PAIRS));
    }

    /** Counts some pairs, and says whether the process has seen too few to repay any dataflow but that of a single pair. */
    public boolean isAmongFirst(int pairs) {
        return pairsSoFar.get() <= FIRST_PAIRS && pairsSoFar.addAndGet(pairs) <= FIRST_PAIRS;
    }

    /** The loops that fill the host. */
    public int loopsToFill() {
        return Workers.threads() * HostField.of(g2.baseField()).arithmetic().lanes();
    }

    /** The words of 1. */
    public long[] one() {
        FieldArithmetic field = HostField.of(g2.baseField()).arithmetic();
        return Arrays.copyOf(field.one(), Fp12.DEGREE * field.words());
    }

    /** From the P of each pair, then the Q of each of the first, then the {@link #lines} of the others, whose P is finite. */
    public HostDataflow millerLoop(int plain, int prepared) {
        return flow("loop " + plain + " " + prepared, recorder -> {
            List<Wire> ps = Stream.generate(() -> recorder.input(1))
                    .limit(2L * (plain + prepared))
                    .toList();
            List<MillerLoop.Pair> pairs = new ArrayList<>();
            for (int i = 0; i < plain + prepared; i++) {
                Wire x = ps.get(2 * i);
                Wire y = ps.get(2 * i + 1);
                pairs.add(
                        i < plain
                                ? plainPair(x, y, recorder.input(2), recorder.input(2))
                                : new MillerLoop.Pair(x, y, givenLines(recorder)));
            }
            return recorder.finish(2, loop.product(pairs).coefficients());
        });
    }

    /** From a finite Q to two coefficients of each of its lines, in which y has the coefficient 1. */
    public HostDataflow lines() {
        return flow("lines", recorder -> {
            Projective q = Wires.equation(recorder, g2).point(recorder.input(2), recorder.input(2));
            // All are drawn before any is divided, so that the inversions come together.
            List<MillerLoop.Line> lines =
                    Stream.generate(loop.linesOf(q)).limit(loop.lineCount()).toList();
            List<Wire> scales = lines.stream().map(line -> line.ofY().inverse()).toList();
            return recorder.finish(
                    2,
                    IntStream.range(0, lines.size())
                            .boxed()
                            .flatMap(i -> Stream.of(
                                            lines.get(i).ofX(), lines.get(i).constant())
                                    .map(scales.get(i)::mul))
                            .toList());
        });
    }

    /** From that many values to their product. */
    public HostDataflow product(int factors) {
        return flow(
                "product " + factors,
                recorder -> recorder.finish(
                        2,
                        Stream.generate(() -> value(recorder))
                                .limit(factors)
                                .reduce(Fp12::mul)
                                .orElseThrow()
                                .coefficients()));
    }

    /** For a value of the target group. */
    public HostDataflow square() {
        return flow(
                "square",
                recorder ->
                        recorder.finish(2, value(recorder).cyclotomicSquare().coefficients()));
    }

    public HostDataflow finalExponentiation() {
        return flow(
                "power",
                recorder -> recorder.finish(
                        2, new FinalExponentiation(twist).apply(value(recorder)).coefficients()));
    }

    private HostDataflow flow(String name, Function<Recorder, Dataflow> record) {
        return flows.computeIfAbsent(name, _ -> Wires.dataflow(g2.baseField(), record));
    }

    private Fp12 value(Recorder recorder) {
        return Fp12.of(twist.xi(recorder), _ -> recorder.input(2));
    }

    /** A pair with infinity becomes (0, 0) and the generator. Each line's value is then in a subfield, and none is zero. */
    private MillerLoop.Pair plainPair(Wire x, Wire y, Wire qx, Wire qy) {
        Recorder recorder = x.recorder();
        Wire counts = qy.mul(y).isZero().not();
        Projective q = Wires.equation(recorder, g2)
                .point(
                        counts.select(qx, Wires.of(recorder, g2.generator().x())),
                        counts.select(qy, Wires.of(recorder, g2.generator().y())));
        return new MillerLoop.Pair(counts.mul(x), counts.mul(y), loop.linesOf(q));
    }

    private Supplier<MillerLoop.Line> givenLines(Recorder recorder) {
        Iterator<MillerLoop.Line> lines = Stream.generate(
                        () -> new MillerLoop.Line(recorder.constant(1), recorder.input(2), recorder.input(2)))
                .limit(loop.lineCount())
                .toList()
                .iterator();
        return lines::next;
    }
}
