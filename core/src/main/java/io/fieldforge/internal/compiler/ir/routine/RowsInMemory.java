package io.fieldforge.internal.compiler.ir.routine;

import java.lang.foreign.MemorySegment;

/** As {@link Rows}, in memory of any kind, from its start on. The step counts words, and is not negative. */
public record RowsInMemory(MemorySegment memory, int step) {
    public static RowsInMemory of(Rows rows) {
        return new RowsInMemory(
                MemorySegment.ofArray(rows.words()).asSlice((long) rows.at() * Long.BYTES), rows.step());
    }
}
