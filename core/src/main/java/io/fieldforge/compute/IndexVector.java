package io.fieldforge.compute;

import io.fieldforge.InvalidInputException;
import io.fieldforge.internal.compute.Region;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;

/** Indices on a device, for {@link DeviceVector#gather}. A custom kernel may read them, as {@code ulong}. */
public final class IndexVector implements AutoCloseable {
    private final Region region;
    private final long largest;

    private IndexVector(Region region, long largest) {
        this.region = region;
        this.largest = largest;
    }

    static IndexVector upload(Scope scope, long[] indices) {
        long[] copy = indices.clone();
        for (int i = 0; i < copy.length; i++) {
            if (copy[i] < 0) {
                throw new InvalidInputException(i, "an index cannot be negative, as " + copy[i] + " is");
            }
        }
        Region region = scope.state()
                .call(call -> call.result(
                        copy.length, Long.BYTES, out -> call.stream().upload(out, MemorySegment.ofArray(copy))));
        return new IndexVector(region, Arrays.stream(copy).max().orElse(-1));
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
