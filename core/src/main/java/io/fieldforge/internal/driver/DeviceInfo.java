package io.fieldforge.internal.driver;

/**
 * What planners and users need to know of a device.
 *
 * @param parameterBytes the most that the arguments of one launch may take
 * @param isGpu false for an OpenCL device that is a CPU or a simulator
 * @param hasWatchdog whether a display's driver may end a launch that takes seconds
 * @param driver the versions that compiled code depends on
 */
public record DeviceInfo(
        String name,
        long memoryBytes,
        long largestBuffer,
        int computeUnits,
        int maxGroupSize,
        int localBytes,
        int parameterBytes,
        boolean isGpu,
        boolean hasWatchdog,
        String driver) {}
