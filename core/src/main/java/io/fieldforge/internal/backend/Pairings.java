package io.fieldforge.internal.backend;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.internal.arithmetic.pairing.HostPairing;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.internal.values.ElementCodec;
import java.util.List;
import java.util.stream.IntStream;

/** Products of pairings over rows of pairs, on any back end. Its results last as long as its workspace. */
public final class Pairings {
    /** The values that one row of a dataflow multiplies. */
    private static final int FACTORS = 4;

    private final DeviceStream stream;
    private final Workspace temporary;
    private final HostPairing host;
    private final Field field;
    private final FieldOps ops;
    private final ElementCodec codec;

    public Pairings(DeviceStream stream, Workspace temporary, Pairing pairing) {
        this.stream = stream;
        this.temporary = temporary;
        host = HostPairing.of(pairing);
        field = pairing.g1().baseField();
        ops = stream.field(field);
        codec = new ElementCodec(field, Encoding.MONTGOMERY);
    }

    /** The Miller value of each row. There is at least one pair. */
    public Span millerLoops(Span first, Span second, long rowLength) {
        long rows = first.length() / rowLength;
        long toFill = Math.max(host.loopsToFill(), stream.backend().saturation());
        int each = (int) Math.min(Long.highestOneBit(rowLength), HostPairing.pairsPerLoop(first.length(), toFill));
        long count = Math.ceilDiv(rowLength, each);
        Span values = values(rows * count);
        ops.run(DataflowJob.of(
                host.millerLoop(each, 0),
                values,
                withZeros(first, rowLength, count * each),
                withZeros(second, rowLength, count * each)));
        while (count > 1) {
            int factors = (int) Math.min(count, FACTORS);
            long fewer = Math.ceilDiv(count, factors);
            Span products = values(rows * fewer);
            ops.run(DataflowJob.of(host.product(factors), products, withOnes(values, count, fewer * factors)));
            values = products;
            count = fewer;
        }
        return values;
    }

    public Span finalExponentiations(Span values) {
        Span powers = temporary.like(values);
        ops.run(DataflowJob.of(host.finalExponentiation(), powers, values));
        return powers;
    }

    /** The words of each value, on the host. */
    public List<long[]> download(Span values) {
        int count = Math.toIntExact(values.length());
        Rows rows = codec.readResult(stream.download(values).toArray(JAVA_BYTE), 0, count * HostPairing.VALUE_ELEMENTS)
                .every(HostPairing.VALUE_ELEMENTS);
        return IntStream.range(0, count)
                .mapToObj(row -> rows.get(row, rows.step()))
                .toList();
    }

    private Span values(long count) {
        return temporary.allocate(count, HostPairing.VALUE_ELEMENTS * codec.packedLength());
    }

    /** Fills each row up to a new length. For points, that is with infinity. */
    private Span withZeros(Span items, long rowLength, long newLength) {
        if (newLength == rowLength) {
            return items;
        }
        Span longer = temporary.allocate(items.length() / rowLength * newLength, items.itemBytes());
        stream.moves()
                .rearrange(
                        elements(longer),
                        elements(items),
                        Moves.Layout.columns(
                                rowLength * items.itemBytes() / codec.packedLength(),
                                0,
                                newLength * items.itemBytes() / codec.packedLength()));
        return longer;
    }

    /** As {@link #withZeros}, with 1 taken from each value before, and added after. */
    private Span withOnes(Span values, long rowLength, long newLength) {
        if (newLength == rowLength) {
            return values;
        }
        Span one = elements(temporary.zeroed(1, values.itemBytes()));
        ops.powers(one.slice(0, 1), field.one(), field.one());
        ops.combine(FieldOps.Operation.SUBTRACT, elements(values), elements(values), one);
        Span longer = withZeros(values, rowLength, newLength);
        ops.combine(FieldOps.Operation.ADD, elements(longer), elements(longer), one);
        return longer;
    }

    private Span elements(Span items) {
        return items.split(codec.packedLength());
    }
}
