package io.fieldforge.backend;

import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;

/**
 * Overrides the planners of work on points, so that a small input reaches code that is meant for large ones. It is for tests, and for the
 * check of a new program. An empty choice is left to the planner.
 *
 * @param clusterLevels how often a GPU halves the list of terms by affine additions
 * @param sortsTwice whether a GPU sorts digits in two rounds even if they are few
 */
public record ForcedPlan(
        OptionalInt windowBits,
        OptionalInt clusterLevels,
        boolean sortsTwice,
        Optional<PointConvolution.Method> convolution) {
    public static final ForcedPlan NONE =
            new ForcedPlan(OptionalInt.empty(), OptionalInt.empty(), false, Optional.empty());

    private static final ScopedValue<ForcedPlan> CURRENT = ScopedValue.newInstance();

    public static ForcedPlan current() {
        return CURRENT.orElse(NONE);
    }

    public ForcedPlan withWindowBits(int bits) {
        return new ForcedPlan(OptionalInt.of(bits), clusterLevels, sortsTwice, convolution);
    }

    public ForcedPlan withClusterLevels(int levels) {
        return new ForcedPlan(windowBits, OptionalInt.of(levels), sortsTwice, convolution);
    }

    public ForcedPlan sortingTwice() {
        return new ForcedPlan(windowBits, clusterLevels, true, convolution);
    }

    public ForcedPlan convolvingBy(PointConvolution.Method method) {
        return new ForcedPlan(windowBits, clusterLevels, sortsTwice, Optional.of(method));
    }

    /** Runs work on this thread under this plan. */
    public <T> T run(Supplier<T> work) {
        return ScopedValue.where(CURRENT, this).call(work::get);
    }
}
