package io.fieldforge.internal.backend;

import io.fieldforge.internal.driver.Span;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;

/** A sparse matrix of small integers, on the host. */
public final class IntegerMatrix {
    private final List<List<Entry>> rows;

    /** Where each row starts among the entries, and last their number; then their columns; then their weights. */
    private final long[] packed;

    private final int weightBits;

    /** One entry of a row. */
    public record Entry(int column, long weight) {}

    /** The matrix on a device, as {@link FieldOps#sparseProduct} takes it. All items are 64-bit integers. */
    public record Uploaded(Span rowStarts, Span columns, Span weights) {}

    public IntegerMatrix(List<List<Entry>> given) {
        rows = given.stream()
                .map(row -> row.stream().filter(entry -> entry.weight != 0).toList())
                .toList();
        long[] starts = new long[rows.size() + 1];
        for (int row = 0; row < rows.size(); row++) {
            starts[row + 1] = starts[row] + rows.get(row).size();
        }
        packed = LongStream.concat(LongStream.of(starts), LongStream.concat(each(Entry::column), each(Entry::weight)))
                .toArray();
        weightBits = Long.SIZE
                - Long.numberOfLeadingZeros(
                        each(Entry::weight).map(Math::abs).max().orElse(0));
    }

    public int height() {
        return rows.size();
    }

    /** The entries of a row that are not zero. */
    public List<Entry> row(int index) {
        return rows.get(index);
    }

    /** The length of the largest magnitude. */
    public int weightBits() {
        return weightBits;
    }

    public Uploaded upload(DeviceStream stream, Workspace temporary) {
        Span all = temporary.allocate(packed.length, Long.BYTES);
        stream.upload(all, MemorySegment.ofArray(packed));
        long entries = packed[height()];
        return new Uploaded(
                all.slice(0, height() + 1L), all.slice(height() + 1L, entries), all.from(packed.length - entries));
    }

    private LongStream each(ToLongFunction<Entry> part) {
        return rows.stream().flatMap(List::stream).mapToLong(part);
    }
}
