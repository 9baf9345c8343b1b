package io.fieldforge.internal.backend.cpu.vectors;

import io.fieldforge.internal.arithmetic.field.Packing.Line;
import io.fieldforge.internal.backend.cpu.HostMemory;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.driver.Span;
import java.lang.foreign.MemorySegment;

/**
 * Some short rows of a vector, transposed: line j has element j of each. A formula then takes a whole line in lanes, where a row alone
 * would not fill them. One serves one thread.
 */
final class Tile {
    /** Fewer rows side by side would leave each step waiting for the one before. */
    private static final int MIN_HEIGHT = 16;

    /** The rows that it has room for, and so the length of a line. */
    final int height;

    private final Blocks blocks;
    private final Rows lines;
    private final Rows rows;

    /** With room for that many lines. */
    Tile(Blocks blocks, int lineCount) {
        this.blocks = blocks;
        height = heightFor(blocks, lineCount);
        lines = blocks.allocate();
        rows = blocks.allocate();
    }

    static boolean fits(Blocks blocks, long lineCount) {
        return lineCount > 0 && lineCount <= mostLines(blocks);
    }

    /** Each line must fill the lanes. */
    static int mostLines(Blocks blocks) {
        return blocks.capacity / Math.max(MIN_HEIGHT, blocks.granule);
    }

    static int heightFor(Blocks blocks, int lineCount) {
        return Integer.highestOneBit(blocks.capacity / lineCount);
    }

    Rows line(int index) {
        return blocks.at(lines, index * height);
    }

    /** Room for the rows before they are {@link #transposeIn transposed}. */
    Rows rows() {
        return rows;
    }

    /** Takes {@code count} rows of that length to the first lines. */
    void load(Span span, long firstRow, int count, int rowLength) {
        blocks.load(span, firstRow * rowLength, count * rowLength, rows);
        transposeIn(0, count, rowLength);
    }

    /** As {@link #load}, of {@code width} elements of each row, from that column on. */
    void loadColumns(Span span, long firstRow, int count, long rowLength, long column, int width) {
        if (width == rowLength) {
            load(span, firstRow, count, width);
            return;
        }
        MemorySegment memory = HostMemory.of(span);
        for (int row = 0; row < count; row++) {
            blocks.packing.load(memory, (firstRow + row) * rowLength + column, width, rows, row * width);
        }
        transposeIn(0, count, width);
    }

    void store(Span span, long firstRow, int count, int rowLength) {
        transposeOut(0, count, rowLength);
        blocks.store(span, firstRow * rowLength, count * rowLength, rows);
    }

    void transposeIn(int firstLine, int count, int rowLength) {
        blocks.packing.transpose(
                count, rowLength, new Line(lines, firstLine * height, height), new Line(rows, 0, rowLength));
    }

    void transposeOut(int firstLine, int count, int rowLength) {
        blocks.packing.transpose(
                rowLength, count, new Line(rows, 0, rowLength), new Line(lines, firstLine * height, height));
    }
}
