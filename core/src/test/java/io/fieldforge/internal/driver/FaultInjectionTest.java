package io.fieldforge.internal.driver;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.DeviceException;
import io.fieldforge.OnEveryKernelDevice;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.compute.Device;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Makes each driver call of an engine's life fail in turn. */
@Tag("slow")
class FaultInjectionTest extends OnEveryKernelDevice {
    private static final Pattern ACQUIRES = Pattern.compile("clCreate.*|cu.*(Create|Alloc|Retain|LoadData).*");
    private static final Pattern RELEASES = Pattern.compile("clRelease.*|cu.*(Destroy|Free|Release|Unload).*");
    private static final PrimeField FIELD = SmallFields.BABY_BEAR;
    private static final int CUDA_OUT_OF_MEMORY = 2;

    private static final int CL_OUT_OF_RESOURCES = -5;

    private final AtomicInteger calls = new AtomicInteger();
    private final AtomicInteger held = new AtomicInteger();

    @AfterEach
    void restore() {
        NativeLibrary.interceptor = null;
    }

    @Test
    void aFailureAtAnyCallLeaksNothingAndGivesNoWrongAnswer() {
        int failures = 0;
        work(engine);
        for (int doomed = -1, total = 0; doomed < total; doomed++) {
            failAt(doomed, CUDA_OUT_OF_MEMORY);
            try (Engine own = Engine.builder().device(engine.device()).open()) {
                try {
                    assertEquals(List.of(3, -1), work(own));
                } catch (DeviceException e) {
                    assertTrue(e.getMessage().contains("OUT_OF_"), e.getMessage());
                    failures++;
                    assertEquals(List.of(3, -1), work(own));
                }
            } catch (DeviceException _) {
                failures++;
            }
            assertEquals(0, held.get(), "after a failure of call " + doomed);
            total = doomed < 0 ? calls.get() : total;
        }
        assertTrue(failures > 30, failures + " failures");
    }

    @ParameterizedTest
    @ValueSource(ints = {226, 700, 721, 810, 911})
    void afterAStickyErrorTheEngineSaysThatItIsLost(int status) {
        try (Engine own = Engine.builder().device(engine.device()).open()) {
            work(own);
            failAt(0, status);
            assertThrows(DeviceException.class, () -> work(own));
            if (own.device().kind() == Device.Kind.CUDA) {
                assertTrue(assertThrows(DeviceException.class, () -> work(own))
                        .getMessage()
                        .contains("lost"));
            } else {
                assertEquals(List.of(3, -1), work(own));
            }
        }
    }

    private static List<Integer> work(Engine engine) {
        try (Scope scope = engine.scope()) {
            FieldVector x = scope.vector(FIELD, new byte[100_000], Encoding.BIG_ENDIAN)
                    .slice(0, 2)
                    .add(scope.vector(FIELD, 1, 2));
            return IntStream.of(x.ntt(Domain.of(FIELD, 2)).share().toInts())
                    .boxed()
                    .toList();
        }
    }

    /** A release that fails has still happened, as nothing could be done about it otherwise. */
    private void failAt(int doomed, int cudaStatus) {
        calls.set(0);
        NativeLibrary.interceptor = (function, arguments, real) -> {
            boolean counted = function.matches("c[lu].*")
                    && !function.matches("cuGetErrorName|cuCtxSetCurrent|cuFuncGetParamInfo");
            boolean fails = counted && calls.getAndIncrement() == doomed;
            boolean releases = RELEASES.matcher(function).matches();
            long result = fails && !releases ? 0 : real.getAsLong();
            held.addAndGet(releases ? -1 : !fails && ACQUIRES.matcher(function).matches() ? 1 : 0);
            if (fails && function.startsWith("clCreate")) {
                ((MemorySegment) arguments[arguments.length - 1]).set(JAVA_INT, 0, CL_OUT_OF_RESOURCES);
                return 0;
            }
            return !fails ? result : function.startsWith("cl") ? CL_OUT_OF_RESOURCES : cudaStatus;
        };
    }
}
