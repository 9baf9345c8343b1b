package io.fieldforge.arithmetic;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.fieldforge.formula.Formula;
import io.fieldforge.formula.Layout;
import io.fieldforge.lanes.LaneProgram;
import io.fieldforge.routine.Routine;
import io.fieldforge.routine.Rows;
import io.fieldforge.x86.AlignedRows;
import io.fieldforge.x86.ItemShuffle;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A field under 2^31 with an element in each half of a word, the first in the lower. A formula runs on both halves, which do not meet.
 * Vectors and registers hold such elements this way too, so a block moves between them by plain copies.
 */
public final class Pairs extends RowArithmetic implements Packing {
    private static final long HALF = 0xffff_ffffL;

    /** Fewer elements do not fill the registers of a shuffle. */
    private static final int MIN_SHUFFLED = 64;

    /** A smaller block does not repay the call that finds its address. */
    private static final int MIN_ALIGNED = 256;

    private static final Map<Shape, ItemShuffle> TRANSPOSITIONS = new ConcurrentHashMap<>();

    private final PrimeArithmetic field;

    /** Its sides are powers of two. */
    private record Shape(int height, int width, int targetStride, int sourceStride) {
        ItemShuffle transposition() {
            return new ItemShuffle(Stream.concat(
                            powersUnder(height).mapToObj(row -> new ItemShuffle.Bit(row, row * sourceStride)),
                            powersUnder(width).mapToObj(column -> new ItemShuffle.Bit(column * targetStride, column)))
                    .toList());
        }

        private static LongStream powersUnder(int end) {
            return LongStream.iterate(1, power -> power < end, power -> 2 * power);
        }
    }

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
    public int lanes() {
        return field.lanes() / 2;
    }

    @Override
    public void load(MemorySegment memory, long first, int count, Rows block, int at) {
        copyHalves(memory, first, memoryOf(block), at, count);
    }

    @Override
    public void store(MemorySegment memory, long first, int count, Rows block) {
        copyHalves(memoryOf(block), 0, memory, first, count);
    }

    @Override
    public void copy(int count, Line target, Line source) {
        long[] into = target.block().words();
        long[] outOf = source.block().words();
        int to = 2 * target.block().at() + target.first();
        int from = 2 * source.block().at() + source.first();
        int stride = source.stride();
        // Where every element comes from the same half of its word, two make a whole word at once.
        int wholeWords = target.stride() == 1 && (to | stride) % 2 == 0 ? count / 2 : 0;
        int shift = from % 2 * Integer.SIZE;
        for (int word = to / 2, end = word + wholeWords, at = from / 2; word < end; word++, at += stride) {
            into[word] = lowerHalves(outOf[at] >>> shift, outOf[at + stride / 2] >>> shift);
        }
        for (int i = 2 * wholeWords; i < count; i++) {
            setHalf(into, to + i * target.stride(), half(outOf, from + i * stride));
        }
    }

    @Override
    public void transpose(int height, int width, Line target, Line source) {
        int top = Integer.highestOneBit(height);
        int left = Integer.highestOneBit(width);
        ItemShuffle shuffle = top * left < MIN_SHUFFLED
                ? null
                : TRANSPOSITIONS.computeIfAbsent(
                        new Shape(top, left, target.stride(), source.stride()), Shape::transposition);
        if (shuffle == null || !shuffle.usesRegisters()) {
            Packing.super.transpose(height, width, target, source);
            return;
        }
        shuffle.copy(memoryOf(target.block()), target.first(), memoryOf(source.block()), source.first());
        transpose(top, width - left, target.shifted(left * target.stride()), source.shifted(left));
        transpose(height - top, width, target.shifted(top), source.shifted(top * source.stride()));
    }

    @Override
    public Rows block(int elements) {
        return elements < MIN_ALIGNED ? Packing.super.block(elements) : AlignedRows.allocate(rowsFor(elements));
    }

    /** The elements of a block, as they would lie in a vector. */
    public static MemorySegment memoryOf(Rows block) {
        return MemorySegment.ofArray(block.words()).asSlice((long) block.at() * Long.BYTES);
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
