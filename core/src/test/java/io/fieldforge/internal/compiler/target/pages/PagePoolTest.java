package io.fieldforge.internal.compiler.target.pages;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.fieldforge.internal.compiler.target.CodeLevel;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PagePoolTest {
    private static final long MIB = 1 << 20;

    @BeforeEach
    void needsLinux() {
        assumeTrue(CodeLevel.current().isNative());
    }

    /** Each block is filled with its own number, so two that overlapped would spoil each other. */
    @Test
    void blocksNeverOverlapAndThePoolHoldsNoMoreThanThePeak() {
        Random random = new Random(1);
        Map<Arena, MemorySegment> blocks = new LinkedHashMap<>();
        Map<Arena, Byte> numbers = new HashMap<>();
        long used = 0;
        long peak = 0;
        try (PagePool pool = new PagePool(20 * MIB)) {
            for (int step = 0; step < 400 || !blocks.isEmpty(); step++) {
                if (step < 400 && (blocks.isEmpty() || (blocks.size() < 12 && random.nextBoolean()))) {
                    Arena arena = Arena.ofConfined();
                    long bytes = 4096L * random.nextInt(1, 1000);
                    blocks.put(arena, pool.allocate(bytes, arena).orElseThrow().fill((byte) step));
                    numbers.put(arena, (byte) step);
                    used += bytes;
                    peak = Math.max(peak, used);
                } else {
                    Arena arena = List.copyOf(blocks.keySet()).get(random.nextInt(blocks.size()));
                    MemorySegment block = blocks.remove(arena);
                    for (long at = 0; at < block.byteSize(); at += 4096) {
                        assertEquals(numbers.get(arena), block.get(ValueLayout.JAVA_BYTE, at));
                    }
                    used -= block.byteSize();
                    arena.close();
                }
                assertTrue(pool.idleBytes() <= Math.min(20 * MIB, peak - used));
            }
        }
    }

    @Test
    void freedPagesServeAgainUntilThePoolIsClosed() {
        PagePool pool = new PagePool(8 * MIB);
        long address;
        try (Arena arena = Arena.ofConfined()) {
            address = pool.allocate(4 * MIB, arena).orElseThrow().address();
        }
        try (Arena arena = Arena.ofConfined()) {
            assertEquals(address, pool.allocate(MIB + 1, arena).orElseThrow().address());
            pool.close();
        }
        assertEquals(0, pool.idleBytes());
    }
}
