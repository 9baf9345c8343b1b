package io.fieldforge.spi;

import java.util.function.Supplier;

/**
 * What a protocol may know of its device, to shape its work. It never needs the device's kind.
 *
 * @param hasStreams whether work in several scopes runs side by side, and leaves the host's cores free meanwhile
 * @param needsLargeBatches whether a small launch leaves most of the device idle, and a round trip costs more than much arithmetic
 */
public record DeviceTraits(boolean hasStreams, boolean needsLargeBatches) {
    /** Starts work in another scope, if the device can run it meanwhile. Otherwise the work is done at once. */
    public <T> Task<T> overlap(Supplier<T> work) {
        return hasStreams ? Task.start(work) : Task.now(work);
    }
}
