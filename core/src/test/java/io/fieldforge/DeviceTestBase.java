package io.fieldforge;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Field;
import io.fieldforge.compute.Device;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.testing.Machine;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.Parameter;

/** One engine for each device, and a new scope for each test. */
public abstract class DeviceTestBase {
    private static final Map<String, Engine> ENGINES = new ConcurrentHashMap<>();

    @Parameter
    protected String deviceName;

    protected Engine engine;
    protected Scope scope;
    protected final Random random = new Random(20_26);

    /** Skips the test if the device is missing. */
    public static Device device(String name) {
        try {
            return Device.named(name);
        } catch (DeviceException e) {
            Machine.require(false, e.getMessage());
            throw e;
        }
    }

    @BeforeEach
    void openScope() {
        engine = ENGINES.computeIfAbsent(
                deviceName, name -> Engine.builder().device(device(name)).open());
        scope = engine.scope();
    }

    @AfterEach
    void closeScope() {
        if (scope != null) {
            scope.close();
        }
    }

    /** For tests over many fields or curves, whose time on a CPU's OpenCL would nearly all go to optimising. */
    protected void compileQuickly() {
        if (engine.device().kind() == Device.Kind.OPENCL && !engine.device().isGpu()) {
            scope.close();
            engine = ENGINES.computeIfAbsent(
                    deviceName + " unoptimised",
                    _ -> Engine.builder()
                            .device(engine.device())
                            .compilerOptions(List.of("-cl-opt-disable"))
                            .open());
            scope = engine.scope();
        }
    }

    protected FieldVector vector(Field field, List<BigInteger> integers) {
        return scope.vector(field, Naive.elements(field, integers));
    }

    protected List<Curve> curves() {
        List<Curve> tiny = List.of(Samples.tinyCurve(0), Samples.tinyCurve(5));
        return Stream.concat(Samples.curves().stream(), tiny.stream()).toList();
    }

    protected static void assertRefused(String cause, Executable call) {
        String message = assertThrows(InvalidInputException.class, call).getMessage();
        assertTrue(message.contains(cause), message);
    }
}
