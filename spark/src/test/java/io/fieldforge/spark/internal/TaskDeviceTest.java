package io.fieldforge.spark.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.fieldforge.spark.Fixtures;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class TaskDeviceTest {
    private final List<String> events = new ArrayList<>();
    private final TaskDevice device = new TaskDevice(Fixtures.JAVA);

    @Test
    void roomIsMadeByClosingWhatWasUsedLongestAgoAndIsNotInUse() {
        use("a", () -> use("b", () -> use("c", () -> {})));
        use("a", () -> {});
        use("d", () -> {});
        use("a", () -> {});
        assertEquals(List.of("load a", "load b", "load c", "close b", "close c", "load d"), events);
    }

    private void use(String name, Runnable meanwhile) {
        Supplier<AutoCloseable> load = () -> {
            events.add("load " + name);
            return () -> events.add("close " + name);
        };
        device.withResident(name, 1, 2, load, value -> {
            meanwhile.run();
            return value;
        });
    }
}
