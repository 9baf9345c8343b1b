package io.fieldforge.spi;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.DoublePredicate;

/** When "auto" waits for a GPU, and when it leaves a job to the CPU, which would be done before the GPU had started. */
public final class AutoPolicy {
    /** A program that ends sooner gains nothing from a GPU, and would have to wait for its compiler in order to close it. */
    public static final Duration GRACE_PERIOD = Duration.ofSeconds(2);

    private static final double SECONDS_TO_START = 1;
    private static final double SECONDS_TO_COMPILE = 6;

    private AutoPolicy() {}

    /**
     * Returns whether a job is worth waiting for a GPU.
     *
     * @param takesLonger says whether the job takes one core more than so many seconds
     * @param isCompiled says whether the job's kernels are likely to be in the cache
     */
    public static boolean repaysGpu(DoublePredicate takesLonger, BooleanSupplier isCompiled) {
        return takesLonger.test(SECONDS_TO_START * Workers.DEFAULT_THREADS)
                && (isCompiled.getAsBoolean() || takesLonger.test(SECONDS_TO_COMPILE * Workers.DEFAULT_THREADS));
    }
}
