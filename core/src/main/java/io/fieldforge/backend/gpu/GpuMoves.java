package io.fieldforge.backend.gpu;

import io.fieldforge.backend.Moves;
import io.fieldforge.driver.Span;
import java.util.Arrays;
import java.util.stream.Stream;

final class GpuMoves implements Moves {
    private final GpuLane lane;

    GpuMoves(GpuLane lane) {
        this.lane = lane;
    }

    @Override
    public void rearrange(Span out, Span in, Layout layout) {
        move(
                "rearrange",
                out,
                in,
                layout.rows(),
                layout.columns(),
                layout.start(),
                layout.planeStep(),
                layout.rowStep(),
                layout.columnStep(),
                layout.firstColumn(),
                layout.endColumn());
    }

    @Override
    public void bitReverse(Span out, Span in, int logRow) {
        move("bit_reverse", out, in, logRow);
    }

    @Override
    public void gather(Span out, Span in, Span indices) {
        move("gather", out, in, indices);
    }

    @Override
    public long find(Search search, Span a, Span b) {
        Kernels kernels = kernels(a);
        boolean backwards = search == Search.LAST_NON_ZERO;
        long steps = kernels.first(a.length(), (found, from, count) -> {
            long first = backwards ? a.length() - from - count : from;
            kernels.run(
                    "find",
                    kernels.strided(count, 4),
                    found,
                    chunks(a.from(first)),
                    chunks(b.from(first)),
                    count,
                    width(a),
                    search);
        });
        return backwards && steps >= 0 ? a.length() - 1 - steps : steps;
    }

    private void move(String kernel, Span out, Span in, Object... more) {
        long count = chunks(out).length();
        Stream<Object> common = Stream.of(chunks(out), chunks(in), count, width(out));
        kernels(out)
                .run(kernel, count, Stream.concat(common, Arrays.stream(more)).toArray());
    }

    private Kernels kernels(Span items) {
        return new Kernels(lane, KernelFile.moves(items.itemBytes()), Kernels.LIGHT);
    }

    private static Span chunks(Span items) {
        return items.split(KernelFile.chunkBytes(items.itemBytes()));
    }

    private static int width(Span items) {
        return items.itemBytes() / KernelFile.chunkBytes(items.itemBytes());
    }
}
