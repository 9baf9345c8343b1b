package io.fieldforge.backend.cpu;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.internal.HostField;
import io.fieldforge.arithmetic.FieldArithmetic;
import io.fieldforge.arithmetic.Permutation;
import io.fieldforge.backend.HashOps;
import io.fieldforge.backend.Lane;
import io.fieldforge.digest.ByteFunction;
import io.fieldforge.driver.Span;
import io.fieldforge.routine.Rows;
import io.fieldforge.runtime.Workers;
import java.lang.foreign.MemorySegment;

record CpuHashOps(Lane lane) implements HashOps {
    /** Messages that are worth waking a thread for. */
    private static final int DIGEST_GRAIN = 256;

    /** Longer rows are read a column at a time, since a block of them would leave the cache. */
    private static final int MAX_COPIED_COLUMNS = 1024;

    @Override
    public void absorb(
            PrimeField field, Permutation permutation, Permutation.Mode mode, Span out, long outStep, Table in) {
        FieldArithmetic f = HostField.of(field).arithmetic();
        Elements source = Elements.of(f, in.items());
        Elements target = Elements.of(f, out);
        int blockRows = permutation.blockRows();
        boolean copiesRows = in.rowStep() > 1 && in.rowStep() <= MAX_COPIED_COLUMNS;
        lane.step(
                "absorb_rows",
                () -> Workers.forRange(Math.ceilDiv(in.rows(), blockRows), 1, (from, to) -> {
                    Rows block = permutation.newBlock();
                    Rows rows = f.rows(copiesRows ? blockRows * (int) in.rowStep() : 0);
                    Rows digests = f.rows(blockRows * mode.outputs());
                    for (long start = from * blockRows;
                            start < Math.min(in.rows(), to * blockRows);
                            start += blockRows) {
                        long first = start;
                        int count = (int) Math.min(blockRows, in.rows() - first);
                        if (copiesRows) {
                            source.load(first * in.rowStep(), count * (int) in.rowStep(), rows);
                        }
                        permutation.absorb(mode, block, count, in.columns(), (column, slot) -> {
                            if (copiesRows) {
                                slot.setAll(count, rows.from((int) column).every((int) in.rowStep()), f.words());
                            } else {
                                source.loadEvery(
                                        first * in.rowStep() + column * in.columnStep(), in.rowStep(), count, slot);
                            }
                        });
                        for (int i = 0; i < mode.outputs(); i++) {
                            digests.from(i).every(mode.outputs()).setAll(count, permutation.slot(block, i), f.words());
                        }
                        int run = outStep == mode.outputs() ? count : 1;
                        for (int row = 0; row < count; row += run) {
                            target.store(
                                    (first + row) * outStep, run * mode.outputs(), digests.from(row * mode.outputs()));
                        }
                    }
                }));
    }

    @Override
    public void digest(ByteFunction function, Span out, long outStep, Table in, long bytes) {
        MemorySegment source = HostMemory.of(in.items());
        MemorySegment target = HostMemory.of(out);
        int size = in.items().itemBytes();
        int run = in.columnStep() == 1 ? (int) bytes : size;
        lane.step(
                "digest_rows",
                () -> Workers.forRange(in.rows(), DIGEST_GRAIN, (from, to) -> {
                    byte[] message = new byte[Math.toIntExact(bytes)];
                    for (long row = from; row < to; row++) {
                        for (int at = 0; at < bytes; at += run) {
                            MemorySegment.copy(
                                    source,
                                    JAVA_BYTE,
                                    (row * in.rowStep() + at / size * in.columnStep()) * size,
                                    message,
                                    at,
                                    run);
                        }
                        MemorySegment.copy(
                                function.hash(message),
                                0,
                                target,
                                JAVA_BYTE,
                                row * outStep * out.itemBytes(),
                                out.itemBytes());
                    }
                }));
    }
}
