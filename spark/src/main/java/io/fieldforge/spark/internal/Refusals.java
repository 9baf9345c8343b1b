package io.fieldforge.spark.internal;

import io.fieldforge.InvalidInputException;
import java.io.NotSerializableException;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Carries bad input from a task to the driver. Spark retries a task on every exception but two, and {@link NotSerializableException} is
 * one of them. Only its message arrives, so that holds the cause between two marks.
 */
public final class Refusals {
    private static final Pattern MARKED =
            Pattern.compile("<bad input>(?:at index (\\d+): )?(.*?)</bad input>", Pattern.DOTALL);

    private Refusals() {}

    /** In a task: ends the whole job, with no retry, if the work refuses its input. */
    public static <T> T endingTheJob(Supplier<T> work) {
        try {
            return work.get();
        } catch (InvalidInputException e) {
            throw unchecked(new NotSerializableException("<bad input>" + e.getMessage() + "</bad input>"));
        }
    }

    /** On the driver: runs jobs, and throws what a task refused. */
    public static <T> T unwrapping(Supplier<T> jobs) {
        try {
            return jobs.get();
        } catch (Exception e) {
            for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                Matcher marked = MARKED.matcher(String.valueOf(cause.getMessage()));
                if (marked.find()) {
                    throw marked.group(1) == null
                            ? new InvalidInputException(marked.group(2))
                            : new InvalidInputException(Long.parseLong(marked.group(1)), marked.group(2));
                }
            }
            throw e;
        }
    }

    /** Spark looks at the class of the exception itself, so it cannot be wrapped. */
    @SuppressWarnings("unchecked")
    private static <E extends Exception> RuntimeException unchecked(Exception checked) throws E {
        throw (E) checked;
    }
}
