package io.fieldforge.internal.backend.cpu.ntt;

import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.internal.backend.NttPass;
import io.fieldforge.internal.backend.PolynomialOps.Scaling;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.spi.Memo;

/** An engine's recent {@link NttTiles}. Planning a short transform takes several times as long as running it. Thread-safe. */
public final class PassPlans {
    private static final int CAPACITY = 128;
    /** A plan has up to two tables of a tile's size. Larger tiles come with enough work to hide their planning. */
    private static final long MAX_TILE_BYTES = 64 << 10;

    private final Memo<Request, NttTiles> recent = new Memo<>(CAPACITY, Request::plan);

    /**
     * What a plan depends on. A table of twiddles that was freed equals no later one, so its plans are never found again.
     *
     * @param paddingBits the rows of the input are 2^paddingBits times shorter than those of the output, as if zeros followed
     */
    public record Request(Field field, NttPass pass, int paddingBits, Span twiddles, Scaling before, Scaling after) {
        private NttTiles plan() {
            return new NttTiles(field, pass, paddingBits, twiddles, before, after);
        }
    }

    public NttTiles of(Request request) {
        long tileBytes = (long) request.field.byteLength(Encoding.MONTGOMERY) << request.pass.tileBits();
        return tileBytes <= MAX_TILE_BYTES ? recent.get(request) : request.plan();
    }
}
