package io.fieldforge.compute;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.backend.gpu.GpuLane;
import io.fieldforge.driver.Buffer;
import io.fieldforge.driver.DeviceInfo;
import io.fieldforge.driver.LaunchQueue;
import io.fieldforge.driver.Span;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** One launch of a caller's kernel: checks its arguments and turns them into the driver's. */
final class CustomLaunch {
    private final Call call;
    private final Kernel kernel;
    private final GpuLane lane;
    private final List<Region> regions = new ArrayList<>();
    /** The copies that stand in for slices, where the driver has no pointers into a buffer. */
    private final Map<Span, Span> standIns = new LinkedHashMap<>();

    CustomLaunch(Call call, Kernel kernel, Engine engine) {
        if (kernel.module().engine() != engine) {
            throw new InvalidInputException("the kernel " + kernel + " was compiled for another engine");
        }
        this.call = call;
        this.kernel = kernel;
        this.lane = (GpuLane) call.lane();
    }

    void run(Grid grid, Object... arguments) {
        DeviceInfo device = lane.info();
        int threads = Math.min(device.maxGroupSize(), kernel.function().maxGroupSize());
        long localBytes = Arrays.stream(arguments)
                .mapToLong(argument -> argument instanceof LocalMemory local ? local.bytes() : 0)
                .sum();
        if (grid.groupSize() > threads || localBytes > device.localBytes()) {
            throw new InvalidInputException(
                    "a group of %s on %s has at most %s threads and %s bytes of local memory, not %s and %s"
                            .formatted(
                                    kernel, device.name(), threads, device.localBytes(), grid.groupSize(), localBytes));
        }
        List<Object> values = Arrays.stream(arguments).map(this::convert).toList();
        lane.launch(kernel.function(), grid.groups(), grid.groupSize(), values);
        for (Region region : regions) {
            Span standIn = standIns.remove(region.span());
            if (standIn != null && region.allocation().owner() != null) {
                lane.copy(region.span(), standIn);
            }
        }
    }

    private Object convert(Object argument) {
        switch (argument) {
            case FieldVector vector -> kernel.module().requireDefined(vector.field());
            case FieldElement element -> kernel.module().requireDefined(element.field());
            case PointVector points -> kernel.module().requireDefined(points.curve());
            case Point point -> kernel.module().requireDefined(point.curve());
            default -> {}
        }
        return switch (argument) {
            case DeviceVector<?> vector -> pointer(vector.region());
            case IndexVector indices -> pointer(indices.region());
            case DeviceBuffer buffer -> pointer(buffer.region());
            case FieldElement element -> element.toBytes(Encoding.MONTGOMERY);
            case Point point -> point.toBytes(Encoding.MONTGOMERY);
            case LocalMemory local -> new LaunchQueue.Local(local.bytes());
            case Integer _, Long _ -> argument;
            default ->
                throw new InvalidInputException(
                        "a kernel takes vectors, buffers, elements, points, int, long and LocalMemory, not "
                                + argument.getClass().getSimpleName());
        };
    }

    private Buffer pointer(Region region) {
        Span span = call.read(region);
        Optional<Buffer> direct =
                span.offset() == 0 ? Optional.of(span.buffer()) : span.buffer().from(span.byteOffset());
        if (direct.isEmpty()) {
            standIns.computeIfAbsent(span, call.temporary()::copyOf);
        }
        regions.add(region);
        for (Region other : regions) {
            Span taken = other.span();
            boolean copied = standIns.containsKey(span) || standIns.containsKey(taken);
            if (copied && taken.overlaps(span) && !taken.equals(span)) {
                throw new InvalidInputException(
                        "OpenCL cannot take slices that overlap in part; pass the whole vector and an offset");
            }
        }
        return direct.orElseGet(() -> Objects.requireNonNull(standIns.get(span)).buffer());
    }
}
