package io.fieldforge.internal.driver;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.fieldforge.DeviceException;
import io.fieldforge.DeviceTestBase;
import io.fieldforge.Samples;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.codegen.LimbWidth;
import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.compute.Device;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.EngineBuilder;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.internal.backend.ForcedPlan;
import io.fieldforge.testing.Machine;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Makes the first OpenCL device behave like others: a GPU with a watchdog, one with small groups, and one that is faulty. */
@Tag("slow")
class OtherDevicesTest {
    private static final int DEVICE_TYPE = 0x1000;
    private static final int DEVICE_MAX_COMPUTE_UNITS = 0x1002;
    private static final int KERNEL_WORK_GROUP_SIZE = 0x11b0;
    private static final int KERNEL_PRIVATE_MEM_SIZE = 0x11b4;
    private static final long TYPE_GPU = 4;
    private static final Curve CURVE = Samples.tinyCurve(0);

    @TempDir
    Path cache;

    private final List<Hook> hooks = new CopyOnWriteArrayList<>();
    private final AtomicInteger launches = new AtomicInteger();
    private volatile boolean posesAsGpu;

    /** Sees the arguments of a call that has just returned. */
    private record Hook(String function, Consumer<Object[]> action) {}

    @BeforeEach
    void intercept() {
        assumeTrue(
                Machine.devices().contains("opencl")
                        && !DeviceTestBase.device("opencl").isGpu(),
                "needs OpenCL on a CPU");
        NativeLibrary.interceptor = (function, arguments, real) -> {
            if (posesAsGpu && function.equals("clGetDeviceIDs")) {
                arguments[1] = 0xffffffffL;
            }
            long status = real.getAsLong();
            hooks.stream()
                    .filter(hook -> hook.function.equals(function))
                    .forEach(hook -> hook.action.accept(arguments));
            return status;
        };
        hooks.add(new Hook("clEnqueueNDRangeKernel", _ -> launches.incrementAndGet()));
    }

    @AfterEach
    void restore() {
        NativeLibrary.interceptor = null;
    }

    @Test
    void aProgramThatGivesAWrongAnswerIsNeitherUsedNorCached() throws IOException {
        try (Engine engine = builder("opencl").open()) {
            spoilDownloads();
            for (int attempt = 0; attempt < 2; attempt++) {
                assertFault("wrong answer", () -> engine.scope().vector(SmallFields.BABY_BEAR, 1, 2));
            }
            assertFault(
                    "F_known_answer", () -> engine.compile(new SourceBuilder().addField("F", SmallFields.BABY_BEAR)));
        }
        try (Stream<Path> files = Files.list(cache)) {
            assertEquals(1, files.count(), "the device's reputation alone");
        }
    }

    @Test
    void aWarmCallRunsNoCheck() {
        List<Integer> counts = new ArrayList<>();
        for (int run = 0; run < 2; run++) {
            try (Engine engine = builder("opencl").open()) {
                launches.set(0);
                engine.scope().random(SmallFields.BABY_BEAR, 5, 1);
                counts.add(launches.get());
            }
        }
        assertTrue(counts.getFirst() > 1);
        assertEquals(1, counts.getLast());
    }

    @Test
    void autoPassesOverADeviceFromItsFirstWrongAnswerOn() {
        poseAsGpu();
        try (Engine engine = builder("auto").open()) {
            assertEquals(Device.Kind.OPENCL, engine.device().kind());
            Hook spoiling = spoilDownloads();
            assertFault("wrong answer", () -> engine.scope().random(SmallFields.BABY_BEAR, 5, 1));
            hooks.remove(spoiling);
        }
        try (Engine engine = builder("auto").open()) {
            assertEquals(Device.Kind.CPU, engine.device().kind());
        }
    }

    @Test
    void autoNeverChoosesADeviceThatFailsAtOnce() {
        poseAsGpu();
        spoilDownloads();
        try (Engine engine = builder("auto").open()) {
            assertEquals(Device.Kind.CPU, engine.device().kind());
        }
    }

    @Test
    void aPointThatComesBackOffItsCurveIsAFault() {
        try (Engine engine = builder("opencl").open()) {
            PointVector points = engine.scope()
                    .points(CURVE, List.of(CURVE.generator(), CURVE.generator().doubled()));
            FieldVector scalars = points.scope().vector(CURVE.scalarField(), 2, 3);
            assertEquals(CURVE.generator().mul(8), points.msm(scalars));
            points.toBytes(Encoding.SEC1);
            hooks.add(new Hook("clEnqueueReadBuffer", arguments -> {
                if ((long) arguments[4] > Integer.BYTES) {
                    flipBit(arguments);
                }
            }));
            assertFault("not on the curve", points::toList);
            assertFault("not on the curve", () -> points.toBytes(Encoding.SEC1));
            assertFault("not on the curve", () -> points.msm(scalars));
        }
    }

    @Test
    void kernelsThatAllowOnlySmallGroupsGetThem() {
        answer("clGetKernelWorkGroupInfo", 2, KERNEL_WORK_GROUP_SIZE, 24);
        AtomicLong largest = new AtomicLong();
        hooks.add(new Hook(
                "clEnqueueNDRangeKernel",
                arguments -> largest.accumulateAndGet(((MemorySegment) arguments[5]).get(JAVA_LONG, 0), Math::max)));
        assertAgreesWithJava(scope -> {
            FieldVector x = scope.random(SmallFields.GOLDILOCKS, 1 << 13, 1);
            FieldVector scalars = scope.random(CURVE.scalarField(), 900, 2);
            ForcedPlan plan =
                    ForcedPlan.NONE.withWindowBits(6).withChainLength(3).sortingTwice();
            return List.of(
                    x.ntt(Domain.of(x.field(), x.length())).toList(),
                    plan.run(() -> scope.multiples(CURVE.generator(), scalars).msm(scalars)));
        });
        assertEquals(16, largest.get());
    }

