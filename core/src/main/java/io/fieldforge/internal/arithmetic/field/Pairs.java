package io.fieldforge.internal.arithmetic.field;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.fieldforge.internal.compiler.ir.formula.Formula;
import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.lanes.LaneProgram;
import io.fieldforge.internal.compiler.ir.routine.Routine;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.compiler.target.CodeLevel;
import io.fieldforge.internal.compiler.target.Shuffle;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * A field under 2^31 with an element in each half of a word, the first in the lower. A formula runs on both halves, which do not meet.
 * Vectors and registers hold such elements this way too, so a block moves between them by plain copies.
 */
public final class Pairs extends RowArithmetic implements Packing {
    private static final long HALF = 0xffff_ffffL;

    private final PrimeArithmetic field;

    Pairs(PrimeArithmetic field) {
        super(field.type());
        this.field = field;
    }

    /** Only lanes gain from pairs. The processors that have them are little-endian, as the copies here need. */
    static boolean serve(PrimeArithmetic field) {
        return field.lanes() > 1 && LaneProgram.rowsPerLane(field.order()) == 2;
    }

    @Override
    public RowArithmetic arithmetic() {
        return this;
    }

    @Override
    public int perRow() {
        return 2;
    }

    @Override
    public boolean isAsInVectors() {
        return true;
    }

    @Override
    public int lanes() {
        return field.lanes() / 2;
    }

    @Override
    public void load(MemorySegment memory, long first, int count, Rows block, int at) {
        copyHalves(memory, first, Packing.memoryOf(block), at, count);
    }

    @Override
    public void store(MemorySegment memory, long first, int count, Rows block) {
        copyHalves(Packing.memoryOf(block), 0, memory, first, count);
    }

    /** Takes {@code count} rows of a vector's memory, from element {@code first} on, to a line for each column. The stage has room for them all. */
    public void loadColumns(MemorySegment memory, long first, int count, Line columns, Line stage) {
        int width = stage.stride();
        Shuffle shuffle = BlockTransposition.direct(Integer.BYTES, count, width, columns.stride(), width);
        if (shuffle != null) {
            shuffle.copy(Packing.memoryOf(columns.block()), columns.first(), memory, first);
        } else {
            load(memory, first, count * width, stage.block(), stage.first());
            transpose(count, width, columns, stage);
        }
    }

    /** Undoes {@link #loadColumns}. The stage starts its block. */
    public void storeColumns(MemorySegment memory, long first, int count, Line columns, Line stage) {
        int width = stage.stride();
        Shuffle shuffle = BlockTransposition.direct(Integer.BYTES, width, count, width, columns.stride());
        if (shuffle != null) {
            shuffle.copy(memory, first, Packing.memoryOf(columns.block()), columns.first());
        } else {
            transpose(width, count, stage, columns);
            store(memory, first, count * width, stage.block());
        }
    }

    @Override
    public void copy(int count, Line target, Line source) {
        long[] into = target.block().words();
        long[] outOf = source.block().words();
        int to = 2 * target.block().at() + target.first();
        int from = 2 * source.block().at() + source.first();
        int stride = source.stride();
        // Two elements make a whole word at once where they come from one word, or from the same half of two.
        boolean inWords = stride % 2 == 0 || (stride == 1 && from % 2 == 0) || (stride == -1 && from % 2 == 1);
        int wholeWords = target.stride() == 1 && to % 2 == 0 && inWords ? count / 2 : 0;
        int shift = from % 2 * Integer.SIZE;
        if (stride == 1) {
            System.arraycopy(outOf, from / 2, into, to / 2, wholeWords);
        } else if (stride == -1) {
            for (int word = 0; word < wholeWords; word++) {
                into[to / 2 + word] = Long.rotateLeft(outOf[from / 2 - word], Integer.SIZE);
            }
        } else {
            for (int word = to / 2, end = word + wholeWords, at = from / 2; word < end; word++, at += stride) {
                into[word] = lowerHalves(outOf[at] >>> shift, outOf[at + stride / 2] >>> shift);
            }
        }
        int done = 2 * wholeWords;
        for (; target.stride() == 1 && to % 2 == 0 && done + 1 < count; done += 2) {
            into[(to + done) / 2] =
                    lowerHalves(half(outOf, from + done * stride), half(outOf, from + (done + 1) * stride));
        }
        for (int i = done; i < count; i++) {
            setHalf(into, to + i * target.stride(), half(outOf, from + i * stride));
        }
    }

    /** The pair of the first elements of two pairs. */
    private static long lowerHalves(long first, long second) {
        return (first & HALF) | (second << Integer.SIZE);
    }

    @Override
    public Rows spread(int count, Rows elements) {
        long[] words = elements.words();
        for (int i = elements.at(), end = i + count; i < end; i++) {
            words[i] = lowerHalves(words[i], words[i]);
        }
        return elements;
    }

    @Override
    public boolean isZero(Rows block, int index) {
        return half(block.words(), 2 * block.at() + index) == 0;
    }

    @Override
    Routine print(Formula formula, Layout layout) {
        return CodeLevel.current().printForPairs(formula, layout, () -> new Unpacking(field, formula, layout));
    }

    private static void copyHalves(MemorySegment source, long from, MemorySegment target, long to, int count) {
        MemorySegment.copy(
                source,
                JAVA_INT_UNALIGNED,
                from * Integer.BYTES,
                target,
                JAVA_INT_UNALIGNED,
                to * Integer.BYTES,
                count);
    }

    private static long half(long[] words, int index) {
        return (words[index >> 1] >>> ((index & 1) * Integer.SIZE)) & HALF;
    }

    private static void setHalf(long[] words, int index, long value) {
        words[index >> 1] ^= (half(words, index) ^ value) << ((index & 1) * Integer.SIZE);
    }

    /** Serves the rows that lanes leave over: it takes each apart, for the field's own routine. */
    private static final class Unpacking extends Routine {
        private final List<Layout.Place> inputs;
        private final List<Layout.Place> outputs;
        private final Routine singles;

        Unpacking(PrimeArithmetic field, Formula formula, Layout layout) {
            inputs = layout.inputs();
            outputs = layout.outputs();
            singles = field.print(formula, Layout.of(outputs.size(), inputs.size()));
        }

        @Override
        public void run(int count, Rows a, Rows b, Rows c, Rows d) {
            Rows[] operands = {a, b, c, d};
            Rows in = Rows.allocate(2, inputs.size());
            Rows out = Rows.allocate(2, outputs.size());
            for (int row = 0; row < count; row++) {
                for (int i = 0; i < inputs.size(); i++) {
                    Rows source = operands[inputs.get(i).operand()];
                    long word = source.words()[source.start(row) + inputs.get(i).offset()];
                    in.words()[i] = word & HALF;
                    in.words()[in.start(1) + i] = word >>> Integer.SIZE;
                }
                singles.run(2, out, in);
                for (int i = 0; i < outputs.size(); i++) {
                    Rows target = operands[outputs.get(i).operand()];
                    target.words()[target.start(row) + outputs.get(i).offset()] =
                            lowerHalves(out.words()[i], out.words()[out.start(1) + i]);
                }
            }
        }
    }
}
