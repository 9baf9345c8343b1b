package io.fieldforge.internal.backend.cpu;

import io.fieldforge.algebra.Field;
import io.fieldforge.internal.arithmetic.field.FieldArithmetic;
import io.fieldforge.internal.arithmetic.field.Pairs;
import io.fieldforge.internal.backend.DeviceStream;
import io.fieldforge.internal.backend.Moves;
import io.fieldforge.internal.backend.NttPass;
import io.fieldforge.internal.backend.PolynomialOps;
import io.fieldforge.internal.backend.Transform;
import io.fieldforge.internal.backend.Workspace;
import io.fieldforge.internal.backend.cpu.ntt.Butterflies;
import io.fieldforge.internal.backend.cpu.ntt.NttTiles;
import io.fieldforge.internal.backend.cpu.ntt.PassPlans;
import io.fieldforge.internal.backend.cpu.vectors.Horner;
import io.fieldforge.internal.backend.cpu.vectors.Schoolbook;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.internal.values.HostField;
import io.fieldforge.spi.Workers;

final class CpuPolynomialOps extends PolynomialOps {
    /** A tile of this many words stays in the second-level cache. */
    private static final int TILE_WORDS = 1 << 14;

    /** Pairs wait for memory more than for arithmetic. With twice the tile, 2^19 of them take two passes and not three, and 12% less time. */
    private static final int TILE_WORDS_OF_PAIRS = 1 << 15;

    /** Short work takes smaller tiles, down to this, so that every thread gets some. */
    private static final int MIN_TILE_WORDS = 1 << 11;

    /** Rows of this size together are still in the last-level cache for their next pass. */
    private static final long CACHED_BYTES_PER_THREAD = 2 << 20;

    /** Loops over 2^6 columns are long enough for vector instructions to pay. */
    private static final int VECTOR_COLUMN_BITS = 6;

    /** A shorter transform's tiles are too small to repay two passes. */
    private static final int MIN_SPLIT_BITS = 10;

    private final FieldArithmetic f;
    private final PassPlans plans;

    CpuPolynomialOps(DeviceStream stream, Field field, PassPlans plans) {
        super(stream, field);
        this.plans = plans;
        f = HostField.of(field).arithmetic();
    }

    @Override
    public void convolve(Span out, Span a, Span b, long rows) {
        stream.step("convolve", new Schoolbook(field, out, a, b, rows)::run);
    }

    @Override
    protected NttPass.Tiling tiling(int logSize, Span batch) {
        long length = batch.length();
        int perRow = f.packing().perRow();
        long words = Math.clamp(
                length * f.words() / perRow / (Workers.threads() == 1 ? 1 : 2L * Workers.threads()),
                MIN_TILE_WORDS,
                f.packing() instanceof Pairs ? TILE_WORDS_OF_PAIRS : TILE_WORDS);
        int logTile =
                Long.numberOfTrailingZeros(Long.highestOneBit(Math.min(perRow * words / f.words(), 2 * length - 1)));
        return Butterflies.areVectorised(f)
                ? fillingLanes(logSize, logTile)
                : NttPass.Tiling.fewestPasses(logSize, logTile, batch.itemBytes());
    }

    /** Vector code runs along a tile's rows, so every pass needs enough columns. With too few, it takes ten times as long. */
    private NttPass.Tiling fillingLanes(int logSize, int logTile) {
        int runBits = Integer.numberOfTrailingZeros(Butterflies.shortestRun(f));
        int columnBits = logTile - logSize;
        // A short transform is one column, as two passes would each have too few.
        if (logSize < 2 * runBits || (columnBits >= runBits && logSize < MIN_SPLIT_BITS)) {
            // Half a run is padded with idle columns. Still fewer are quicker one by one.
            return new NttPass.Tiling(columnBits == runBits - 1 ? logTile + 1 : logTile, logSize);
        }
        // A small tile is square, since a third pass would have still fewer columns.
        return new NttPass.Tiling(logTile, Math.max(logTile - VECTOR_COLUMN_BITS, Math.ceilDiv(logTile, 2)));
    }

    @Override
    protected long rowsAtOnce(long rowBytes) {
        return CACHED_BYTES_PER_THREAD * Workers.threads() / rowBytes;
    }

    @Override
    protected PreparedPass prepare(NttPass pass, int paddingBits, Span twiddles, Scaling before, Scaling after) {
        NttTiles tiles = plans.of(new PassPlans.Request(field, pass, paddingBits, twiddles, before, after));
        return (out, in) -> stream.step(
                "ntt_pass",
                () -> Workers.forRange(pass.tiles(out.length()), 1, (from, to) -> tiles.transform(from, to, out, in)));
    }

    @Override
    protected void evaluateParts(Span out, Span coefficients, long length, long step, Span points, long parts) {
        stream.step("evaluate_parts", () -> new Horner(field, coefficients, length, step, points).run(out, parts));
    }

    /** Lanes need each coefficient in a vector of its own. */
    @Override
    protected void byCoefficients(Span out, Span in, Transform transform) {
        int degree = field.degree();
        int bytes = out.itemBytes() / degree;
        try (Workspace temporary = stream.workspace()) {
            Span planes = temporary.allocate(out.length() * degree, bytes);
            // Shorter rows must be apart from their transforms, and the output is free until the end.
            Span source =
                    in.length() == out.length() ? planes : out.split(bytes).slice(0, in.length() * degree);
            stream.moves().rearrange(source, in.split(bytes), Moves.Layout.transposing(in.length(), degree));
            stream.polynomials(field.primeField()).ntt(planes, source, transform);
            stream.moves().rearrange(out.split(bytes), planes, Moves.Layout.transposing(degree, out.length()));
        }
    }
}
