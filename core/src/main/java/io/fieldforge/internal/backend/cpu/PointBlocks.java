package io.fieldforge.internal.backend.cpu;

import io.fieldforge.internal.backend.DeviceStream;
import io.fieldforge.spi.Workers;

/** Parallel loops over blocks of points, each as one step of a lane. */
public record PointBlocks(DeviceStream stream) {
    /** Points that go through a formula together, and share an inversion. */
    static final int BLOCK = 64;

    /** Scalar multiplications that are worth waking a thread for. */
    public static final int HEAVY_GRAIN = 8;

    /** Works on {@code count} points from {@code first} on. */
    public interface Body {
        void run(long first, int count);
    }

    public void run(String name, long count, int grain, Body body) {
        run(name, count, grain, BLOCK, body);
    }

    /** One thread takes whole blocks, which are cheaper; several take smaller ones where that gives each some. */
    public void run(String name, long count, int grain, int block, Body body) {
        long share = Math.clamp(Math.ceilDiv(count, 2L * Workers.threads() - 1), Math.min(grain, block), block);
        stream.step(
                name,
                () -> Workers.forRange(Math.ceilDiv(count, share), Math.ceilDiv(grain, share), (from, to) -> {
                    for (long first = from * share; first < Math.min(count, to * share); first += share) {
                        body.run(first, (int) Math.min(share, count - first));
                    }
                }));
    }
}
