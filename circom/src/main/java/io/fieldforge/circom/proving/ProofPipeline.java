package io.fieldforge.circom.proving;

import io.fieldforge.circom.Wtns;
import io.fieldforge.spi.Task;
import io.fieldforge.spi.Workers;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Keeps a device fed: each core computes a witness, and the finished ones wait for their turn to be proved. */
public final class ProofPipeline {
    /** Each holds a proof's working memory. While the host finishes one, the device works on the others. */
    public static final int PROOFS_AT_ONCE = 3;

    private ProofPipeline() {}

    /** A refusal gets the index of its input. */
    public static <P> List<P> run(List<String> inputs, Function<String, Wtns> calculate, Function<Wtns, P> prove) {
        // The first witness runs alone. It gets the circuit ready for the others, and shows how many of them fit the
        // memory.
        Queue<Wtns> first =
                new ConcurrentLinkedQueue<>(Task.map(inputs.stream().limit(1).toList(), 1, calculate));
        long bytes =
                first.stream().mapToLong(witness -> witness.bytes().byteSize()).sum();
        int inFlight =
                Math.clamp(Runtime.getRuntime().maxMemory() / 4 / (bytes + 1), 1, Workers.threads() + PROOFS_AT_ONCE);
        Semaphore turns = new Semaphore(PROOFS_AT_ONCE, true);
        return Task.map(IntStream.range(0, inputs.size()).boxed().toList(), inFlight, index -> {
            Wtns witness = index == 0 ? first.remove() : calculate.apply(inputs.get(index));
            turns.acquireUninterruptibly();
            try {
                return prove.apply(witness);
            } finally {
                turns.release();
            }
        });
    }
}
