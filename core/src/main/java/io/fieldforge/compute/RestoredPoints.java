package io.fieldforge.compute;

import io.fieldforge.algebra.Curve;
import io.fieldforge.internal.compute.Region;
import org.jspecify.annotations.Nullable;

/** The points of bases whose table has them in Edwards form alone. They take memory only once somebody asks for them. */
final class RestoredPoints {
    private final Curve curve;
    private final Region firstCopy;
    private @Nullable PointVector points;

    RestoredPoints(Curve curve, Region firstCopy) {
        this.curve = curve;
        this.firstCopy = firstCopy;
    }

    synchronized PointVector get() {
        if (points == null) {
            points = firstCopy.query(call -> call.scope()
                    .newPoints(
                            curve,
                            firstCopy.length(),
                            (_, out) -> call.stream()
                                    .curve(curve)
                                    .edwards()
                                    .orElseThrow()
                                    .restore(out, call.read(firstCopy)))
                    .share());
        }
        return points;
    }

    synchronized void close() {
        if (points != null) {
            points.close();
        }
    }
}
