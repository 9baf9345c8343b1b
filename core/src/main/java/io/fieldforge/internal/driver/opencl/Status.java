package io.fieldforge.internal.driver.opencl;

import io.fieldforge.DeviceException;
import java.util.List;

/** The names of OpenCL 1.2's error codes, which it has no function for. */
final class Status {
    static final int DEVICE_NOT_FOUND = -1;
    static final int BUILD_PROGRAM_FAILURE = -11;
    static final int KERNEL_ARG_INFO_NOT_AVAILABLE = -19;
    static final int INVALID_ARG_SIZE = -51;
    static final int PLATFORM_NOT_FOUND = -1001;

    private static final int FIRST_INVALID = -30;
    /** From −1 down. */
    private static final List<String> FAILURES = words("""
            DEVICE_NOT_FOUND DEVICE_NOT_AVAILABLE COMPILER_NOT_AVAILABLE MEM_OBJECT_ALLOCATION_FAILURE OUT_OF_RESOURCES
            OUT_OF_HOST_MEMORY PROFILING_INFO_NOT_AVAILABLE MEM_COPY_OVERLAP IMAGE_FORMAT_MISMATCH
            IMAGE_FORMAT_NOT_SUPPORTED BUILD_PROGRAM_FAILURE MAP_FAILURE MISALIGNED_SUB_BUFFER_OFFSET
            EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST COMPILE_PROGRAM_FAILURE LINKER_NOT_AVAILABLE LINK_PROGRAM_FAILURE
            DEVICE_PARTITION_FAILED KERNEL_ARG_INFO_NOT_AVAILABLE""");
    /** From −30 down, each after CL_INVALID_. */
    private static final List<String> INVALID = words("""
            VALUE DEVICE_TYPE PLATFORM DEVICE CONTEXT QUEUE_PROPERTIES COMMAND_QUEUE HOST_PTR MEM_OBJECT
            IMAGE_FORMAT_DESCRIPTOR IMAGE_SIZE SAMPLER BINARY BUILD_OPTIONS PROGRAM PROGRAM_EXECUTABLE KERNEL_NAME
            KERNEL_DEFINITION KERNEL ARG_INDEX ARG_VALUE ARG_SIZE KERNEL_ARGS WORK_DIMENSION WORK_GROUP_SIZE
            WORK_ITEM_SIZE GLOBAL_OFFSET EVENT_WAIT_LIST EVENT OPERATION GL_OBJECT BUFFER_SIZE MIP_LEVEL
            GLOBAL_WORK_SIZE PROPERTY IMAGE_DESCRIPTOR COMPILER_OPTIONS LINKER_OPTIONS DEVICE_PARTITION_COUNT""");

    private Status() {}

    static void verify(String function, long status) {
        if (status != 0) {
            throw new DeviceException(describe(function, status));
        }
    }

    static String describe(String function, long status) {
        return function + " failed: " + name((int) status);
    }

    static String name(int status) {
        if (status < 0 && -status <= FAILURES.size()) {
            return "CL_" + FAILURES.get(-status - 1);
        }
        int invalid = FIRST_INVALID - status;
        return invalid >= 0 && invalid < INVALID.size() ? "CL_INVALID_" + INVALID.get(invalid) : "status " + status;
    }

    private static List<String> words(String text) {
        return List.of(text.split("\\s+"));
    }
}
