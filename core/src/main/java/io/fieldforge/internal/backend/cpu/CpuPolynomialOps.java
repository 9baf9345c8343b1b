package io.fieldforge.internal.backend.cpu;

import io.fieldforge.algebra.Field;
import io.fieldforge.internal.arithmetic.field.FieldArithmetic;
import io.fieldforge.internal.backend.DeviceStream;
import io.fieldforge.internal.backend.NttPass;
import io.fieldforge.internal.backend.PolynomialOps;
import io.fieldforge.internal.backend.cpu.ntt.Butterflies;
import io.fieldforge.internal.backend.cpu.ntt.NttTiles;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.internal.values.HostField;
import io.fieldforge.spi.Workers;
import java.math.BigInteger;

final class CpuPolynomialOps extends PolynomialOps {
    /** A tile of this many words stays in the second-level cache. */
    private static final int TILE_WORDS = 1 << 14;

    /** Short work takes smaller tiles, down to this, so that every thread gets some. */
    private static final int MIN_TILE_WORDS = 1 << 11;

    /** Rows of this size together are still in the last-level cache for their next pass. */
    private static final long CACHED_BYTES_PER_THREAD = 2 << 20;

    /** The coefficients that Horner's rule takes side by side. */
    private static final int HORNER_LANES = 32;

    /** Loops over 2^6 columns are long enough for vector instructions to pay. */
    private static final int VECTOR_COLUMN_BITS = 6;

    private final FieldArithmetic f;

    CpuPolynomialOps(DeviceStream stream, Field field) {
        super(stream, field);
        f = HostField.of(field).arithmetic();
    }

    /** A task is one block of one row's product. Each coefficient of the shorter factor adds a shifted multiple of the longer. */
    @Override
    public void convolve(Span out, Span a, Span b, long rows) {
        Elements target = Elements.of(f, out);
        Elements longer = Elements.of(f, a.length() < b.length() ? b : a);
        Elements shorter = Elements.of(f, a.length() < b.length() ? a : b);
        long longLength = longer.length() / rows;
        long shortLength = shorter.length() / rows;
        long length = out.length() / rows;
        int width = (int) Math.min(length, Loops.blockRows(f));
        long blocks = Math.ceilDiv(length, width);
        stream.step(
                "convolve",
                () -> Workers.forRange(rows * blocks, Loops.grain(f, width * shortLength), (from, to) -> {
                    Rows sums = f.rows(width);
                    Rows terms = f.rows(width);
                    Rows factor = f.rows(1);
                    for (long task = from; task < to; task++) {
                        long row = task / blocks;
                        long first = task % blocks * width;
                        long end = Math.min(length, first + width);
                        sums.clear(0, width * f.words());
                        for (long k = Math.max(0, first - longLength + 1); k < Math.min(shortLength, end); k++) {
                            long low = Math.max(first, k);
                            int count = (int) (Math.min(end, k + longLength) - low);
                            Rows part = sums.from((int) (low - first));
                            longer.load(row * longLength + low - k, count, terms);
                            f.multiplyAdd(
                                    count,
                                    part,
                                    terms,
                                    shorter.load(row * shortLength + k, 1, factor)
                                            .repeat(0),
                                    part);
                        }
                        target.store(row * length + first, (int) (end - first), sums);
                    }
                }));
    }

    @Override
    protected NttPass.Tiling tiling(int logSize, Span batch) {
        long length = batch.length();
        int perRow = f.packing().perRow();
        long words = Math.clamp(
                length * f.words() / perRow / (Workers.threads() == 1 ? 1 : 2L * Workers.threads()),
                MIN_TILE_WORDS,
                TILE_WORDS);
        int logTile =
                Long.numberOfTrailingZeros(Long.highestOneBit(Math.min(perRow * words / f.words(), 2 * length - 1)));
        return Butterflies.areVectorised(f) && logTile > VECTOR_COLUMN_BITS + 2
                ? new NttPass.Tiling(logTile, logTile - VECTOR_COLUMN_BITS)
                : NttPass.Tiling.fewestPasses(logSize, logTile, batch.itemBytes());
    }

    @Override
    protected long rowsAtOnce(long rowBytes) {
        return CACHED_BYTES_PER_THREAD * Workers.threads() / rowBytes;
    }

    @Override
    protected PreparedPass prepare(NttPass pass, int paddingBits, Span twiddles, Scaling before, Scaling after) {
        NttTiles tiles = new NttTiles(field, pass, paddingBits, twiddles, before, after);
        return (out, in) -> stream.step(
                "ntt_pass",
                () -> Workers.forRange(pass.tiles(out.length()), 1, (from, to) -> tiles.transform(from, to, out, in)));
    }

    @Override
    protected void evaluateParts(Span out, Span coefficients, long length, long step, Span points, long parts) {
        Elements target = Elements.of(f, out);
        Elements source = Elements.of(f, coefficients);
        Elements arguments = Elements.of(f, points);
        long share = Math.ceilDiv(length, parts);
        stream.step(
                "evaluate_parts",
                () -> Workers.forRange(out.length(), Loops.grain(f, share), (from, to) -> {
                    for (long part = from; part < to; part++) {
                        long first = part % parts * share;
                        Rows point = arguments.get(part / parts, 1).repeat(0);
                        Rows value = horner(
                                source, part / parts * step + first, Math.clamp(length - first, 0, share), point);
                        f.pow(1, point, point, BigInteger.valueOf(first));
                        f.multiply(1, value, value, point);
                        target.store(part, 1, value);
                    }
                }));
    }

    /** Lane j takes coefficients j, j + lanes, and so on, in point^lanes. Then the lanes are coefficients themselves. */
    private Rows horner(Elements source, long first, long length, Rows point) {
        int lanes = (int) Math.min(length, HORNER_LANES);
        Rows sums = f.rows(lanes);
        Rows block = f.rows(lanes);
        Rows leap = f.rows(1).repeat(0);
        long top = length == 0 ? 0 : (length - 1) / lanes * lanes;
        if (top > 0) {
            f.pow(1, leap, point, BigInteger.valueOf(lanes));
        }
        source.load(length == 0 ? 0 : first + top, (int) (length - top), sums);
        for (long at = top; at > 0; at -= lanes) {
            f.multiplyAdd(lanes, sums, sums, leap, source.load(first + at - lanes, lanes, block));
        }
        Rows value = f.rows(1).repeat(0);
        f.multiplyAdd(lanes, value, value, point, sums.reversed(lanes));
        return value;
    }
}
