package io.fieldforge.spark.internal;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Point;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import java.io.Serializable;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;

/** The bases of MSMs, cut into strips. Scalars are cut alike, and the driver adds up a point from each strip. */
public final class DistributedMsm {
    private static final Encoding ENCODING = Encoding.BIG_ENDIAN;

    private final Curve curve;
    private final Encoding encoding;
    private final long count;
    private final long width;
    private final JavaRDD<Strip> strips;

    /** Names these bases on the executors, if they are to stay there. */
    private @Nullable UUID resident;

    public DistributedMsm(Curve curve, JavaRDD<Block> points, Encoding encoding, long count) {
        if (count < 0) {
            throw new InvalidInputException("the number of points cannot be " + count);
        }
        this.curve = curve;
        this.encoding = encoding;
        this.count = count;
        // A whole number of rounds of equal tasks, so that no core idles at the end.
        int cores = points.context().defaultParallelism();
        long rounds = Math.ceilDiv(count, (long) cores * Settings.blockItems(curve.byteLength(ENCODING)));
        width = Math.max(1, Math.ceilDiv(count, Math.max(1, rounds * cores)));
        strips = Transposition.cutting(count, width, curve.byteLength(encoding)).apply(points);
    }

    /** A strip on an executor's disk draws its later tasks there, where its checked points are. */
    public void keep() {
        resident = UUID.randomUUID();
        strips.persist(StorageLevel.DISK_ONLY());
    }

    public void release() {
        strips.unpersist(false);
    }

    public Point msm(JavaRDD<Block> scalars) {
        Task task = new Task(curve, encoding, resident);
        JavaRDD<Strip> factors = Transposition.cutting(
                        count, width, curve.scalarField().byteLength(ENCODING))
                .apply(scalars);
        JavaRDD<byte[]> sums = strips.zipPartitions(
                factors,
                (points, others) -> List.of(Refusals.endingTheJob(() -> task.sum(points::next, others.next())))
                        .iterator());
        return Refusals.unwrapping(sums::collect).stream()
                .map(sum -> curve.fromBytes(sum, ENCODING))
                .reduce(curve.infinity(), Point::add);
    }

    private record Task(
            Curve curve, Encoding encoding, @Nullable UUID resident) implements Serializable {
        byte[] sum(Supplier<Strip> points, Strip scalars) {

            TaskDevice device = TaskDevice.current();
            try (Scope scope = device.engine().scope()) {
                FieldVector factors =
                        scalars.decode("scalars: ", bytes -> scope.vector(curve.scalarField(), bytes, ENCODING));
                if (resident == null) {
                    return points.get()
                            .decode("points: ", bytes -> scope.points(curve, bytes, encoding))
                            .msm(factors)
                            .toBytes(ENCODING);
                }
                return device.withResident(
                        List.of(resident, scalars.index()),
                        factors.length() * curve.byteLength(ENCODING),
                        () -> points.get()
                                .decode("points: ", bytes -> device.engine().bases(curve, bytes, encoding)),
                        bases -> bases.msm(factors).toBytes(ENCODING));
            }
        }
    }
}
