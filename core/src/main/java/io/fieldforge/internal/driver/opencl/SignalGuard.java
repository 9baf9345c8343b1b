package io.fieldforge.internal.driver.opencl;

import io.fieldforge.DeviceException;
import io.fieldforge.internal.driver.NativeLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Keeps PoCL and its LLVM from replacing the JVM's signal handlers, after which 1 / 0 would return a number and the
 * garbage collector's own traps would crash. A race of a few microseconds remains; preloading the JDK's libjsig.so
 * closes it.
 */
final class SignalGuard {
    private static final String LIBC = """
            i setenv ppi
            i sigaction ipp
            """;
    private static final boolean LINUX = System.getProperty("os.name").equals("Linux");
    private static final int SIGKILL = 9;
    private static final int SIGSEGV = 11;
    private static final int SIGSTOP = 19;
    private static final int SIGNALS = 32;
    /** More than struct sigaction takes on any Linux. */
    private static final int ACTION_BYTES = 256;

    private static boolean llvmIsPrimed;

    private SignalGuard() {}

    static void beforeLoading() {
        if (LINUX) {
            try (Arena arena = Arena.ofConfined()) {
                libc().call("setenv", arena.allocateFrom("POCL_SIGFPE_HANDLER"), arena.allocateFrom("0"), 1);
            }
        }
    }

    /** LLVM installs its handlers once only. This makes it do so now, and puts the JVM's back. */
    static synchronized void beforePoclCompiles() {
        if (!LINUX || llvmIsPrimed) {
            return;
        }
        llvmIsPrimed = true;
        String installer = "LLVMEnablePrettyStackTrace";
        NativeLibrary pocl = NativeLibrary.open("PoCL", List.of("libpocl.so.2"), "v " + installer);
        if (!pocl.has(installer)) {
            return;
        }
        NativeLibrary libc = libc();
        pocl.link(installer);
        try (Arena arena = Arena.ofConfined()) {
            // SIGSEGV first: the JVM takes it at any time.
            Object[][] restores = IntStream.concat(IntStream.of(SIGSEGV), IntStream.range(1, SIGNALS))
                    .distinct()
                    .filter(signal -> signal != SIGKILL && signal != SIGSTOP)
                    .mapToObj(signal -> new Object[] {signal, arena.allocate(ACTION_BYTES, 8), MemorySegment.NULL})
                    .toArray(Object[][]::new);
            for (Object[] restore : restores) {
                libc.call("sigaction", restore[0], MemorySegment.NULL, restore[1]);
            }
            pocl.call(installer);
            for (Object[] restore : restores) {
                libc.call("sigaction", restore);
            }
        }
    }

    private static NativeLibrary libc() {
        try {
            return new NativeLibrary(Linker.nativeLinker().defaultLookup(), LIBC);
        } catch (UnsupportedOperationException e) {
            throw new DeviceException("this JVM cannot call native code", e);
        }
    }
}
