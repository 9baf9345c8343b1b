package io.fieldforge.driver;

/**
 * What planners and users need to know of a device.
 *
 * @param isGpu false for an OpenCL device that is a CPU or a simulator
 */
public record DeviceInfo(
        String name,
        long memoryBytes,
        long largestBuffer,
        int computeUnits,
        int maxGroupSize,
        int localBytes,
        boolean isGpu) {}
