package io.fieldforge.internal.backend;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PlannersTest {
    @Test
    void theTilesOfEveryPassCoverEachIndexOnce() {
        for (int logSize = 1; logSize <= 13; logSize++) {
            for (NttPass.Tiling tiling : List.of(
                    NttPass.Tiling.fewestPasses(logSize, 6, 4),
                    NttPass.Tiling.fewestPasses(logSize, 6, 32),
                    NttPass.Tiling.inCache(logSize, 6))) {
                for (NttPass pass : NttPass.plan(
                        logSize, tiling, Transform.Order.REVERSED, Transform.Order.values()[logSize % 2])) {
                    long length = 3L << logSize;
                    long[] indices = LongStream.range(0, pass.tiles(length) << pass.tileBits())
                            .map(i -> pass.index(
                                    i >> pass.tileBits(),
                                    (int) i & ((1 << pass.rowBits()) - 1),
                                    (int) (i >> pass.rowBits()) & ((1 << pass.columnBits()) - 1)))
                            .filter(index -> index < length)
                            .sorted()
                            .toArray();
                    assertArrayEquals(LongStream.range(0, length).toArray(), indices, pass::toString);
                }
            }
        }
    }

    @Test
    void aLargeTransformTakesThreeEvenPasses() {
        assertEquals(
                List.of(8, 8, 8),
                NttPass.plan(
                                24,
                                NttPass.Tiling.fewestPasses(24, 10, 32),
                                Transform.Order.NATURAL,
                                Transform.Order.NATURAL)
                        .stream()
                        .map(NttPass::rowBits)
                        .toList());
    }

    @Test
    void aConvolutionTradesWorkForLatencyOnlyWhileTheDeviceIsIdle() {
        int gpu = 132 * 128;
        assertEquals(PointConvolution.Method.MATRIX, PointConvolution.choose(6, 2, gpu));
        assertEquals(PointConvolution.Method.TOOM_COOK, PointConvolution.choose(6, 42, gpu));
        assertEquals(PointConvolution.Method.TOOM_COOK, PointConvolution.choose(6, 2, 1));
        assertEquals(PointConvolution.Method.TOOM_COOK, PointConvolution.choose(9, 8, gpu));
        assertEquals(PointConvolution.Method.FFT, PointConvolution.choose(9, 1024, gpu));
    }

    @Test
    void toomCookHasAsManyProductsAsItsCostSays() {
        for (int logSize = 1; logSize <= 9; logSize++) {
            ToomCook.Level last = ToomCook.of(logSize).levels().getLast();
            assertEquals(ToomCook.products(logSize), last.spread().height());
            assertEquals(ToomCook.products(logSize), last.diagonals().height());
        }
        assertEquals(229, ToomCook.products(6));
    }

    @Test
    void smallScalarsCostOnlyTheirWindows() {
        assertEquals(1, MsmPlan.choose(1 << 20, 1, MsmJob.Table.NONE, 3).windows());
        assertEquals(1, MsmPlan.choose(1 << 20, 16, MsmJob.Table.NONE, 3).windows());
        assertEquals(new MsmPlan(17, 15, 15, 1 << 16), MsmPlan.choose(1 << 22, 254, MsmJob.Table.NONE, 3));
    }

    @Test
    void aPlanNeverReadsPastItsTable() {
        for (int maxCopies = 0; maxCopies < 40; maxCopies++) {
            MsmJob.Table table = MsmPlan.chooseTable(4096, 254, maxCopies, 4096, MsmJob.Form.AFFINE, 3);
            assertTrue(table.copies() <= Math.max(1, maxCopies));
            for (long terms = 1; terms < 1 << 24; terms *= 7) {
                MsmPlan plan = MsmPlan.choose(terms, 254, table, 3);
                assertTrue(plan.windows() * plan.windowBits() > 254);
                assertTrue(Math.ceilDiv(plan.windows(), plan.bucketSets()) <= table.copies());
            }
        }
    }
}
