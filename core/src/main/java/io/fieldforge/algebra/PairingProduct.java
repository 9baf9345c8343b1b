package io.fieldforge.algebra;

import io.fieldforge.InvalidInputException;
import io.fieldforge.internal.arithmetic.pairing.HostPairing;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Some pairs of points, whose pairings are to be multiplied. It is for one thread at a time.
 *
 * {@snippet :
 * Pairing e = Bls12381.PAIRING;
 * Point p = e.g1().generator();
 * Pairing.Prepared fixed = e.prepare(e.g2().generator());
 * Pairing.MillerValue left = e.pairs().add(p.mul(6), fixed).millerLoop();
 * Pairing.MillerValue right = e.pairs().add(p.mul(-2), fixed.point().mul(3)).millerLoop();
 * boolean holds = left.mul(right).finalExponentiation().isOne();
 * }
 */
public final class PairingProduct {
    /** So many pairs always share a loop: its lanes are then filled with their products. */
    private static final int FEW_PAIRS = 4;

    private final Pairing pairing;
    private final List<Pair> plain = new ArrayList<>();
    private final List<Pair> prepared = new ArrayList<>();

    /** The second part gives the words of Q, or those of its lines. */
    private record Pair(Point p, Point q, Supplier<long[]> second) {}

    PairingProduct(Pairing pairing) {
        this.pairing = pairing;
    }

    /**
     * Adds the pair of a point of G1 and one of G2, and returns this.
     *
     * @throws InvalidInputException if a point is on another curve
     */
    public PairingProduct add(Point p, Point q) {
        return add(plain, new Pair(p, q, q::words));
    }

    /** Adds a pair whose point of G2 is prepared, and returns this. */
    public PairingProduct add(Point p, Pairing.Prepared q) {
        return add(prepared, new Pair(p, q.point(), q::lines));
    }

    /**
     * Adds each point of G1 with the point of G2 at its index, and returns this.
     *
     * @throws InvalidInputException if the lists differ in length, or a point is on another curve
     */
    public PairingProduct addAll(List<Point> first, List<Point> second) {
        if (first.size() != second.size()) {
            throw new InvalidInputException("the lengths differ: " + first.size() + " and " + second.size());
        }
        Iterator<Point> others = second.iterator();
        first.forEach(p -> add(p, others.next()));
        return this;
    }

    /** Returns the product of the pairings, which is one if there are no pairs. */
    public Pairing.Value product() {
        return millerLoop().finalExponentiation();
    }

    /** Returns that product before its final exponentiation. */
    public Pairing.MillerValue millerLoop() {
        HostPairing host = HostPairing.of(pairing);
        List<long[]> values = host.isAmongFirst(plain.size() + prepared.size()) ? oneByOne(host) : inSharedLoops(host);
        return host.millerValue(values.stream()
                .reduce((a, b) -> pairing.multiply(a, pairing, b))
                .orElseGet(host::one));
    }

    private List<long[]> oneByOne(HostPairing host) {
        return Stream.concat(plain.stream(), prepared.stream())
                .map(pair -> host.millerLoop(1, 0).apply(joined(Stream.of(pair.p.words(), pair.q.words()))))
                .toList();
    }

    private List<long[]> inSharedLoops(HostPairing host) {
        int each = Math.max(FEW_PAIRS, HostPairing.pairsPerLoop(plain.size(), host.loopsToFill()));
        int rows = plain.size() / each;
        List<long[]> values = new ArrayList<>();
        if (rows > 0) {
            long[] words = joined(IntStream.range(0, rows)
                    .boxed()
                    .flatMap(row -> inputs(plain.subList(row * each, (row + 1) * each))));
            Rows results = Rows.allocate(rows, host.one().length);
            host.millerLoop(each, 0).runInParallel(rows, results, new Rows(words, 0, words.length / rows));
            IntStream.range(0, rows).forEach(row -> values.add(results.get(row, results.step())));
        }
        List<Pair> rest = Stream.concat(plain.stream().skip((long) rows * each), prepared.stream())
                .toList();
        for (int first = 0; first < rest.size(); first += each) {
            List<Pair> some = rest.subList(first, Math.min(rest.size(), first + each));
            int ofPlain = first == 0 ? plain.size() % each : 0;
            values.add(host.millerLoop(ofPlain, some.size() - ofPlain).apply(joined(inputs(some))));
        }
        return values;
    }

    private PairingProduct add(List<Pair> pairs, Pair pair) {
        pair.p.on(pairing.g1());
        if (!pair.q.on(pairing.g2()).isInfinity() && !pair.p.isInfinity()) {
            pairs.add(pair);
        }
        return this;
    }

    private static Stream<long[]> inputs(List<Pair> pairs) {
        return Stream.concat(
                pairs.stream().map(pair -> pair.p.words()), pairs.stream().map(pair -> pair.second.get()));
    }

    private static long[] joined(Stream<long[]> parts) {
        List<long[]> all = parts.toList();
        LongBuffer words =
                LongBuffer.allocate(all.stream().mapToInt(part -> part.length).sum());
        all.forEach(words::put);
        return words.array();
    }
}
