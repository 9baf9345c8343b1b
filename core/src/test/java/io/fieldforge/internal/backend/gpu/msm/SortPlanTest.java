package io.fieldforge.internal.backend.gpu.msm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.internal.driver.DeviceInfo;
import org.junit.jupiter.api.Test;

class SortPlanTest {
    private static final DeviceInfo H100 = device(1024, 227 << 10);

    @Test
    void fewEntriesOrFewBucketsTakeOneRound() {
        assertEquals(new SortPlan(15, 1, 256), SortPlan.of(1 << 20, 1 << 15, H100));
        assertEquals(new SortPlan(10, 1, 256), SortPlan.of(1 << 28, 1 << 10, H100));
    }

    @Test
    void muchLocalMemorySparesARound() {
        assertEquals(new SortPlan(21, 2, 1024), SortPlan.of(1 << 28, 1 << 21, H100));
        assertEquals(new SortPlan(21, 3, 128), SortPlan.of(1 << 28, 1 << 21, device(1024, 48 << 10)));
    }

    @Test
    void aRoundFitsItsDeviceAndHasACounterForEachBin() {
        for (DeviceInfo device : new DeviceInfo[] {H100, device(256, 32 << 10), device(16, 32 << 10)}) {
            for (int bits = 11; bits < 23; bits++) {
                SortPlan plan = SortPlan.of(1 << 28, 1 << bits, device);
                assertTrue(plan.groupSize() <= device.maxGroupSize() && plan.placingBytes() < device.localBytes());
                for (int later = plan.rounds() - 1, left = bits; later >= 0; left = plan.shift(later--)) {
                    assertTrue(1 << (left - plan.shift(later)) <= plan.countingBytes() / Integer.BYTES, plan::toString);
                }
            }
        }
    }

    private static DeviceInfo device(int maxGroupSize, int localBytes) {
        return new DeviceInfo("a device", 1L << 36, 1L << 36, 132, maxGroupSize, localBytes, 4096, true, false, "");
    }
}
