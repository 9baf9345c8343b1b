package io.fieldforge;

import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.compute.KernelModule;
import io.fieldforge.testing.Machine;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs a test class once on each device that compiles kernels. */
@ParameterizedClass(name = "on {0}", allowZeroInvocations = true)
@MethodSource("devices")
public abstract class OnEveryKernelDevice extends DeviceTestBase {
    static Stream<String> devices() {
        return Machine.devices().stream().filter(name -> !name.equals("cpu"));
    }

    /** A CPU's compiler takes five times as long when it optimises. */
    protected KernelModule compile(SourceBuilder source) {
        return engine.device().isGpu() ? engine.compile(source) : engine.compile(source, "-cl-opt-disable");
    }
}
