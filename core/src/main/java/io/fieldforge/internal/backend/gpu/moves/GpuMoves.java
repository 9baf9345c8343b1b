package io.fieldforge.internal.backend.gpu.moves;

import io.fieldforge.internal.backend.Moves;
import io.fieldforge.internal.backend.gpu.GpuStream;
import io.fieldforge.internal.driver.Span;

public final class GpuMoves implements Moves {
    /** Items that one thread of a search takes at least. */
    private static final int SEARCH_RUN = 4;

    private final GpuStream stream;

    public GpuMoves(GpuStream stream) {
        this.stream = stream;
    }

    @Override
    public void rearrange(Span out, Span in, Layout layout) {
        // Wider items fill their sectors of memory wherever they go.
        if (width(out) == 1 && layout.transposes(out.length()) && layout.steps().planeStep() >= MovesProgram.TILE / 2) {
            transpose(out, in, layout.columns(), layout.rows());
            return;
        }
        long count = chunks(out).length();
        stream.launch(
                program(out), count, new MovesProgram.Rearrange(chunks(out), chunks(in), count, width(out), layout));
    }

    @Override
    public void bitReverse(Span out, Span in, int logRow) {
        long count = chunks(out).length();
        stream.launch(
                program(out), count, new MovesProgram.BitReverse(chunks(out), chunks(in), count, width(out), logRow));
    }

    @Override
    public void gather(Span out, Span in, Span indices) {
        long count = chunks(out).length();
        stream.launch(
                program(out), count, new MovesProgram.Gather(chunks(out), chunks(in), count, width(out), indices));
    }

    @Override
    public long find(Search search, Span a, Span b) {
        boolean backwards = search == Search.LAST_NON_ZERO;
        long steps = stream.first(a.length(), (found, from, count) -> {
            long first = backwards ? a.length() - from - count : from;
            stream.launch(
                    program(a),
                    stream.strided(count, SEARCH_RUN),
                    new MovesProgram.Find(
                            found, chunks(a.from(first)), chunks(b.from(first)), count, width(a), search));
        });
        return backwards && steps >= 0 ? a.length() - 1 - steps : steps;
    }

    /** Tiles are square, or as long as a thin matrix needs. */
    private void transpose(Span out, Span in, long height, long width) {
        int logTile = Integer.numberOfTrailingZeros(MovesProgram.TILE);
        int logWidth = Math.min(ceilLog(width), Math.max(logTile / 2, logTile - ceilLog(height)));
        long across = Math.ceilDiv(width, 1L << logWidth);
        long tiles = across * Math.ceilDiv(height, 1L << (logTile - logWidth));
        stream.launch(
                program(out),
                out.length() / (height * width) * tiles * stream.groupSize(program(out)),
                new MovesProgram.Transpose(
                        out, in, height, width, logWidth, Math.toIntExact(across), Math.toIntExact(tiles)));
    }

    private static int ceilLog(long value) {
        return Long.SIZE - Long.numberOfLeadingZeros(value - 1);
    }

    private static MovesProgram program(Span items) {
        return MovesProgram.forItems(items.itemBytes());
    }

    private static Span chunks(Span items) {
        return items.split(program(items).chunkBytes());
    }

    /** The chunks of one item. */
    private static int width(Span items) {
        return items.itemBytes() / program(items).chunkBytes();
    }
}
