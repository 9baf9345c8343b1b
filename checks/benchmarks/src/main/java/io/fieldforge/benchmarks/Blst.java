package io.fieldforge.benchmarks;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Point;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PointVector;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** blst's MSM and its sum of many points, which jblst's library exports and its Java API lacks. */
final class Blst {
    private static final int JACOBIAN_BYTES = 144;
    private static final int SCALAR_BITS = 255;

    private final Arena arena = Arena.ofAuto();
    private final SymbolLookup library;
    private final Map<String, MethodHandle> handles = new HashMap<>();

    Blst() throws IOException {
        Path file = Files.createTempFile("blst", ".so");
        String resource = "/supranational/blst/Linux/" + System.getProperty("os.arch") + "/libblst.so";
        try (InputStream stream =
                Objects.requireNonNull(supranational.blst.P1.class.getResourceAsStream(resource), resource)) {
            Files.copy(stream, file, StandardCopyOption.REPLACE_EXISTING);
            library = SymbolLookup.libraryLookup(file, arena);
        } finally {
            Files.delete(file);
        }
    }

    Supplier<byte[]> msm(PointVector points, FieldVector scalars) {
        long terms = points.length();
        MemorySegment bases = contiguous(points.toBytes(Encoding.MONTGOMERY));
        MemorySegment factors = contiguous(scalars.toBytes(Encoding.LITTLE_ENDIAN));
        MemorySegment scratch = arena.allocate(call("blst_p1s_mult_pippenger_scratch_sizeof", terms), Long.BYTES);
        return () -> compressed(
                sum -> call("blst_p1s_mult_pippenger", sum, bases, terms, factors, (long) SCALAR_BITS, scratch));
    }

    Supplier<byte[]> sum(List<Point> points) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        points.forEach(point -> all.writeBytes(point.toBytes(Encoding.MONTGOMERY)));
        MemorySegment terms = contiguous(all.toByteArray());
        return () -> compressed(sum -> call("blst_p1s_add", sum, terms, (long) points.size()));
    }

    private byte[] compressed(Consumer<MemorySegment> writeSum) {
        MemorySegment sum = arena.allocate(JACOBIAN_BYTES, Long.BYTES);
        MemorySegment compressed = arena.allocate(Bls12381.G1.byteLength(Encoding.ZCASH));
        writeSum.accept(sum);
        call("blst_p1_compress", compressed, sum);
        return compressed.toArray(JAVA_BYTE);
    }

    /** blst takes a list of pointers, which a null ends early. */
    private MemorySegment contiguous(byte[] items) {
        return arena.allocateFrom(
                JAVA_LONG, arena.allocateFrom(JAVA_BYTE, items).address(), 0);
    }

    private long call(String function, Object... arguments) {
        MemoryLayout[] layouts = Stream.of(arguments)
                .map(argument -> argument instanceof Long ? JAVA_LONG : ADDRESS)
                .toArray(MemoryLayout[]::new);
        try {
            return (long) handles.computeIfAbsent(
                            function,
                            _ -> Linker.nativeLinker()
                                    .downcallHandle(
                                            library.findOrThrow(function), FunctionDescriptor.of(JAVA_LONG, layouts)))
                    .invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw new IllegalStateException(function + " failed", e);
        }
    }
}
