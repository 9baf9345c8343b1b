package io.fieldforge.circom.proving;

import io.fieldforge.InvalidInputException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/** Runs several jobs at once, so that the host's part of one overlaps the device's part of another. */
public final class Overlap {
    /** Each job in flight holds a proof's working memory. */
    private static final int JOBS_IN_FLIGHT = 3;

    private Overlap() {}

    /** The results, in order. A refusal has the index of its job. */
    public static <T, R> List<R> map(List<T> jobs, Function<T, R> work) {
        return map(jobs, JOBS_IN_FLIGHT, work);
    }

    /** The same, with that many under way at once. */
    public static <T, R> List<R> map(List<T> jobs, int inFlight, Function<T, R> work) {
        return IntStream.range(0, jobs.size())
                .boxed()
                .gather(Gatherers.mapConcurrent(inFlight, index -> {
                    try {
                        return work.apply(jobs.get(index));
                    } catch (InvalidInputException e) {
                        throw new InvalidInputException(index, String.valueOf(e.getMessage()));
                    }
                }))
                .toList();
    }
}
