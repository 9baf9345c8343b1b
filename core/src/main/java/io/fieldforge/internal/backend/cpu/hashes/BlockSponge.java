package io.fieldforge.internal.backend.cpu.hashes;

import io.fieldforge.internal.arithmetic.field.Packing;
import io.fieldforge.internal.arithmetic.field.Packing.Line;
import io.fieldforge.internal.arithmetic.field.Permutation;
import io.fieldforge.internal.backend.HashOps;
import io.fieldforge.internal.backend.cpu.HostMemory;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import java.lang.foreign.MemorySegment;

/** Hashes the rows of a table, a block at a time. One serves one thread. */
final class BlockSponge {
    /** Longer rows are read an element at a time, since a block of them would leave the cache. */
    private static final int MAX_COPIED_COLUMNS = 1024;

    private final Permutation permutation;
    private final Packing packing;
    private final Permutation.Mode mode;
    private final HashOps.Table table;
    private final MemorySegment source;
    private final boolean copiesRows;
    private final Rows states;
    private final Rows rows;
    private final Rows digests;

    BlockSponge(Permutation permutation, Permutation.Mode mode, HashOps.Table table) {
        this.permutation = permutation;
        this.mode = mode;
        this.table = table;
        packing = permutation.packing();
        source = HostMemory.of(table.items());
        copiesRows = table.rowStep() > 1 && table.rowStep() <= MAX_COPIED_COLUMNS;
        states = permutation.newBlock();
        rows = packing.block(copiesRows ? permutation.blockRows() * (int) table.rowStep() : 0);
        digests = packing.block(permutation.blockRows() * mode.outputs());
    }

    /** Takes the block that starts at a row. The digest of row i goes to element i·step of the target. */
    void absorb(long first, MemorySegment target, long step) {
        int count = (int) Math.min(permutation.blockRows(), table.rows() - first);
        if (copiesRows) {
            packing.load(source, first * table.rowStep(), count * (int) table.rowStep(), rows, 0);
        }
        permutation.absorb(
                mode,
                states,
                count,
                table.columns(),
                (column, width, slots) -> read(first, count, column, width, slots));
        int outputs = mode.outputs();
        // A digest can be stored from the middle of the block only if it starts a row there.
        int together = step == outputs || outputs % packing.perRow() == 0 ? count : 1;
        int run = step == outputs ? count : 1;
        for (int row = 0; row < count; row += run) {
            if (row % together == 0) {
                packing.transpose(
                        outputs,
                        together,
                        new Line(digests, 0, outputs),
                        permutation.slots(states, 0).shifted(row));
            }
            packing.store(
                    target,
                    (first + row) * step,
                    run * outputs,
                    digests.from(packing.rowsFor(row % together * outputs)));
        }
    }

    private void read(long first, int count, long column, int width, Line slots) {
        if (copiesRows) {
            packing.transpose(count, width, slots, new Line(rows, (int) column, (int) table.rowStep()));
            return;
        }
        for (int i = 0; i < width; i++) {
            long start = first * table.rowStep() + (column + i) * table.columnStep();
            packing.loadEvery(source, start, table.rowStep(), count, slots.block(), slots.first() + i * slots.stride());
        }
    }
}
