package io.fieldforge.benchmarks.survey;

import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Evaluation;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What the machine was measured to do, in nanoseconds for one of each thing that a {@link Cost} counts.
 *
 * @param roundTrip the quickest call that gives a value from the device
 */
record Rates(double product, double deviceByte, double hostByte, double hostProduct, double roundTrip) {
    /** Several chains of products take turns, so that none waits for itself. */
    private static final int CHAINS = 4;

    private static final int CHAIN = 12;
    private static final int HOST_PRODUCTS = 1000;

    /** On vectors of that many elements, so that caches serve these calls as they serve the rows. */
    static Rates measure(Scope scope, Field field, long length) {
        return scope.tidyAll(() -> {
            FieldVector a = scope.random(field, length, 1);
            FieldVector b = scope.random(field, length, 2);
            long bytes = length * field.byteLength(Encoding.MONTGOMERY);
            MemorySegment host = Arena.ofAuto().allocate(bytes);
            List<Expression> chains = IntStream.range(0, CHAINS)
                    .mapToObj(i -> Expression.column("a").add(Expression.constant(i)))
                    .toList();
            for (int step = 0; step < CHAIN; step++) {
                chains = chains.stream()
                        .map(x -> x.mul(x.add(Expression.column("b"))))
                        .toList();
            }
            Evaluation chain = chains.stream()
                    .reduce(Expression::add)
                    .orElseThrow()
                    .with("a", a)
                    .with("b", b);
            FieldElement x = b.get(0);
            return new Rates(
                    best(scope, () -> chain.evaluateInto(List.of(a))) / CHAIN / CHAINS / (double) length,
                    best(scope, () -> a.setInPlace(b)) / 2 / (double) bytes,
                    best(scope, () -> a.copyTo(host, Encoding.MONTGOMERY)) / (double) bytes,
                    best(scope, () -> HostCalls.chain(x, HOST_PRODUCTS, y -> y.mul(x))) / HOST_PRODUCTS,
                    best(scope, () -> a.get(0)));
        });
    }

    /** A device computes while it reads and writes, but the host waits for it. */
    double bound(Cost cost) {
        return roundTrip
                + cost.startNanos()
                + Math.max(cost.products() * product, cost.bytes() * deviceByte)
                + cost.hostBytes() * hostByte
                + cost.hostProducts() * hostProduct;
    }

    private static double best(Scope scope, Runnable call) {
        return Timing.of(
                        scope,
                        new Row("", Cost.NONE, () -> {}, Row.returningNothing(call)),
                        Timing.PERIOD.multipliedBy(4))
                .bestNanos();
    }
}
