package io.fieldforge.internal.backend.gpu.msm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Optional;
import org.junit.jupiter.api.Test;

class ChainsTest {
    private static final int THREADS = 132 * 384;

    @Test
    void aShortListIsLeftAlone() {
        assertEquals(Optional.empty(), Chains.choose(10 << 17, 10 << 12, THREADS));
    }

    @Test
    void theChainsCoverALongListInBoundedMemory() {
        for (int entries = 1 << 24; entries <= 1 << 28; entries += entries / 3) {
            Chains chains = Chains.choose(entries, 1 << 19, THREADS).orElseThrow();
            assertTrue((long) chains.count() * chains.length(entries) >= entries);
            assertTrue(chains.count() < Math.max(1 << 22, entries / 16));
        }
    }
}
