package io.fieldforge.stark;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.InvalidInputException;
import io.fieldforge.compute.Device;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.Scope;
import io.fieldforge.testing.Machine;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** One engine for each device, and a new scope for each test. */
@ParameterizedClass
@MethodSource("io.fieldforge.testing.Machine#devices")
abstract class OnEachDevice {
    private static final Map<String, Engine> ENGINES = new ConcurrentHashMap<>();

    @Parameter
    String deviceName;

    Scope scope;

    @BeforeEach
    void openScope() {
        Machine.require(
                deviceName.equals("cpu")
                        || Device.list().stream()
                                .anyMatch(device -> device.id().startsWith(deviceName)
                                        && device.problem().isEmpty()),
                deviceName);
        scope = ENGINES.computeIfAbsent(deviceName, Engine::open).scope();
    }

    @AfterEach
    void closeScope() {
        if (scope != null) {
            scope.close();
        }
    }

    static void assertRefused(String cause, Executable call) {
        String message = assertThrows(InvalidInputException.class, call).getMessage();
        assertTrue(message.contains(cause), message);
    }
}
