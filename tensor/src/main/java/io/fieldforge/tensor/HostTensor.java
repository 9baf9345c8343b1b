package io.fieldforge.tensor;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.IntegerRange;
import io.fieldforge.compute.Scope;
import io.fieldforge.poly.Multilinear;
import io.fieldforge.poly.Transcript;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** A tensor of integers on the host, of under 2^31 entries. It needs no engine. Immutable. */
public final class HostTensor {
    private static final int MAX_SIZE = Integer.MAX_VALUE - 8;

    /** The entries that a transcript takes as one message. */
    private static final int PIECE = 1 << 14;

    /** The last axis is cut into rows of at most 2^12, so that its table of eq stays short. */
    private static final int MAX_ROW_VARIABLES = 12;

    private final Shape shape;
    private final long[] entries;

    /** The array is not copied. */
    HostTensor(Shape shape, long[] entries) {
        if (entries.length != shape.size()) {
            throw new InvalidInputException(
                    "a tensor of " + shape + " has " + shape.size() + " entries, not " + entries.length);
        }
        this.shape = shape;
        this.entries = entries;
    }

    /**
     * Returns a tensor with a copy of the entries.
     *
     * @throws InvalidInputException if the shape has another number of them
     */
    public static HostTensor of(Shape shape, long... entries) {
        return new HostTensor(shape, entries.clone());
    }

    /**
     * Returns the tensor whose entries a function gives, in order, for their places from 0.
     *
     * @throws InvalidInputException if the shape has too many entries for the host
     */
    public static HostTensor generate(Shape shape, IntToLongFunction entry) {
        if (shape.size() > MAX_SIZE) {
            throw new InvalidInputException(
                    "a tensor on the host has under 2^31 entries, and " + shape + " has " + shape.size());
        }
        long[] entries = new long[(int) shape.size()];
        Arrays.setAll(entries, entry);
        return new HostTensor(shape, entries);
    }

    /** Returns the shape. */
    public Shape shape() {
        return shape;
    }

    /** Returns the entry at a place, counted from 0 through the whole tensor. */
    public long get(int place) {
        return entries[place];
    }

    /** Returns a copy of the entries. */
    public long[] toLongs() {
        return entries.clone();
    }

    /** Returns the least and the greatest entry. */
    public IntegerRange range() {
        long min = entries[0];
        long max = min;
        for (long entry : entries) {
            min = Math.min(min, entry);
            max = Math.max(max, entry);
        }
        return new IntegerRange(min, max);
    }

    /** Uploads the tensor. */
    public Tensor in(Scope scope) {
        return Tensor.of(shape, scope.integers(entries));
    }

    /** Returns the value of the tensor's {@link Shape polynomial} at a point. */
    public FieldElement evaluate(PrimeField field, List<FieldElement> point) {
        if (shape.size() == 1) {
            shape.split(point);
            return field.element(entries[0]);
        }
        Shape rows = inRowsThatRepay();
        List<List<FieldElement>> axes = rows.split(point);
        List<FieldElement> values = field.weightedSums(
                entries, Multilinear.eqValues(field, axes.getLast()).subList(0, rows.length(-1)));
        for (int axis = rows.rank() - 2; axis >= 0; axis--) {
            List<FieldElement> weights = Multilinear.eqValues(field, axes.get(axis));
            FieldElement[] sums = new FieldElement[values.size() / rows.length(axis)];
            Arrays.fill(sums, field.zero());
            for (int i = 0, length = rows.length(axis); i < values.size(); i++) {
                sums[i / length] = sums[i / length].add(values.get(i).mul(weights.get(i % length)));
            }
            values = List.of(sums);
        }
        return values.getFirst();
    }

    /** Has a transcript take in the shape, and then the entries, as 64-bit little-endian integers. */
    public void absorbInto(Transcript transcript, String label) {
        transcript.absorb(label + " shape", shape.toString().getBytes(UTF_8));
        for (int first = 0, count; first < entries.length; first += count) {
            count = Math.min(PIECE, entries.length - first);
            ByteBuffer bytes = ByteBuffer.allocate(count * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
            bytes.asLongBuffer().put(entries, first, count);
            transcript.absorb(label, bytes.array());
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof HostTensor tensor
                && shape.equals(tensor.shape)
                && Arrays.equals(entries, tensor.entries);
    }

    @Override
    public int hashCode() {
        return 31 * shape.hashCode() + Arrays.hashCode(entries);
    }

    @Override
    public String toString() {
        return "tensor of " + shape + " on the host";
    }

    /** A shape with the same polynomial. Rows are quick where they are long, and few enough variables make their weights. */
    private Shape inRowsThatRepay() {
        Shape rows = shape;
        while (rows.rank() > 1
                && Integer.bitCount(rows.length(-1)) == 1
                && rows.from(-1).variables() < MAX_ROW_VARIABLES) {
            rows = rows.before(-2).append(rows.length(-2) * rows.length(-1));
        }
        int row = Math.min(Integer.lowestOneBit(rows.length(-1)), 1 << MAX_ROW_VARIABLES);
        return row < 1 << MAX_ROW_VARIABLES ? rows : rows.before(-1).append(rows.length(-1) / row, row);
    }
}
