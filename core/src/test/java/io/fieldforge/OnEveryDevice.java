package io.fieldforge;

import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs a test class once on each device of the machine. */
@ParameterizedClass(name = "on {0}")
@MethodSource("io.fieldforge.testing.Machine#devices")
public abstract class OnEveryDevice extends DeviceTestBase {}
