package io.fieldforge.internal.arithmetic.field;

import io.fieldforge.internal.compiler.target.Selection;
import io.fieldforge.internal.compiler.target.Shuffle;
import io.fieldforge.spi.Memo;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Transposes a matrix between two blocks: as much as a direct {@link Shuffle} takes, and the thin edges a line at a time. */
final class BlockTransposition {
    /** Fewer elements do not fill the registers of a shuffle. */
    private static final int MIN_SHUFFLED = 64;

    private static final Memo<Shape, Shuffle> SHUFFLES = new Memo<>(1024, Shape::shuffle);

    /** With items further apart, a register takes so many picks that they are no quicker than single items. */
    private static final int MAX_SELECTED_STEP_BYTES = 32;

    private static final Memo<Column, Optional<Selection>> SELECTIONS =
            new Memo<>(column -> Selection.of(column.itemBytes, new long[1], column.stride));

    private record Column(int itemBytes, int stride) {}

    /** It is quicker to look up than a shuffle's axes are. */
    private record Shape(int itemBytes, int height, int width, int targetStride, int sourceStride) {
        Shuffle shuffle() {
            return Shuffle.of(
                    itemBytes,
                    List.of(new Shuffle.Axis(height, 1, sourceStride), new Shuffle.Axis(width, targetStride, 1)));
        }
    }

    private BlockTransposition() {}

    /** The direct shuffle of a whole matrix, if it has one. Its longer side must be a power of two, or each new length would need a new plan. */
    static @Nullable Shuffle direct(int itemBytes, int height, int width, int targetStride, int sourceStride) {
        if (height * width < MIN_SHUFFLED || Integer.bitCount(Math.max(height, width)) != 1) {
            return null;
        }
        Shuffle shuffle = SHUFFLES.get(new Shape(itemBytes, height, width, targetStride, sourceStride));
        return shuffle.isDirect() ? shuffle : null;
    }

    static void run(Packing packing, int height, int width, Packing.Line target, Packing.Line source) {
        int longer = Integer.highestOneBit(Math.max(height, width));
        int top = Math.min(height, longer);
        int left = Math.min(width, longer);
        int itemBytes = packing.arithmetic().words() * Long.BYTES / packing.perRow();
        Shuffle corner = direct(itemBytes, top, left, target.stride(), source.stride());
        if (corner != null) {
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
                copyColumn(packing, itemBytes, height, target.row(i), source.shifted(i));
            }
        }
    }

    private static void copyColumn(
            Packing packing, int itemBytes, int count, Packing.Line target, Packing.Line source) {
        Optional<Selection> selection = count >= MIN_SHUFFLED && source.stride() * itemBytes <= MAX_SELECTED_STEP_BYTES
                ? SELECTIONS.get(new Column(itemBytes, source.stride()))
                : Optional.empty();
        int done = selection
                .map(each -> (int) each.copy(
                        Packing.memoryOf(target.block()),
                        target.first(),
                        Packing.memoryOf(source.block()),
                        source.first(),
                        count))
                .orElse(0);
        packing.copy(count - done, target.shifted(done), source.shifted(done * source.stride()));
    }
}
