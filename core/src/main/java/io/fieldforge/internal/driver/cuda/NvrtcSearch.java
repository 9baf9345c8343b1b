package io.fieldforge.internal.driver.cuda;

import io.fieldforge.DeviceException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds an NVRTC that suits a GPU and its driver. Each release of CUDA adds new GPUs and drops old ones. */
final class NvrtcSearch {
    private static final List<String> NAMES =
            List.of("libnvrtc.so.13", "libnvrtc.so.12", "nvrtc64_130_0.dll", "nvrtc64_120_0.dll");

    private NvrtcSearch() {}

    /** Where to look, in order: CUDA_HOME, CUDA_PATH, the library path, and /usr/local/cuda. */
    static List<String> files(Map<String, String> environment) {
        Stream<String> explicit = Stream.of("CUDA_HOME", "CUDA_PATH")
                .map(variable -> environment.getOrDefault(variable, ""))
                .filter(home -> !home.isEmpty())
                .flatMap(NvrtcSearch::under);
        return Stream.of(explicit, NAMES.stream(), under("/usr/local/cuda"))
                .flatMap(files -> files)
                .distinct()
                .toList();
    }

    /** The first of the files that suits a GPU such as 90, for sm_90, under a driver for CUDA {@code driverMajor}. */
    static Nvrtc.Choice find(List<String> files, int architecture, int driverMajor) {
        Set<String> reasons = new LinkedHashSet<>();
        for (String file : files) {
            Nvrtc compiler = Nvrtc.load(file).orElse(null);
            if (compiler == null) {
                continue;
            }
            OptionalInt target = target(compiler.architectures(), architecture);
            if (compiler.majorVersion() > driverMajor) {
                reasons.add("NVRTC " + compiler.version() + " is too new for a driver of CUDA " + driverMajor);
            } else if (target.isEmpty()) {
                reasons.add("NVRTC " + compiler.version() + " cannot compile for sm_" + architecture);
            } else {
                return new Nvrtc.Choice(compiler, target.getAsInt());
            }
        }
        throw new DeviceException(
                reasons.isEmpty()
                        ? "NVRTC is not installed (looked in CUDA_HOME, CUDA_PATH, the library path and /usr/local/cuda)"
                        : String.join(", and ", reasons) + "; set CUDA_HOME to another version");
    }

    /** Code also runs on the later GPUs of its family, which share the first digits: that for sm_86 on sm_89. */
    static OptionalInt target(int[] supported, int architecture) {
        return IntStream.of(supported)
                .filter(known -> known / 10 == architecture / 10 && known <= architecture)
                .max();
    }

    private static Stream<String> under(String home) {
        return Stream.of("lib64", "lib", "bin")
                .flatMap(folder -> NAMES.stream().map(name -> home + "/" + folder + "/" + name));
    }
}
