package io.fieldforge.server;

import io.fieldforge.circom.proving.ProofPipeline;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Shares the devices among all circuits: a job takes whichever has room first, in the order of asking. */
final class DeviceTurns {

    private final BlockingQueue<Integer> free;
    private final int count;

    DeviceTurns(int devices) {
        count = devices * ProofPipeline.PROOFS_AT_ONCE;
        free = new ArrayBlockingQueue<>(
                count,
                true,
                IntStream.range(0, count).mapToObj(turn -> turn % devices).toList());
    }

    int count() {
        return count;
    }

    /** The work gets the number of its device. */
    <T> T take(IntFunction<T> work) throws InterruptedException {
        int device = free.take();
        try {
            return work.apply(device);
        } finally {
            free.add(device);
        }
    }
}
