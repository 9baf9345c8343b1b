package io.fieldforge.compute;

import io.fieldforge.InvalidInputException;
import io.fieldforge.internal.compute.Region;
import io.fieldforge.spi.Workers;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.stream.IntStream;

/** Indices on a device, for {@link DeviceVector#gather}. A custom kernel may read them, as {@code ulong}. */
public final class IndexVector implements AutoCloseable {
    private static final int PIECE = 1 << 20;
    private static final int GRAIN = 1 << 16;

    private final Region region;
    private final long largest;

    private IndexVector(Region region, long largest) {
        this.region = region;
        this.largest = largest;
    }

    static IndexVector upload(Scope scope, long[] indices) {
        LongAccumulator largest = new LongAccumulator(Math::max, -1);
        // What is checked is a copy, which no other thread can change on its way to the device.
        long[] copy = new long[Math.min(PIECE, indices.length)];
        Region region = scope.state()
                .call(call -> call.result(indices.length, Long.BYTES, out -> {
                    for (int first = 0, count; first < indices.length; first += count) {
                        count = Math.min(PIECE, indices.length - first);
                        largest.accumulate(copyChecked(indices, first, copy, count));
                        call.stream()
                                .upload(
                                        out.slice(first, count),
                                        MemorySegment.ofArray(copy).asSlice(0, (long) count * Long.BYTES));
                    }
                }));
        return new IndexVector(region, largest.get());
    }

    /** Returns the largest. */
    private static long copyChecked(long[] indices, int first, long[] copy, int count) {
        LongAccumulator largest = new LongAccumulator((a, b) -> Long.compareUnsigned(a, b) > 0 ? a : b, 0);
        Workers.forRange(count, GRAIN, (from, to) -> {
            System.arraycopy(indices, first + (int) from, copy, (int) from, (int) (to - from));
            long most = 0;
            long signs = 0;
            for (int i = (int) from; i < to; i++) {
                most = Math.max(most, copy[i]);
                signs |= copy[i];
            }
            largest.accumulate(signs < 0 ? signs : most);
        });
        if (largest.get() < 0) {
            int bad = IntStream.range(0, count)
                    .filter(i -> copy[i] < 0)
                    .findFirst()
                    .orElseThrow();
            throw new InvalidInputException(first + bad, "an index cannot be negative, as " + copy[bad] + " is");
        }
        return largest.get();
    }

    /** Returns the number of indices. */
    public long length() {
        return region.length();
    }

    /** Makes these indices the engine's rather than their scope's, and an operand for any thread. Returns them. */
    public IndexVector share() {
        region.share();
        return this;
    }

    /** Frees the memory before its scope or engine does. */
    @Override
    public void close() {
        region.close();
    }

    Region region() {
        return region;
    }

    void requireBelow(long length) {
        if (largest >= length) {
            throw new InvalidInputException("the index " + largest + " is past a vector of " + length);
        }
    }
}
