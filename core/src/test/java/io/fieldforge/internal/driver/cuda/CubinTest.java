package io.fieldforge.internal.driver.cuda;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Map;
import org.junit.jupiter.api.Test;

class CubinTest {
    @Test
    void keepsTheCodeAndCountsEachKernelsParameters() {
        Cubin cubin = Cubin.unpack(Cubin.pack("""
                .func (.param .b32 result) helper(.param .b32 helper_param_0) { ret; }
                .visible .entry none() { ret; }
                .visible .entry two(
                    .param .u64 .ptr .align 1 two_param_0,
                    .param .align 16 .b8 two_param_1[32]
                )
                .maxntid 128, 1, 1 { ret; }""", new byte[] {0, 7}));
        assertEquals(Map.of("none", 0, "two", 2), cubin.parameterCounts());
        assertArrayEquals(new byte[] {0, 7}, cubin.code());
    }
}
