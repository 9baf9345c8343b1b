package io.fieldforge.internal.compute;

import io.fieldforge.InvalidInputException;
import io.fieldforge.compute.Grid;
import io.fieldforge.internal.backend.gpu.GpuStream;
import io.fieldforge.internal.driver.Buffer;
import io.fieldforge.internal.driver.DeviceInfo;
import io.fieldforge.internal.driver.LaunchQueue;
import io.fieldforge.internal.driver.Program;
import io.fieldforge.internal.driver.Span;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** One launch of a caller's kernel: checks its grid, and finds pointers for its vectors. */
public final class CustomLaunch {
    private final Call call;
    private final Program.Function function;
    private final GpuStream stream;
    private final List<Region> regions = new ArrayList<>();
    /** The copies that stand in for slices, where the driver has no pointers into a buffer. */
    private final Map<Span, Span> standIns = new LinkedHashMap<>();

    public CustomLaunch(Call call, Program.Function function) {
        this.call = call;
        this.function = function;
        this.stream = (GpuStream) call.stream();
    }

    /** The arguments are the driver's, but for regions in the place of pointers. */
    public void run(Grid grid, List<Object> arguments) {
        DeviceInfo device = stream.info();
        int threads = Math.min(device.maxGroupSize(), function.maxGroupSize());
        long localBytes = arguments.stream()
                .mapToLong(argument -> argument instanceof LaunchQueue.Local local ? local.bytes() : 0)
                .sum();
        if (grid.groupSize() > threads || localBytes > device.localBytes()) {
            throw new InvalidInputException(
                    "a group of %s on %s has at most %s threads and %s bytes of local memory, not %s and %s"
                            .formatted(
                                    function.name(),
                                    device.name(),
                                    threads,
                                    device.localBytes(),
                                    grid.groupSize(),
                                    localBytes));
        }
        List<Object> values = arguments.stream()
                .map(argument -> argument instanceof Region region ? pointer(region) : argument)
                .toList();
        stream.launch(function, grid.groups(), grid.groupSize(), values);
        for (Region region : regions) {
            Span standIn = standIns.remove(region.span());
            if (standIn != null && region.allocation().owner() != null) {
                stream.copy(region.span(), standIn);
            }
        }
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
