package io.fieldforge.backend.cpu;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.fieldforge.arithmetic.Bits;
import io.fieldforge.backend.Lane;
import io.fieldforge.backend.Moves;
import io.fieldforge.driver.Span;
import io.fieldforge.runtime.Memory;
import io.fieldforge.runtime.Workers;
import java.lang.foreign.MemorySegment;
import java.util.function.LongUnaryOperator;

final class CpuMoves implements Moves {
    private static final long ZERO_ITEM = -1;

    private final Lane lane;

    CpuMoves(Lane lane) {
        this.lane = lane;
    }

    @Override
    public void rearrange(Span out, Span in, Layout layout) {
        permute("rearrange", out, in, index -> {
            long column = index % layout.columns();
            long row = index / layout.columns();
            return column < layout.window().firstColumn()
                            || column >= layout.window().endColumn()
                    ? ZERO_ITEM
                    : layout.start()
                            + row / layout.rows() * layout.steps().planeStep()
                            + row % layout.rows() * layout.steps().rowStep()
                            + column * layout.steps().columnStep();
        });
    }

    @Override
    public void bitReverse(Span out, Span in, int logRow) {
        permute("bit_reverse", out, in, index -> (index >> logRow << logRow) | Bits.reverse(index, logRow));
    }

    @Override
    public void gather(Span out, Span in, Span indices) {
        MemorySegment sources = HostMemory.of(indices);
        permute("gather", out, in, index -> sources.getAtIndex(JAVA_LONG_UNALIGNED, index));
    }

    @Override
    public long find(Search search, Span a, Span b) {
        MemorySegment items = HostMemory.of(a);
        int size = a.itemBytes();
        if (search == Search.FIRST_DIFFERENCE) {
            return Math.floorDiv(items.mismatch(HostMemory.of(b)), size);
        }
        MemorySegment zero = MemorySegment.ofArray(new byte[size]);
        boolean wantZero = search == Search.FIRST_ZERO;
        for (long step = 0; step < a.length(); step++) {
            long i = wantZero ? step : a.length() - 1 - step;
            if ((MemorySegment.mismatch(items, i * size, (i + 1) * size, zero, 0, size) < 0) == wantZero) {
                return i;
            }
        }
        return -1;
    }

    private void permute(String name, Span out, Span in, LongUnaryOperator sourceOf) {
        MemorySegment target = HostMemory.of(out);
        MemorySegment source = HostMemory.of(in);
        int size = out.itemBytes();
        lane.step(
                name,
                () -> Workers.forRange(out.length(), 4 * Loops.GRAIN, (from, to) -> {
                    for (long i = from; i < to; i++) {
                        long index = sourceOf.applyAsLong(i);
                        if (index == ZERO_ITEM) {
                            Memory.zero(target, i * size, size);
                        } else {
                            Memory.copy(source, index * size, target, i * size, size);
                        }
                    }
                }));
    }
}
