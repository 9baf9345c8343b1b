package io.fieldforge.internal.arithmetic.field;

import io.fieldforge.internal.compiler.target.Shuffle;
import java.util.List;

/** Transposes a matrix between two blocks: as much as a direct {@link Shuffle} takes, and the thin edges a line at a time. */
final class BlockTransposition {
    /** Fewer elements do not fill the registers of a shuffle. */
    private static final int MIN_SHUFFLED = 64;

    private BlockTransposition() {}

    static void run(Packing packing, int height, int width, Packing.Line target, Packing.Line source) {
        int top = Integer.highestOneBit(height);
        int left = Integer.highestOneBit(width);
        int itemBytes = packing.arithmetic().words() * Long.BYTES / packing.perRow();
        Shuffle corner = top * left < MIN_SHUFFLED
                ? null
                : Shuffle.of(
                        itemBytes,
                        List.of(new Shuffle.Axis(top, 1, source.stride()), new Shuffle.Axis(left, target.stride(), 1)));
        if (corner != null && corner.isDirect()) {
            corner.copy(
                    Packing.memoryOf(target.block()), target.first(), Packing.memoryOf(source.block()), source.first());
            run(packing, top, width - left, target.shifted(left * target.stride()), source.shifted(left));
            run(packing, height - top, width, target.shifted(top), source.shifted(top * source.stride()));
            return;
        }
        for (int i = 0; i < Math.min(height, width); i++) {
            if (height < width) {
                packing.copy(width, target.shifted(i), source.row(i));
            } else {
                packing.copy(height, target.row(i), source.shifted(i));
            }
        }
    }
}
