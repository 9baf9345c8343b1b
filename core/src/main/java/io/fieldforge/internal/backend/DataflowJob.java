package io.fieldforge.internal.backend;

import io.fieldforge.internal.arithmetic.field.HostDataflow;
import io.fieldforge.internal.driver.Span;
import java.util.function.UnaryOperator;

/**
 * A dataflow on some rows. Each span holds elements of the prime field, with an equal share for each row, and the output overlaps no other.
 *
 * @param first the first inputs of each row
 * @param second its other inputs, if it has any
 */
public record DataflowJob(HostDataflow flow, long rows, Span out, Span first, Span second) {
    /** For spans of any items that are made of such elements, with one item of the output for each row. */
    public static DataflowJob of(HostDataflow flow, Span out, Span first, Span second) {
        int bytes = out.itemBytes() / flow.flow().outputs();
        return new DataflowJob(flow, out.length(), out.split(bytes), first.split(bytes), second.split(bytes));
    }

    public static DataflowJob of(HostDataflow flow, Span out, Span in) {
        return of(flow, out, in, in.slice(0, 0));
    }

    /** The elements of a span that belong to one row. */
    public int share(Span span) {
        return (int) (span.length() / rows);
    }

    public DataflowJob slice(long from, long count) {
        UnaryOperator<Span> part = span -> span.slice(from * share(span), count * share(span));
        return new DataflowJob(flow, count, part.apply(out), part.apply(first), part.apply(second));
    }
}
