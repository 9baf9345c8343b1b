package io.fieldforge.compute;

import io.fieldforge.internal.compute.Operands;
import io.fieldforge.internal.compute.Region;
import java.lang.foreign.MemorySegment;

/** Raw bytes on a device, for custom kernels. It belongs to the scope that made it. */
public final class DeviceBuffer implements AutoCloseable {
    private final Region region;

    DeviceBuffer(Region region) {
        this.region = region;
    }

    /** Returns the size in bytes. */
    public long byteSize() {
        return region.length();
    }

    /** Overwrites the buffer from a segment of its size, and returns it. */
    public DeviceBuffer setInPlace(MemorySegment source) {
        Operands.requireSameLength(byteSize(), source.byteSize());
        region.inspect(call -> call.stream().upload(call.write(region), source));
        return this;
    }

    /** Writes the content to a segment of its size. */
    public void copyTo(MemorySegment target) {
        Operands.requireSameLength(byteSize(), target.byteSize());
        region.inspect(call -> call.stream().download(target, call.read(region)));
    }

    /** Returns the content. */
    public byte[] toBytes() {
        byte[] bytes = Operands.newBytes(byteSize(), 1);
        copyTo(MemorySegment.ofArray(bytes));
        return bytes;
    }

    /** Frees the memory before its scope does. */
    @Override
    public void close() {
        region.close();
    }

    Region region() {
        return region;
    }
}
