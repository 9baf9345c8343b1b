package io.fieldforge.backend.cpu;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.fieldforge.algebra.PrimeField;
import io.fieldforge.arithmetic.Permutation;
import io.fieldforge.backend.HashOps;
import io.fieldforge.backend.Lane;
import io.fieldforge.digest.ByteFunction;
import io.fieldforge.driver.Span;
import io.fieldforge.runtime.Workers;
import java.lang.foreign.MemorySegment;

record CpuHashOps(Lane lane) implements HashOps {
    /** Messages that are worth waking a thread for. */
    private static final int DIGEST_GRAIN = 256;

    @Override
    public void absorb(
            PrimeField field, Permutation permutation, Permutation.Mode mode, Span out, long outStep, Table in) {
        lane.step(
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
        lane.step(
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
