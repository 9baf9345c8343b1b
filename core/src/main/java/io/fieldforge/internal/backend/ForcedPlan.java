package io.fieldforge.internal.backend;

import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;

/**
 * Overrides the planners of work on points, so that a small input reaches code that is meant for large ones. It is for tests, and for the
 * check of a new program. An empty choice is left to the planner.
 *
 * @param chainLength how many terms a GPU adds in a row by affine additions; 1 for none
 * @param sortsTwice whether a GPU sorts digits in two rounds or more even if they are few
 */
public record ForcedPlan(
        OptionalInt windowBits,
        OptionalInt chainLength,
        boolean sortsTwice,
        Optional<PointConvolution.Method> convolution) {
    public static final ForcedPlan NONE =
            new ForcedPlan(OptionalInt.empty(), OptionalInt.empty(), false, Optional.empty());

    private static final ScopedValue<ForcedPlan> CURRENT = ScopedValue.newInstance();

    public static ForcedPlan current() {
        return CURRENT.orElse(NONE);
    }

    public ForcedPlan withWindowBits(int bits) {
        return new ForcedPlan(OptionalInt.of(bits), chainLength, sortsTwice, convolution);
    }

    public ForcedPlan withChainLength(int terms) {
        return new ForcedPlan(windowBits, OptionalInt.of(terms), sortsTwice, convolution);
    }

    public ForcedPlan sortingTwice() {
        return new ForcedPlan(windowBits, chainLength, true, convolution);
    }

    public ForcedPlan convolvingBy(PointConvolution.Method method) {
        return new ForcedPlan(windowBits, chainLength, sortsTwice, Optional.of(method));
    }

    /** Runs work on this thread under this plan. */
    public <T> T run(Supplier<T> work) {
        return ScopedValue.where(CURRENT, this).call(work::get);
    }
}
