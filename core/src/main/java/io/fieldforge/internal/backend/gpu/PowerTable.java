package io.fieldforge.internal.backend.gpu;

import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.backend.DeviceStream;
import io.fieldforge.internal.backend.Workspace;
import io.fieldforge.internal.driver.Span;

/** Any of many powers at one product: first·ratioⁱ is entry i mod 2^lowBits times entry 2^lowBits + i / 2^lowBits. */
public record PowerTable(Span entries, int lowBits) {
    public static PowerTable of(
            DeviceStream stream, Workspace temporary, FieldElement first, FieldElement ratio, int logCount) {
        Field field = first.field();
        int lowBits = logCount / 2;
        long low = 1L << lowBits;
        Span entries = temporary.allocate(low + (1L << (logCount - lowBits)), field.byteLength(Encoding.MONTGOMERY));
        stream.field(field).powers(entries.slice(0, low), field.one(), ratio);
        stream.field(field).powers(entries.from(low), first, ratio.pow(low));
        return new PowerTable(entries, lowBits);
    }

    /** For a kernel that reads no table, but cannot be given null. */
    public static PowerTable unused(Span any) {
        return new PowerTable(any, 0);
    }
}