    @Test
    void underAWatchdogSlowWorkIsCutIntoLaunches() {
        poseAsGpu();
        answer("clGetDeviceInfo", 1, DEVICE_MAX_COMPUTE_UNITS, 1);
        // Infinity takes no time, but the host does not know where it is.
        Function<Scope, PointVector> sparse = scope -> scope.points(Bn254.G1, List.of(Bn254.G1.generator()))
                .pad(1021)
                .repeat(17)
                .slice(0, 1 << 14);
        AtomicLong widest = new AtomicLong();
        assertAgreesWithJava(scope -> {
            PointVector points = sparse.apply(scope);
            FieldVector scalars = scope.random(Bn254.FR, points.length(), 1);
            points.slice(0, 1).mul(scalars.slice(0, 1));
            launches.set(0);
            List<Point> products = points.mul(scalars).toList();
            widest.accumulateAndGet(launches.get(), Math::max);
            return List.of(products, points.fft(Domain.of(Bn254.FR, 2)).toList());
        });
        assertEquals(2 + 3, widest.get(), "lifting, normalising, and three parts of the products");
    }

    @Test
    void stacksCountAgainstTheDefaultBudget() {
        poseAsGpu();
        answer("clGetKernelWorkGroupInfo", 2, KERNEL_PRIVATE_MEM_SIZE, 1L << 40);
        try (Engine engine = builder("opencl").open()) {
            engine.scope().random(SmallFields.BABY_BEAR, 5, 1);
            assertFault("out of device memory", () -> engine.scope().random(SmallFields.BABY_BEAR, 5, 1));
        }
    }

    @Test
    void idleBuffersLeaveRoomForTheBudget() {
        Map<Long, Long> held = new HashMap<>();
        NativeLibrary.interceptor = (function, arguments, real) -> {
            long result = real.getAsLong();
            if (function.equals("clCreateBuffer")) {
                held.put(result, (Long) arguments[2]);
            } else if (function.equals("clReleaseMemObject")) {
                held.remove(arguments[0]);
            }
            return result;
        };
        try (Engine engine = builder("opencl").memoryBudget(1 << 20).open();
                Scope scope = engine.scope()) {
            scope.buffer(100_000).close();
            LongStream.range(0, 100).forEach(i -> scope.buffer(10_000 + i));
            assertTrue(held.values().stream().mapToLong(Long::longValue).sum() <= 1 << 20);
        }
    }

    @Test
    void aPlatformThatFailsHidesNoOther() {
        NativeLibrary.interceptor = (function, arguments, real) -> {
            if (function.equals("clGetPlatformIDs")) {
                // The list gains a first entry, which is no platform.
                if (arguments[1].equals(MemorySegment.NULL)) {
                    real.getAsLong();
                    MemorySegment count = (MemorySegment) arguments[2];
                    count.set(JAVA_INT, 0, count.get(JAVA_INT, 0) + 1);
                    return 0;
                }
                arguments[0] = (int) arguments[0] - 1;
                arguments[1] = ((MemorySegment) arguments[1]).asSlice(Long.BYTES);
            }
            return function.equals("clGetPlatformInfo") && arguments[0].equals(0L) ? -6 : real.getAsLong();
        };
        assertTrue(Device.named("opencl").problem().isEmpty());
        assertTrue(Device.list().stream()
                .anyMatch(device -> device.problem().orElse("").contains("CL_OUT_OF_HOST_MEMORY")));
    }

    private void assertAgreesWithJava(Function<Scope, Object> work) {
        try (Engine device = builder("opencl").open();
                Engine java = Engine.open("cpu")) {
            assertEquals(work.apply(java.scope()), work.apply(device.scope()));
        }
    }

    private EngineBuilder builder(String device) {
        return Engine.builder().device(device).limbWidth(LimbWidth.BITS_64).cacheDirectory(cache);
    }

    private void poseAsGpu() {
        posesAsGpu = true;
        answer("clGetDeviceInfo", 1, DEVICE_TYPE, TYPE_GPU);
    }

    /** Changes the answer to a query whose name is that argument, and whose buffer comes two later. */
    private void answer(String function, int nameAt, int name, long value) {
        hooks.add(new Hook(function, arguments -> {
            if (arguments[nameAt].equals(name)) {
                ((MemorySegment) arguments[nameAt + 2]).set(JAVA_LONG, 0, value);
            }
        }));
    }

    private Hook spoilDownloads() {
        hooks.add(new Hook("clEnqueueReadBuffer", OtherDevicesTest::flipBit));
        return hooks.getLast();
    }

    private static void flipBit(Object[] read) {
        MemorySegment host = (MemorySegment) read[5];
        host.set(JAVA_BYTE, 0, (byte) (host.get(JAVA_BYTE, 0) ^ 2));
    }

    private static void assertFault(String cause, Executable call) {
        String message = assertThrows(DeviceException.class, call).getMessage();
        assertTrue(message.contains(cause), message);
    }

    @Test
    void aGpuMayBeNamedByItsUuid() {
        assertThrows(DeviceException.class, () -> Device.named("cuda:GPU-00000000-0000-0000-0000-000000000000"));
    }
}
