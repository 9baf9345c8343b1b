package io.fieldforge.internal.backend.cpu.integers;

import io.fieldforge.internal.backend.DeviceStream;
import io.fieldforge.internal.backend.FieldOps.Operation;
import io.fieldforge.internal.backend.IntegerOps;
import io.fieldforge.internal.backend.Moves;
import io.fieldforge.internal.backend.Workspace;
import io.fieldforge.internal.backend.cpu.HostMemory;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.spi.Workers;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.function.LongUnaryOperator;

/** Each inner loop does one thing to arrays of longs, so that HotSpot vectorises it. */
public final class CpuIntegerOps extends IntegerOps {
    private static final int BLOCK = Integers.BLOCK;

    /** A product with shorter rows is computed as its transpose, if that has longer ones. */
    private static final int MIN_COLUMNS = 16;

    public CpuIntegerOps(DeviceStream stream) {
        super(stream);
    }

    @Override
    public void combine(Operation operation, Span out, Span a, Span b) {
        boolean dividesInts = (operation == Operation.FLOOR_DIVIDE || operation == Operation.FLOOR_MODULO)
                && Math.max(a.itemBytes(), b.itemBytes()) == Integer.BYTES;
        inRanges("combine_integers", out.length(), 1, (from, to) -> {
            Integers left = new Integers(a);
            Integers right = new Integers(b);
            Integers results = new Integers(out);
            long[] x = new long[(int) Math.min(BLOCK, to - from)];
            long[] y = new long[x.length];
            Arrays.fill(y, right.get(0));
            for (long first = from; first < to; first += BLOCK) {
                int count = (int) Math.min(BLOCK, to - first);
                left.load(first, count, x);
                if (b.length() > 1) {
                    right.load(first, count, y);
                }
                if (dividesInts) {
                    divideInts(operation, count, x, y);
                } else {
                    apply(operation, count, x, y);
                }
                results.store(first, count, x);
            }
        });
    }

    @Override
    public void lookUp(Span out, Span table, Span indices) {
        inRanges("look_up", out.length(), 1, (from, to) -> {
            Integers entries = new Integers(table);
            Integers places = new Integers(indices);
            Integers results = new Integers(out);
            long[] x = new long[(int) Math.min(BLOCK, to - from)];
            for (long first = from; first < to; first += BLOCK) {
                int count = (int) Math.min(BLOCK, to - first);
                places.load(first, count, x);
                for (int i = 0; i < count; i++) {
                    x[i] = entries.get(x[i]);
                }
                results.store(first, count, x);
            }
        });
    }

    @Override
    public void splitWords(Span out, Span words) {
        inRanges("split_words", words.length(), 1, (from, to) -> {
            Integers source = new Integers(words);
            long[] x = new long[(int) Math.min(BLOCK, to - from)];
            for (long first = from; first < to; first += BLOCK) {
                int count = (int) Math.min(BLOCK, to - first);
                source.load(first, count, x);
                for (int i = 0; i < count; i++) {
                    x[i] = (x[i] & 0xffffL) | ((x[i] & 0xffff_0000L) << Character.SIZE);
                }
                MemorySegment.copy(
                        x, 0, HostMemory.of(out), ValueLayout.JAVA_LONG_UNALIGNED, first * Long.BYTES, count);
            }
        });
    }

    @Override
    public Extremes extremes(Span a) {
        LongAccumulator least = new LongAccumulator(Math::min, Long.MAX_VALUE);
        LongAccumulator greatest = new LongAccumulator(Math::max, Long.MIN_VALUE);
        inRanges("extremes", a.length(), 1, (from, to) -> {
            Integers integers = new Integers(a);
            for (long first = from; first < to; first += BLOCK) {
                Extremes ofBlock = integers.extremes(first, (int) Math.min(BLOCK, to - first));
                least.accumulate(ofBlock.min());
                greatest.accumulate(ofBlock.max());
            }
        });
        return new Extremes(least.get(), greatest.get());
    }

