package io.fieldforge.internal.backend.cpu.hashes;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.fieldforge.algebra.PrimeField;
import io.fieldforge.internal.arithmetic.digest.ByteFunction;
import io.fieldforge.internal.arithmetic.field.Permutation;
import io.fieldforge.internal.backend.DeviceStream;
import io.fieldforge.internal.backend.HashOps;
import io.fieldforge.internal.backend.cpu.HostMemory;
import io.fieldforge.internal.compiler.target.Shuffle;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.spi.Workers;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.UnaryOperator;

public record CpuHashOps(DeviceStream stream) implements HashOps {
    /** Messages that are worth waking a thread for. */
    private static final int DIGEST_GRAIN = 256;
    /** So many rows of a matrix that is stored by columns use up the cache lines that they are read from. */
    private static final int TILE_ROWS = 32;

    private static final int TILE_BYTES = 256 << 10;
    /** A shuffle's plan grows with its size. */
    private static final int SHUFFLED_COLUMNS = 1 << 10;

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
        MemorySegment target = HostMemory.of(out);
        int size = in.items().itemBytes();
        int rowBytes = Math.toIntExact(in.columns() * size);
        stream.step(
                "digest_rows",
                () -> Workers.forRange(in.rows(), DIGEST_GRAIN, (from, to) -> {
                    int height = (int) Math.min(Math.max(1, Math.min(TILE_ROWS, TILE_BYTES / rowBytes)), to - from);
                    byte[] tile = new byte[height * rowBytes];
                    byte[] message = new byte[Math.toIntExact(bytes)];
                    UnaryOperator<byte[]> hash = function.forOneThread();
                    for (long first = from; first < to; first += height) {
                        int count = (int) Math.min(height, to - first);
                        load(in.slice(first, count), MemorySegment.ofArray(tile));
                        for (int row = 0; row < count; row++) {
                            System.arraycopy(tile, row * rowBytes, message, 0, message.length);
                            MemorySegment.copy(
                                    hash.apply(message),
                                    0,
                                    target,
                                    JAVA_BYTE,
                                    (first + row) * outStep * out.itemBytes(),
                                    out.itemBytes());
                        }
                    }
                }));
    }

    /** Brings the items of each row together. */
    private static void load(Table table, MemorySegment target) {
        MemorySegment source = HostMemory.of(table.items());
        for (long first = 0; first < table.columns(); first += SHUFFLED_COLUMNS) {
            int width = (int) Math.min(SHUFFLED_COLUMNS, table.columns() - first);
            Shuffle.of(
                            table.items().itemBytes(),
                            List.of(
                                    new Shuffle.Axis((int) table.rows(), table.columns(), table.rowStep()),
                                    new Shuffle.Axis(width, 1, table.columnStep())))
                    .copy(target, first, source, first * table.columnStep());
        }
    }
}
