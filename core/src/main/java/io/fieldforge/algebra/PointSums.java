package io.fieldforge.algebra;

import io.fieldforge.InvalidInputException;
import io.fieldforge.internal.arithmetic.curve.AffineSums;
import io.fieldforge.internal.arithmetic.curve.JacobianBlock;
import io.fieldforge.internal.arithmetic.curve.PointMultiplier;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.spi.Workers;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** Sums of host points, in pieces that threads share. */
record PointSums(Curve curve) {
    /** The terms of an MSM that share their doublings: enough to hide those, and few enough for their tables to stay in the cache. */
    private static final int MAX_TERMS = 512;

    private static final int MIN_TERMS = 32;

    /** The points of a sum that are worth waking a thread for. */
    private static final int POINTS = 2048;

    /** Halving this many points would save less than its inversion costs. */
    private static final int LAST_POINTS = 32;

    Point sum(List<Point> points) {
        return inPieces(points.size(), POINTS, (from, count) -> {
            Rows rows = rows(points, from, count);
            int runs = Math.min(count, LAST_POINTS);
            AffineSums sums = new AffineSums(curve.model(), runs, count);
            for (int run = 0; run < runs; run++) {
                sums.addRun(
                        AffineSums.slot(run, 1),
                        rows,
                        run * count / runs,
                        (run + 1) * count / runs - run * count / runs);
            }
            Rows partial = sums.finish();
            JacobianBlock sum = new JacobianBlock(curve.model(), 1);
            IntStream.range(0, runs).forEach(run -> sum.add(partial.from(run)));
            return sum.normalized();
        });
    }

    Point msm(List<Point> points, List<FieldElement> scalars) {
        if (points.size() != scalars.size()) {
            throw new InvalidInputException("the lengths differ: " + points.size() + " and " + scalars.size());
        }
        int each = Math.clamp(Math.ceilDiv(points.size(), Workers.threads()), MIN_TERMS, MAX_TERMS);
        return inPieces(points.size(), each, (from, count) -> {
            Rows factors = curve.model().scalars().rows(count);
            IntStream.range(0, count)
                    .forEach(i -> factors.set(
                            i, scalars.get(from + i).in(curve.scalarField()).words()));
            return new PointMultiplier(curve.model()).sumOfProducts(count, rows(points, from, count), factors);
        });
    }

    private Point inPieces(int length, int each, BiFunction<Integer, Integer, Rows> piece) {
        return Workers.map(
                        Math.ceilDiv(length, each),
                        i -> new Point(
                                curve,
                                piece.apply(i * each, Math.min(each, length - i * each))
                                        .words()))
                .stream()
                .reduce(Point::add)
                .orElseGet(curve::infinity);
    }

    private Rows rows(List<Point> points, int from, int count) {
        Rows rows = curve.model().points(count);
        for (int i = 0; i < count; i++) {
            rows.set(i, points.get(from + i).on(curve).words());
        }
        return rows;
    }
}
