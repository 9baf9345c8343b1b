package io.fieldforge.internal.driver;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.fieldforge.DeviceException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A C library, bound from a table with one function a line: its result, name and parameters, as in {@code i cuInit i}.
 * The types are i (32 bits), l (64 bits: a size, or an opaque handle), p (a pointer to host memory) and v (void).
 */
public final class NativeLibrary {
    /** Tests set this to make calls fail. */
    static volatile @Nullable Interceptor interceptor;

    interface Interceptor {
        long call(String function, Object[] arguments, LongSupplier real);
    }

    private final SymbolLookup symbols;
    private final Map<String, FunctionDescriptor> descriptors = new HashMap<>();
    private final Map<String, MethodHandle> handles = new ConcurrentHashMap<>();

    public NativeLibrary(SymbolLookup symbols, String table) {
        this.symbols = symbols;
        table.lines().map(line -> line.split(" ", -1)).forEach(parts -> {
            MemoryLayout[] parameters = parts.length < 3
                    ? new MemoryLayout[0]
                    : parts[2].chars().mapToObj(NativeLibrary::layout).toArray(MemoryLayout[]::new);
            descriptors.put(
                    parts[1],
                    parts[0].equals("v")
                            ? FunctionDescriptor.ofVoid(parameters)
                            : FunctionDescriptor.of(layout(parts[0].charAt(0)), parameters));
        });
    }

    /** Opens the first of the files that loads, and keeps it loaded for good. */
    public static NativeLibrary open(String description, List<String> files, String table) {
        return files.stream()
                .flatMap(file -> find(file, table).stream())
                .findFirst()
                .orElseThrow(() -> new DeviceException(
                        description + " is not installed (looked for " + String.join(", ", files) + ")"));
    }

    /** Opens the file if it loads, and keeps it loaded for good. */
    public static Optional<NativeLibrary> find(String file, String table) {
        try {
            return Optional.of(new NativeLibrary(SymbolLookup.libraryLookup(file, Arena.global()), table));
        } catch (IllegalArgumentException _) {
            return Optional.empty();
        } catch (IllegalCallerException e) {
            throw new DeviceException("native access is denied; run Java with --enable-native-access", e);
        }
    }

    /** The first value that {@code call} writes through the pointer that it is given. */
    public static long outLong(Consumer<MemorySegment> call) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment value = arena.allocate(JAVA_LONG);
            call.accept(value);
            return value.get(JAVA_LONG, 0);
        }
    }

    /** As {@link #outLong}. Every supported system is little-endian. */
    public static int outInt(Consumer<MemorySegment> call) {
        return (int) outLong(call);
    }

    /** The C string at an address. */
    public static String string(long address) {
        return MemorySegment.ofAddress(address).reinterpret(Integer.MAX_VALUE).getString(0);
    }

    public boolean has(String function) {
        return symbols.find(function).isPresent();
    }

    /** Links now rather than on the first call. */
    public MethodHandle link(String function) {
        return handles.computeIfAbsent(function, _ -> {
            FunctionDescriptor descriptor = Objects.requireNonNull(descriptors.get(function), function);
            MemorySegment address = symbols.find(function)
                    .orElseThrow(() -> new DeviceException("the driver is too old: it has no " + function));
            MethodHandle handle = Linker.nativeLinker().downcallHandle(address, descriptor);
            return handle.asType(handle.type().generic().changeReturnType(long.class))
                    .asSpreader(Object[].class, descriptor.argumentLayouts().size());
        });
    }

    /** The function's result, or 0 if it has none. */
    public long call(String function, Object... arguments) {
        Interceptor current = interceptor;
        return current == null
                ? invoke(function, arguments)
                : current.call(function, arguments, () -> invoke(function, arguments));
    }

    private long invoke(String function, Object[] arguments) {
        try {
            return (long) link(function).invokeExact(arguments);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new AssertionError("C throws nothing", e);
        }
    }

    private static MemoryLayout layout(int type) {
        return switch (type) {
            case 'i' -> JAVA_INT;
            case 'l' -> JAVA_LONG;
            case 'p' -> ADDRESS;
            default -> throw new IllegalArgumentException("no such type: " + (char) type);
        };
    }
}
