package io.fieldforge.spark.internal;

import io.fieldforge.InvalidInputException;
import java.io.ByteArrayOutputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaRDD;
import scala.Tuple2;

/**
 * One shuffle, which turns blocks of any sizes into strips. It reads a vector as matrices, each row after row. A strip is {@code width}
 * columns of one matrix, column after column. With one row, this only cuts the vector anew.
 */
record Transposition(long matrices, long rows, long columns, long width, int itemBytes) implements Serializable {
    /** What one block has for one strip, in the block's order. */
    private record Piece(Strip.Origin origin, byte[] bytes) implements Serializable {}

    /** Some items that are next to each other in a block, and a column apart in a strip. */
    private interface Run {
        void accept(int inBlock, int inStrip, int count);
    }

    static Transposition cutting(long length, long width, int itemBytes) {
        return new Transposition(1, 1, length, width, itemBytes);
    }

    /** Partition i has strip i. Every item must be in exactly one block. */
    JavaRDD<Strip> apply(JavaRDD<Block> blocks) {
        return blocks.flatMapToPair(block -> Refusals.endingTheJob(() -> split(block)))
                .partitionBy(new HashPartitioner(Math.toIntExact(matrices * stripsPerMatrix())))
                .values()
                .mapPartitionsWithIndex(
                        (index, pieces) -> List.of(Refusals.endingTheJob(() -> join(index, pieces)))
                                .iterator(),
                        true);
    }

    /** Where a strip starts in the transposed vector. */
    long offsetOf(int strip) {
        return (strip / stripsPerMatrix() * columns + firstColumn(strip)) * rows;
    }

    /** The strip's first column, within its matrix. */
    long firstColumn(int strip) {
        return strip % stripsPerMatrix() * width;
    }

    /** Where an item of a strip was before. */
    long sourceOf(int strip, long index) {
        return (strip / stripsPerMatrix() * rows + index % rows) * columns + firstColumn(strip) + index / rows;
    }

    private long stripsPerMatrix() {
        return Math.ceilDiv(columns, width);
    }

    private Iterator<Tuple2<Integer, Piece>> split(Block block) {
        Strip.Origin origin =
                new Strip.Origin(block.offset(), block.bytes().length / itemBytes, block.file(), block.position());
        long length = matrices * rows * columns;
        if (block.bytes().length % itemBytes != 0 || origin.offset() < 0 || origin.offset() > length - origin.count()) {
            throw new InvalidInputException(
                    "%sthe block at offset %s has %s bytes, which are not some of %s items of %s bytes"
                            .formatted(
                                    Block.prefix(block.file()),
                                    block.offset(),
                                    block.bytes().length,
                                    length,
                                    itemBytes));
        }
        long first = origin.offset() / (rows * columns) * stripsPerMatrix();
        long end = Math.ceilDiv(origin.offset() + origin.count(), rows * columns) * stripsPerMatrix();
        return IntStream.range((int) first, (int) end)
                .mapToObj(strip -> {
                    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                    forEachRun(
                            origin,
                            strip,
                            (inBlock, _, count) -> bytes.write(block.bytes(), inBlock * itemBytes, count * itemBytes));
                    return new Tuple2<>(strip, new Piece(origin, bytes.toByteArray()));
                })
                .filter(piece -> piece._2().bytes.length > 0)
                .iterator();
    }

    private Strip join(int strip, Iterator<Piece> pieces) {
        int items = Math.toIntExact(Math.min(width, columns - firstColumn(strip)) * rows);
        byte[] bytes = new byte[Math.multiplyExact(items, itemBytes)];
        BitSet filled = new BitSet(items);
        List<Strip.Origin> origins = new ArrayList<>();
        pieces.forEachRemaining(piece -> {
            origins.add(piece.origin);
            ByteBuffer source = ByteBuffer.wrap(piece.bytes);
            forEachRun(piece.origin, strip, (_, inStrip, count) -> {
                for (int i = 0, at = inStrip; i < count; i++, at += (int) rows) {
                    if (filled.get(at)) {
                        throw new InvalidInputException(sourceOf(strip, at), "two blocks have this item");
                    }
                    filled.set(at);
                    source.get(bytes, at * itemBytes, itemBytes);
                }
            });
        });
        if (filled.nextClearBit(0) < items) {
            throw new InvalidInputException(sourceOf(strip, filled.nextClearBit(0)), "no block has this item");
        }
        return new Strip(this, strip, bytes, origins);
    }

    private void forEachRun(Strip.Origin block, int strip, Run run) {
        long start = block.offset() - strip / stripsPerMatrix() * rows * columns;
        long end = start + block.count();
        for (long row = Math.max(0, start / columns); row < Math.min(rows, Math.ceilDiv(end, columns)); row++) {
            long left = row * columns + firstColumn(strip);
            long from = Math.max(start, left);
            long to = Math.min(Math.min(end, left + width), (row + 1) * columns);
            if (from < to) {
                run.accept((int) (from - start), (int) ((from - left) * rows + row), (int) (to - from));
            }
        }
    }
}
