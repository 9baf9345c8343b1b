package io.fieldforge.internal.backend.cpu.ntt;

import io.fieldforge.internal.arithmetic.curve.AffineSums;
import io.fieldforge.internal.arithmetic.curve.CurveModel;
import io.fieldforge.internal.arithmetic.curve.PointMultiplier;
import io.fieldforge.internal.backend.cpu.Elements;
import io.fieldforge.internal.backend.cpu.PointBlocks;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.driver.Span;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;

/**
 * The stages of a point FFT on each row of 2^logSize points, in place, with every result times a factor.
 *
 * <p>Only a row's first point is multiplied for the factor alone. Then each stage has the factor in the twiddle of each block's first
 * butterfly, whose lower point has it already. So it reaches twice as many points each time.
 */
public record CpuPointFft(PointBlocks blocks, CurveModel model, Span work, int logSize) {
    /** The factor is one row that repeats. */
    public void run(Span twiddles, Rows factor) {
        Elements points = Elements.of(model.field(), work);
        blocks.run("fft_stage", work.length() >> logSize, PointBlocks.HEAVY_GRAIN, (first, count) -> {
            Rows block = model.points(count);
            IntStream.range(0, count).forEach(i -> points.load((first + i) << logSize, 1, block.from(i)));
            new PointMultiplier(model).multiply(count, block, factor);
            IntStream.range(0, count).forEach(i -> points.store((first + i) << logSize, 1, block.from(i)));
        });
        for (int bit = logSize - 1; bit >= 0; bit--) {
            stage(points, bit, Elements.of(model.scalars(), twiddles), factor);
        }
    }

    private void stage(Elements points, int bit, Elements twiddles, Rows factor) {
        long half = 1L << bit;
        LongUnaryOperator lowOf = butterfly -> (butterfly >> bit << (bit + 1)) | (butterfly & (half - 1));
        blocks.run("fft_stage", work.length() / 2, PointBlocks.HEAVY_GRAIN, (first, count) -> {
            Rows u = model.points(2 * count);
            Rows v = model.points(2 * count);
            Rows scalars = model.scalars().rows(count);
            for (int i = 0; i < count; i++) {
                long low = lowOf.applyAsLong(first + i);
                points.load(low, 1, u.from(i));
                points.load(low + half, 1, v.from(i));
                Rows twiddle = twiddles.load((low & ((1L << logSize) - 1)) >> (bit + 1), 1, scalars.from(i));
                if (low % half == 0) {
                    model.scalars().multiply(1, twiddle, twiddle, factor);
                }
            }
            new PointMultiplier(model).multiply(count, v, scalars);
            model.negate(count, v.from(count), v);
            u.from(count).setAll(count, u, model.pointWords());
            Rows sums = AffineSums.ofPairs(model, 2 * count, u, v);
            IntStream.range(0, 2 * count)
                    .forEach(i ->
                            points.store(lowOf.applyAsLong(first + i % count) + i / count * half, 1, sums.from(i)));
        });
    }
}
