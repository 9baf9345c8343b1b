package io.fieldforge.internal.driver.cuda;

import static io.fieldforge.internal.driver.NativeLibrary.outInt;
import static io.fieldforge.internal.driver.NativeLibrary.outLong;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.fieldforge.DeviceException;
import io.fieldforge.internal.driver.NativeLibrary;
import io.fieldforge.spi.Workers;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** NVIDIA's run-time compiler, version 12 or 13. It needs no GPU. */
public final class Nvrtc {
    private static final String FUNCTIONS = """
            i nvrtcVersion pp
            i nvrtcGetNumSupportedArchs p
            i nvrtcGetSupportedArchs p
            l nvrtcGetErrorString i
            i nvrtcCreateProgram pppipp
            i nvrtcCompileProgram lip
            i nvrtcGetProgramLogSize lp
            i nvrtcGetProgramLog lp
            i nvrtcGetPTXSize lp
            i nvrtcGetPTX lp
            i nvrtcGetCUBINSize lp
            i nvrtcGetCUBIN lp
            i nvrtcDestroyProgram p
            """;

    /** The first major version whose assembler has threads in every release. */
    private static final int THREADED_VERSION = 13;

    private static final Map<String, Nvrtc> LOADED = new HashMap<>();

    private final NativeLibrary library;

    /**
     * A compiler, and what to have it compile for.
     *
     * @param architecture such as 90 for sm_90
     */
    public record Choice(Nvrtc compiler, int architecture) {}

    private Nvrtc(NativeLibrary library) {
        this.library = library;
    }

    /** The compiler in this file, if there is one. */
    static synchronized Optional<Nvrtc> load(String file) {
        return Optional.ofNullable(LOADED.computeIfAbsent(
                file, _ -> NativeLibrary.find(file, FUNCTIONS).map(Nvrtc::new).orElse(null)));
    }

    int majorVersion() {
        return Integer.parseInt(version().substring(0, version().indexOf('.')));
    }

    /** What it compiles for, such as 90 for sm_90. */
    int[] architectures() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment numbers =
                    arena.allocate(JAVA_INT, outInt(count -> check("nvrtcGetNumSupportedArchs", count)));
            check("nvrtcGetSupportedArchs", numbers);
            return numbers.toArray(JAVA_INT);
        }
    }

    public String version() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment minor = arena.allocate(JAVA_INT);
            return outInt(major -> check("nvrtcVersion", major, minor)) + "." + minor.get(JAVA_INT, 0);
        }
    }

    /** A packed {@link Cubin} for the architecture that the options name. */
    public byte[] compile(String source, List<String> options) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment none = MemorySegment.NULL;
            long program = outLong(handle -> check(
                    "nvrtcCreateProgram",
                    handle,
                    arena.allocateFrom(source),
                    arena.allocateFrom("generated"),
                    0,
                    none,
                    none));
            try {
                long[] pointers = Stream.concat(options.stream(), threadOptions().stream())
                        .mapToLong(option -> arena.allocateFrom(option).address())
                        .toArray();
                long status = library.call(
                        "nvrtcCompileProgram", program, pointers.length, arena.allocateFrom(JAVA_LONG, pointers));
                if (status != 0) {
                    throw new DeviceException(describe("nvrtcCompileProgram", status) + "\n"
                            + fetch(arena, program, "nvrtcGetProgramLog").getString(0));
                }
                return Cubin.pack(
                        fetch(arena, program, "nvrtcGetPTX").getString(0),
                        fetch(arena, program, "nvrtcGetCUBIN").toArray(JAVA_BYTE));
            } finally {
                check("nvrtcDestroyProgram", arena.allocateFrom(JAVA_LONG, program));
            }
        }
    }

    /** The assembler takes each kernel by itself, and makes the same code of them on several threads. */
    private List<String> threadOptions() {
        return majorVersion() >= THREADED_VERSION ? List.of("-Xptxas=--split-compile=" + Workers.threads()) : List.of();
    }

    private MemorySegment fetch(Arena arena, long program, String getter) {
        MemorySegment content = arena.allocate(outLong(size -> check(getter + "Size", program, size)));
        check(getter, program, content);
        return content;
    }

    private void check(String function, Object... arguments) {
        long status = library.call(function, arguments);
        if (status != 0) {
            throw new DeviceException(describe(function, status));
        }
    }

    private String describe(String function, long status) {
        return function + " failed: " + NativeLibrary.string(library.call("nvrtcGetErrorString", (int) status));
    }
}
