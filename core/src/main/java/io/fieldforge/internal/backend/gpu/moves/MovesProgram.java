package io.fieldforge.internal.backend.gpu.moves;

import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.internal.backend.Moves;
import io.fieldforge.internal.backend.gpu.program.EngineProgram;
import io.fieldforge.internal.backend.gpu.program.Launch;
import io.fieldforge.internal.backend.gpu.program.ProgramSource;
import io.fieldforge.internal.backend.gpu.program.Trial;
import io.fieldforge.internal.driver.Buffer;
import io.fieldforge.internal.driver.Span;

/** moves.cl, for items that are moved in chunks of {@code chunkBytes}. */
public record MovesProgram(int chunkBytes) implements EngineProgram {

    /** The chunks that a group transposes in local memory. */
    static final int TILE = 1024;

    public record Transpose(Span out, Span in, long height, long width, int logTileWidth, int across, int tiles)
            implements Launch<MovesProgram> {}

    public record Rearrange(Span out, Span in, long count, int width, Moves.Layout layout)
            implements Launch<MovesProgram> {}

    public record BitReverse(Span out, Span in, long count, int width, int logRow) implements Launch<MovesProgram> {}

    public record Gather(Span out, Span in, long count, int width, Span indices) implements Launch<MovesProgram> {}

    public record Find(Buffer found, Span a, Span b, int count, int width, Moves.Search search)
            implements Launch<MovesProgram> {}

    /** For the widest chunk, up to 16 bytes, that such items can be moved in. */
    public static MovesProgram forItems(int itemBytes) {
        return new MovesProgram(Integer.lowestOneBit(itemBytes | 16));
    }

    @Override
    public int groupSize() {
        return LIGHT_GROUP;
    }

    @Override
    public SourceBuilder source() {
        return ProgramSource.withoutArithmetic()
                .define("CHUNK_WORDS", chunkBytes / Integer.BYTES)
                .define("TILE", TILE)
                .define(Moves.Search.class)
                .files("moves");
    }

    @Override
    public void exercise(Trial trial) {
        Moves moves = trial.stream().moves();
        Span items = trial.randomBytes(24, 3 * chunkBytes);
        trial.record("a transposition", items, out -> moves.rearrange(out, items, Moves.Layout.transposing(3, 4)));
        trial.record("padding", items, out -> moves.rearrange(out, items, Moves.Layout.columns(5, -1, 7)));
        trial.record("bit reversal", items, out -> moves.bitReverse(out, items, 3));
        Span row = trial.randomBytes(1 << 9, chunkBytes);
        trial.record("a long bit reversal", row, out -> moves.bitReverse(out, row, 9));
        Span matrices = trial.randomBytes(2 * 33 * 17, chunkBytes);
        trial.record(
                "a transposition in tiles",
                matrices,
                out -> moves.rearrange(out, matrices, Moves.Layout.transposing(33, 17)));
        trial.record("a gather", items.slice(0, 3), out -> moves.gather(out, items, trial.longs(23, 0, 7)));
        Span holed = trial.temporary().copyOf(items);
        trial.stream().zero(holed.from(19));
        for (Moves.Search search : Moves.Search.values()) {
            trial.record("a search", moves.find(search, holed, items));
        }
    }
}
