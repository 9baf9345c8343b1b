package io.fieldforge.internal.driver.cuda;

import static io.fieldforge.internal.driver.NativeLibrary.outInt;
import static io.fieldforge.internal.driver.NativeLibrary.outLong;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.fieldforge.InvalidInputException;
import io.fieldforge.internal.driver.Program;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A loaded module. */
final class CudaProgram implements Program {
    private static final int MAX_THREADS_PER_BLOCK = 0;
    private static final int LOCAL_SIZE_BYTES = 3;

    /** A multiprocessor has registers for this many threads, however many each takes. */
    private static final int SAFE_GROUP_SIZE = 256;

    private static final int INVALID_VALUE = 1;
    private static final int NOT_FOUND = 500;

    private final CudaContext context;
    private final long module;
    private final Map<String, Integer> parameterCounts;
    private final Map<String, Function> functions = new ConcurrentHashMap<>();

    /** {@code parameterBytes} is null before CUDA 12.4, which cannot tell. */
    record Entry(
            String name,
            long handle,
            int maxGroupSize,
            long stackReserve,
            @Nullable List<Long> parameterBytes,
            AtomicInteger sharedLimit)
            implements Function {}

    CudaProgram(CudaContext context, long module, Map<String, Integer> parameterCounts) {
        this.parameterCounts = parameterCounts;
        this.context = context;
        this.module = module;
    }

    @Override
    public Function function(String name) {
        return functions.computeIfAbsent(name, this::find);
    }

    @Override
    public int maxGroupSize() {
        return SAFE_GROUP_SIZE;
    }

    private int attribute(long function, int attribute) {
        return outInt(value -> context.check("cuFuncGetAttribute", value, attribute, function));
    }

    private Function find(String name) {
        try (Arena arena = Arena.ofConfined()) {
            long handle = outLong(function -> {
                long status = context.call("cuModuleGetFunction", function, module, arena.allocateFrom(name));
                if (status == NOT_FOUND) {
                    throw new InvalidInputException("the source has no KERNEL named '" + name + "'");
                }
                context.verify("cuModuleGetFunction", status);
            });
            return new Entry(
                    name,
                    handle,
                    attribute(handle, MAX_THREADS_PER_BLOCK),
                    attribute(handle, LOCAL_SIZE_BYTES) * context.residentThreads(),
                    parameterBytes(arena, handle, parameterCounts.getOrDefault(name, Integer.MAX_VALUE)),
                    new AtomicInteger());
        }
    }

    private @Nullable List<Long> parameterBytes(Arena arena, long function, int count) {
        if (!context.driverHas("cuFuncGetParamInfo")) {
            return null;
        }
        List<Long> sizes = new ArrayList<>();
        MemorySegment offset = arena.allocate(JAVA_LONG);
        MemorySegment size = arena.allocate(JAVA_LONG);
        // Where the count is not known, the driver refuses the first index past it.
        long status = 0;
        while (sizes.size() < count
                && (status = context.call("cuFuncGetParamInfo", function, (long) sizes.size(), offset, size)) == 0) {
            sizes.add(size.get(JAVA_LONG, 0));
        }
        context.verify("cuFuncGetParamInfo", status == INVALID_VALUE ? 0 : status);
        return sizes;
    }
}
