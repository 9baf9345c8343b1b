package io.fieldforge.benchmarks.survey;

import java.util.function.Supplier;

/**
 * One call of the survey.
 *
 * @param reset restores what the call changes, and is not timed
 */
record Row(String name, Cost cost, Runnable reset, Supplier<?> call) {
    static Supplier<?> returningNothing(Runnable call) {
        return () -> {
            call.run();
            return true;
        };
    }
}