    @Override
    public void matmul(Span out, Span a, Span b, MatrixSizes sizes) {
        if (sizes.columns() >= Math.min(MIN_COLUMNS, sizes.rows())) {
            stream.step("matmul", new CpuMatmul(out, a, b, sizes)::run);
            return;
        }
        try (Workspace temporary = stream.workspace()) {
            Span product = temporary.like(out);
            matmul(
                    product,
                    transpose(temporary.like(b), b, sizes.inner(), sizes.columns()),
                    transpose(temporary.like(a), a, sizes.rows(), sizes.inner()),
                    new MatrixSizes(/* rows= */ sizes.columns(), sizes.inner(), /* columns= */ sizes.rows()));
            transpose(out, product, sizes.columns(), sizes.rows());
        }
    }

    private Span transpose(Span out, Span matrices, long rows, long columns) {
        stream.moves().rearrange(out, matrices, Moves.Layout.transposing(rows, columns));
        return out;
    }

    /** A part is a run of its row, so the parts of a whole block follow each other. */
    @Override
    protected void reduceParts(Reduction reduction, Span out, Span a, long rowLength, long parts) {
        LongUnaryOperator startOf = part -> part / parts * rowLength + part % parts * rowLength / parts;
        inRanges("reduce_integers", out.length(), rowLength / parts, (from, to) -> {
            Integers integers = new Integers(a);
            Integers results = new Integers(out);
            long[] x = new long[BLOCK];
            long[] totals = new long[BLOCK];
            long at = startOf.applyAsLong(from);
            int used = BLOCK;
            for (long part = from; part < to; part++) {
                long total = reduction == Reduction.SUM ? 0 : Long.MIN_VALUE;
                for (long end = parts == 1 ? at + rowLength : startOf.applyAsLong(part + 1); at < end; ) {
                    if (used == BLOCK) {
                        integers.load(at, (int) Math.min(BLOCK, a.length() - at), x);
                        used = 0;
                    }
                    int count = (int) Math.min(BLOCK - used, end - at);
                    total = reduction == Reduction.SUM
                            ? total + sum(x, used, used + count)
                            : Math.max(
                                    total,
                                    integers.extremes(x, used, used + count).max());
                    used += count;
                    at += count;
                }
                int place = (int) ((part - from) % BLOCK);
                totals[place] = total;
                if (place == BLOCK - 1 || part == to - 1) {
                    results.store(part - place, place + 1, totals);
                }
            }
        });
    }

    private void inRanges(String name, long count, long workEach, Workers.Range body) {
        stream.step(name, () -> Workers.forRange(count, Math.ceilDiv(Integers.GRAIN, workEach), body));
    }

    private static void apply(Operation operation, int count, long[] x, long[] y) {
        switch (operation) {
            case ADD -> {
                for (int i = 0; i < count; i++) {
                    x[i] += y[i];
                }
            }
            case SUBTRACT -> {
                for (int i = 0; i < count; i++) {
                    x[i] -= y[i];
                }
            }
            case MULTIPLY -> {
                for (int i = 0; i < count; i++) {
                    x[i] *= y[i];
                }
            }
            case FLOOR_DIVIDE -> {
                for (int i = 0; i < count; i++) {
                    long sign = x[i] >> (Long.SIZE - 1);
                    x[i] = ((x[i] ^ sign) / y[i]) ^ sign;
                }
            }
            case FLOOR_MODULO -> {
                for (int i = 0; i < count; i++) {
                    long remainder = x[i] % y[i];
                    x[i] = remainder + (y[i] & (remainder >> (Long.SIZE - 1)));
                }
            }
            case SHIFT_RIGHT -> {
                for (int i = 0; i < count; i++) {
                    x[i] >>= y[i];
                }
            }
            case AND -> {
                for (int i = 0; i < count; i++) {
                    x[i] &= y[i];
                }
            }
        }
    }

    /** Doubles divide in lanes, as integers cannot. A quotient of ints is an integer or is further from one than its rounding error. */
    private static void divideInts(Operation operation, int count, long[] x, long[] y) {
        long isModulo = operation == Operation.FLOOR_MODULO ? -1 : 0;
        for (int i = 0; i < count; i++) {
            long quotient = (long) Math.floor((double) x[i] / (double) y[i]);
            x[i] = ((x[i] - quotient * y[i]) & isModulo) | (quotient & ~isModulo);
        }
    }

    private static long sum(long[] x, int from, int to) {
        long total = 0;
        for (int i = from; i < to; i++) {
            total += x[i];
        }
        return total;
    }
}
