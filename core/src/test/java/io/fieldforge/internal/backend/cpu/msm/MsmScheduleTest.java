package io.fieldforge.internal.backend.cpu.msm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.fieldforge.internal.backend.MsmJob;
import io.fieldforge.internal.backend.MsmPlan;
import io.fieldforge.internal.driver.Span;
import org.junit.jupiter.api.Test;

class MsmScheduleTest {
    private static final int TERMS = 1 << 20;

    @Test
    void anyNumberOfThreadsSharesTheWorkAlmostEvenly() {
        double alone = schedule(TERMS, 1).time();
        for (int threads = 2; threads <= 32; threads++) {
            assertTrue(alone / schedule(TERMS, threads).time() > 0.8 * threads, "on " + threads);
        }
    }

    @Test
    void aWitnessOfBitsIsCutAmongAllThreads() {
        assertEquals(16, schedule(3, 16).cuts());
    }

    private static MsmSchedule schedule(long longTerms, int threads) {
        Span any = new Span(() -> 0, 0, TERMS, 32);
        return MsmSchedule.choose(MsmPlan.all(254, MsmJob.Table.NONE), MsmJob.single(any, any), longTerms, threads);
    }
}
