package io.fieldforge.benchmarks;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PointVector;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;
import java.util.stream.Stream;

/** blst's MSM, which jblst's library exports and its Java API lacks. */
final class Blst {
    private static final int JACOBIAN_BYTES = 144;
    private static final int SCALAR_BITS = 255;

    private final Arena arena = Arena.ofAuto();
    private final SymbolLookup library;
    private final long terms;
    private final MemorySegment points;
    private final MemorySegment scalars;
    private final MemorySegment scratch;

    Blst(PointVector points, FieldVector scalars) throws IOException {
        Path file = Files.createTempFile("blst", ".so");
        String resource = "/supranational/blst/Linux/" + System.getProperty("os.arch") + "/libblst.so";
        try (InputStream stream =
                Objects.requireNonNull(supranational.blst.P1.class.getResourceAsStream(resource), resource)) {
            Files.copy(stream, file, StandardCopyOption.REPLACE_EXISTING);
            library = SymbolLookup.libraryLookup(file, arena);
        } finally {
            Files.delete(file);
        }
        terms = points.length();
        this.points = arena.allocateFrom(JAVA_BYTE, points.toBytes(Encoding.MONTGOMERY));
        this.scalars = arena.allocateFrom(JAVA_BYTE, scalars.toBytes(Encoding.LITTLE_ENDIAN));
        scratch = arena.allocate(call("blst_p1s_mult_pippenger_scratch_sizeof", terms), Long.BYTES);
    }

    /** The compressed sum. */
    byte[] msm() {
        MemorySegment sum = arena.allocate(JACOBIAN_BYTES, Long.BYTES);
        MemorySegment compressed = arena.allocate(Bls12381.G1.byteLength(Encoding.ZCASH));
        call(
                "blst_p1s_mult_pippenger",
                sum,
                contiguous(points),
                terms,
                contiguous(scalars),
                (long) SCALAR_BITS,
                scratch);
        call("blst_p1_compress", compressed, sum);
        return compressed.toArray(JAVA_BYTE);
    }

    /** blst takes a list of pointers, which a null ends early. */
    private MemorySegment contiguous(MemorySegment items) {
        return arena.allocateFrom(JAVA_LONG, items.address(), 0);
    }

    private long call(String function, Object... arguments) {
        MemoryLayout[] layouts = Stream.of(arguments)
                .map(argument -> argument instanceof Long ? JAVA_LONG : ADDRESS)
                .toArray(MemoryLayout[]::new);
        try {
            return (long) Linker.nativeLinker()
                    .downcallHandle(library.findOrThrow(function), FunctionDescriptor.of(JAVA_LONG, layouts))
                    .invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw new IllegalStateException(function + " failed", e);
        }
    }
}
