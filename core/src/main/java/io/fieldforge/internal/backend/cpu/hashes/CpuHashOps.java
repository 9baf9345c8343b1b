package io.fieldforge.internal.backend.cpu.hashes;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.fieldforge.algebra.PrimeField;
import io.fieldforge.internal.arithmetic.digest.ByteFunction;
import io.fieldforge.internal.arithmetic.field.Permutation;
import io.fieldforge.internal.backend.DeviceStream;
import io.fieldforge.internal.backend.HashOps;
import io.fieldforge.internal.backend.cpu.HostMemory;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.spi.Workers;
import java.lang.foreign.MemorySegment;

public record CpuHashOps(DeviceStream stream) implements HashOps {
    /** Messages that are worth waking a thread for. */
    private static final int DIGEST_GRAIN = 256;

    @Override
    public void absorb(
            PrimeField field, Permutation permutation, Permutation.Mode mode, Span out, long outStep, Table in) {
        stream.step(
                "absorb_rows",
                () -> Workers.forRange(Math.ceilDiv(in.rows(), permutation.blockRows()), 1, (from, to) -> {
                    BlockSponge sponge = new BlockSponge(permutation, mode, in);
                    for (long block = from; block < to; block++) {
                        sponge.absorb(block * permutation.blockRows(), HostMemory.of(out), outStep);
                    }
                }));
    }

    @Override
    public void digest(ByteFunction function, Span out, long outStep, Table in, long bytes) {
        MemorySegment source = HostMemory.of(in.items());
        MemorySegment target = HostMemory.of(out);
        int size = in.items().itemBytes();
        int run = in.columnStep() == 1 ? (int) bytes : size;
        stream.step(
                "digest_rows",
                () -> Workers.forRange(in.rows(), DIGEST_GRAIN, (from, to) -> {
                    byte[] message = new byte[Math.toIntExact(bytes)];
                    for (long row = from; row < to; row++) {
                        for (int at = 0; at < bytes; at += run) {
                            MemorySegment.copy(
                                    source,
                                    JAVA_BYTE,
                                    (row * in.rowStep() + at / size * in.columnStep()) * size,
                                    message,
                                    at,
                                    run);
                        }
                        MemorySegment.copy(
                                function.hash(message),
                                0,
                                target,
                                JAVA_BYTE,
                                row * outStep * out.itemBytes(),
                                out.itemBytes());
                    }
                }));
    }
}
