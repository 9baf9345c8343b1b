package io.fieldforge.internal.driver.opencl;

import static io.fieldforge.internal.driver.NativeLibrary.outInt;
import static io.fieldforge.internal.driver.NativeLibrary.outLong;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.fieldforge.internal.driver.NativeLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.OptionalLong;
import java.util.function.IntUnaryOperator;

/** How much of a device's memory is free. OpenCL cannot tell, but AMD's extension and NVIDIA's management library can. */
final class FreeMemory {
    private static final String NVML = """
            i nvmlInit_v2
            i nvmlDeviceGetHandleByPciBusId_v2 pp
            i nvmlDeviceGetMemoryInfo lp
            i nvmlShutdown
            """;
    private static final int GLOBAL_FREE_MEMORY_AMD = 0x4039;
    private static final int PCI_BUS_ID_NV = 0x4008;
    private static final int PCI_SLOT_ID_NV = 0x4009;
    private static final int PCI_DOMAIN_ID_NV = 0x400a;

    private FreeMemory() {}

    static OptionalLong of(OpenCl cl, long device) {
        if (cl.hasExtension(device, "cl_amd_device_attribute_query")) {
            return fromAmd(cl, device);
        }
        if (!cl.hasExtension(device, "cl_nv_device_attribute_query")) {
            return OptionalLong.empty();
        }
        IntUnaryOperator property =
                name -> outInt(value -> cl.call("clGetDeviceInfo", device, name, 4L, value, MemorySegment.NULL));
        int slot = property.applyAsInt(PCI_SLOT_ID_NV);
        String address = "%08x:%02x:%02x.%x"
                .formatted(
                        property.applyAsInt(PCI_DOMAIN_ID_NV), property.applyAsInt(PCI_BUS_ID_NV), slot >> 3, slot & 7);
        return NativeLibrary.find("libnvidia-ml.so.1", NVML)
                .map(nvml -> fromNvidia(nvml, address))
                .orElse(OptionalLong.empty());
    }

    /** The answer is two numbers in KiB: all that is free, and the largest block. */
    private static OptionalLong fromAmd(OpenCl cl, long device) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment sizes = arena.allocate(JAVA_LONG, 2);
            long status = cl.call(
                    "clGetDeviceInfo", device, GLOBAL_FREE_MEMORY_AMD, sizes.byteSize(), sizes, MemorySegment.NULL);
            return status == 0 ? OptionalLong.of(sizes.get(JAVA_LONG, 0) << 10) : OptionalLong.empty();
        }
    }

    /** The answer is three numbers: total, free and used. */
    private static OptionalLong fromNvidia(NativeLibrary nvml, String pciAddress) {
        if (nvml.call("nvmlInit_v2") != 0) {
            return OptionalLong.empty();
        }
        try (Arena arena = Arena.ofConfined()) {
            long handle = outLong(
                    found -> nvml.call("nvmlDeviceGetHandleByPciBusId_v2", arena.allocateFrom(pciAddress), found));
            MemorySegment sizes = arena.allocate(JAVA_LONG, 3);
            return handle != 0 && nvml.call("nvmlDeviceGetMemoryInfo", handle, sizes) == 0
                    ? OptionalLong.of(sizes.getAtIndex(JAVA_LONG, 1))
                    : OptionalLong.empty();
        } finally {
            nvml.call("nvmlShutdown");
        }
    }
}
