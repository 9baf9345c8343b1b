package io.fieldforge.circom.ceremony;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.spi.EngineServices;
import io.fieldforge.spi.sections.Sections;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** Walks through a section of points, with one piece of it on the device at a time, checked in full. */
public record Pieces(Engine engine, Curve curve, MemorySegment section, String name, Progress progress) {
    /** Enough to fill a GPU. Its work takes about 1 KB for each point. */
    private static final int MAX_POINTS = 1 << 18;

    /** Enough for the host's cores, and for an MSM's buckets. */
    private static final int MAX_POINTS_ON_HOST = 1 << 16;

    /** Takes some points, whose scope is closed afterwards. */
    public interface Work<E extends Exception> {
        void accept(PointVector points, long first) throws E;
    }

    public long length() {
        return section.byteSize() / curve.byteLength(Encoding.MONTGOMERY);
    }

    public <E extends Exception> void forEach(long from, long to, Work<E> work) throws E {
        int each = curve.byteLength(Encoding.MONTGOMERY);
        long step = EngineServices.of(engine).traits().needsLargeBatches() ? MAX_POINTS : MAX_POINTS_ON_HOST;
        for (long first = from; first < to; first += step) {
            MemorySegment piece = section.asSlice(first * each, Math.min(step, to - first) * each);
            try (Scope scope = engine.scope()) {
                work.accept(upload(scope, piece, first), first);
            }
            Sections.release(piece);
            progress.advance(piece.byteSize());
        }
    }

    /** Σ weight(i)·point(i), where the function gives the weights of a piece and its first index. */
    public Point msm(long from, long to, BiFunction<PointVector, Long, FieldVector> weights) {
        List<Point> sums = new ArrayList<>();
        forEach(from, to, (points, first) -> sums.add(points.msm(weights.apply(points, first))));
        return curve.sum(sums);
    }

    /** Σ ρⁱ·point(from + i). */
    public Point atPowers(long from, long to, FieldElement rho) {
        return msm(from, to, (points, first) -> points.scope().powers(rho.pow(first - from), rho, points.length()));
    }

    /** Σ R(xᵢ)·point(from + i) over the points x of a domain, where R(X) = 1 + ρX + ... + (ρX)^(terms − 1). */
    public Point atValues(long from, Domain domain, FieldElement rho, long terms) {
        FieldElement minusOne = rho.field().element(-1);
        return msm(from, from + domain.size(), (points, first) -> {
            FieldElement start = rho.mul(domain.element(first - from));
            FieldVector top =
                    points.scope().powers(start.pow(terms), domain.root().pow(terms), points.length());
            return top.add(minusOne)
                    .div(points.scope()
                            .powers(start, domain.root(), points.length())
                            .add(minusOne));
        });
    }

    private PointVector upload(Scope scope, MemorySegment piece, long first) {
        try {
            return scope.points(curve, piece, Encoding.MONTGOMERY);
        } catch (InvalidInputException e) {
            throw new InvalidInputException(
                    name + ": at index " + (first + e.index().orElse(0)) + ": " + e.reason());
        }
    }
}
