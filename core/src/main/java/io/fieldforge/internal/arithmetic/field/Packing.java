package io.fieldforge.internal.arithmetic.field;

import io.fieldforge.internal.compiler.ir.routine.Rows;
import java.lang.foreign.MemorySegment;

/**
 * How a block of a field's elements lies in rows without gaps: one element to a row, or two (see {@link Pairs} and {@link Planes}). Counts and indices
 * here are of elements; those of the {@link #arithmetic} are of rows.
 */
public sealed interface Packing permits Packing.Singles, Pairs, Planes {
    /** The elements first, first + stride, and so on, of a block. */
    record Line(Rows block, int first, int stride) {
        public static Line of(Rows block) {
            return new Line(block, 0, 1);
        }

        /** The elements that lie so much further on. */
        public Line shifted(int elements) {
            return new Line(block, first + elements, stride);
        }

        /** The neighbouring elements from that one of the line on. */
        public Line row(int index) {
            return new Line(block, first + index * stride, 1);
        }
    }

    RowArithmetic arithmetic();

    /** The elements in a row. */
    int perRow();

    /** Whether a block has the same bytes as a vector, on a processor that has machine code. */
    boolean isAsInVectors();

    /** Copies elements from a vector's memory to a block, from its element {@code at} on. */
    void load(MemorySegment memory, long first, int count, Rows block, int at);

    /** Copies the first elements of a block to a vector's memory. */
    void store(MemorySegment memory, long first, int count, Rows block);

    void copy(int count, Line target, Line source);

    /** Turns each of the field's own rows into one that has its element in every place, and returns them. */
    Rows spread(int count, Rows elements);

    boolean isZero(Rows block, int index);

    /** Copies elements to the field's own rows, which are zeros. */
    default void unpack(int count, Rows elements, Line source) {
        copy(count, unpacked(elements), source);
    }

    /** Copies elements from the field's own rows. */
    default void pack(int count, Line target, Rows elements) {
        copy(count, target, unpacked(elements));
    }

    /** As {@link #load}, of the elements first, first + stride, and so on. */
    default void loadEvery(MemorySegment memory, long first, long stride, int count, Rows block, int at) {
        int run = stride == 1 ? count : 1;
        for (int i = 0; i < count; i += run) {
            load(memory, first + i * stride, run, block, at + i);
        }
    }

    /** Each line names the first elements of a matrix's rows. The source has {@code height} rows of {@code width} elements. */
    default void transpose(int height, int width, Line target, Line source) {
        BlockTransposition.run(this, height, width, target, source);
    }

    /** The words of a block, as memory. */
    static MemorySegment memoryOf(Rows block) {
        return MemorySegment.ofArray(block.words()).asSlice((long) block.at() * Long.BYTES);
    }

    /** The rows that so many elements take. */
    default int rowsFor(int elements) {
        return Math.ceilDiv(elements, perRow());
    }

    /** A block of zeros. */
    default Rows block(int elements) {
        return arithmetic().rows(rowsFor(elements));
    }

    /** A row that repeats, with these elements in every place. */
    default Rows uniform(long[] elements) {
        int words = arithmetic().words();
        return spread(elements.length / words, new Rows(elements.clone(), 0, words))
                .repeat(0);
    }

    /** The field's own rows, to copy from or to. */
    default Line unpacked(Rows elements) {
        return new Line(elements, 0, perRow());
    }

    /** The field's own rows. */
    record Singles(FieldArithmetic arithmetic) implements Packing {
        @Override
        public int perRow() {
            return 1;
        }

        @Override
        public boolean isAsInVectors() {
            return arithmetic.bytes() == arithmetic.words() * Long.BYTES;
        }

        @Override
        public void load(MemorySegment memory, long first, int count, Rows block, int at) {
            int degree = arithmetic.type().degree();
            arithmetic.prime().load(memory, first * degree, count * degree, block.from(at));
        }

        @Override
        public void store(MemorySegment memory, long first, int count, Rows block) {
            int degree = arithmetic.type().degree();
            arithmetic.prime().store(memory, first * degree, count * degree, block);
        }

        @Override
        public void copy(int count, Line target, Line source) {
            rowsOf(target).setAll(count, rowsOf(source), arithmetic.words());
        }

        @Override
        public Rows spread(int count, Rows elements) {
            return elements;
        }

        @Override
        public boolean isZero(Rows block, int index) {
            return block.isZero(index, arithmetic.words());
        }

        private static Rows rowsOf(Line line) {
            return line.block.from(line.first).every(line.stride);
        }
    }
}
