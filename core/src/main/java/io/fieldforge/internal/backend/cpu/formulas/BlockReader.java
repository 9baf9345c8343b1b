package io.fieldforge.internal.backend.cpu.formulas;

import io.fieldforge.algebra.Domain;
import io.fieldforge.internal.arithmetic.field.Packing;
import io.fieldforge.internal.arithmetic.field.Packing.Line;
import io.fieldforge.internal.arithmetic.field.Pairs;
import io.fieldforge.internal.backend.FormulaJob;
import io.fieldforge.internal.backend.cpu.HostMemory;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.driver.Buffer;
import io.fieldforge.internal.values.HostField;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Fills the slots of some of a formula's inputs, with one block of rows after another. One serves one thread. */
interface BlockReader {
    /** The slots keep their content in between. */
    void read(long first, int count);

    /** Readers for all varying inputs, whose first block starts at row {@code from}. */
    static List<BlockReader> of(
            HostField host, Packing packing, FormulaJob job, Rows[] slots, int blockRows, long from) {
        List<BlockReader> readers = new ArrayList<>();
        List<FormulaJob.Input> inputs = job.varying();
        Map<Interleaved.Key, Interleaved> groups = new HashMap<>();
        for (int i = 0; i < inputs.size(); i++) {
            if (inputs.get(i) instanceof FormulaJob.Column column) {
                groups.computeIfAbsent(Interleaved.Key.of(column), _ -> new Interleaved(packing, job.rows(), blockRows))
                        .add(column, slots[i]);
            } else if (inputs.get(i) instanceof FormulaJob.DomainPoint(Domain domain)) {
                readers.add(ofDomain(host, packing, domain, slots[i], blockRows, from));
            }
        }
        readers.addAll(groups.values());
        return readers;
    }

    private static BlockReader ofDomain(
            HostField host, Packing packing, Domain domain, Rows slot, int blockRows, long from) {
        Rows leap = packing.uniform(host.words(domain.root().pow(blockRows)));
        return (first, count) -> {
            if (first == from) {
                Rows points = host.arithmetic().rows(count);
                host.arithmetic().powers(count, points, host.words(domain.element(from)), host.words(domain.root()));
                packing.copy(count, Line.of(slot), packing.unpacked(points));
            } else {
                packing.arithmetic().multiply(packing.rowsFor(count), slot, slot, leap);
            }
        };
    }

    /** Columns whose elements take turns in memory, as the coefficients of an extension do. One copy serves them all. */
    final class Interleaved implements BlockReader {
        /** With more elements than this for each that is needed, a copy of each alone is quicker. */
        private static final int MAX_WASTE = 8;

        /** A cache line of elements between the planes keeps them out of one set of the cache. */
        private static final int GAP = 16;

        private final Packing packing;
        private final long rows;
        private final int blockRows;
        private final List<FormulaJob.Column> columns = new ArrayList<>();
        private final List<MemorySegment> sources = new ArrayList<>();
        private final List<Rows> slots = new ArrayList<>();

        /** The column that starts first in memory. */
        private int lowest;

        private @Nullable Rows copy;
        private @Nullable Rows transposed;

        /** Columns with equal keys start within one stride. */
        record Key(Buffer buffer, int stride, long shift, long start) {
            static Key of(FormulaJob.Column column) {
                return new Key(
                        column.elements().buffer(),
                        column.stride(),
                        column.shift(),
                        column.elements().offset() / column.stride());
            }
        }

        Interleaved(Packing packing, long rows, int blockRows) {
            this.packing = packing;
            this.rows = rows;
            this.blockRows = blockRows;
        }

        void add(FormulaJob.Column column, Rows slot) {
            columns.add(column);
            sources.add(HostMemory.of(column.elements()));
            slots.add(slot);
            lowest = distance(columns.size() - 1) < 0 ? columns.size() - 1 : lowest;
        }

        @Override
        public void read(long first, int count) {
            long start = (first + columns.getFirst().shift()) % rows;
            int beforeWrap = (int) Math.min(count, rows - start);
            load(start, beforeWrap, 0);
            load(0, count - beforeWrap, beforeWrap);
        }

        private void load(long first, int count, int firstSlotRow) {
            int stride = columns.getFirst().stride();
            // The gaps after the last row may lie past the memory, so that row is copied alone.
            int together =
                    stride == 1 || stride > MAX_WASTE * columns.size() ? 0 : (int) Math.min(count, rows - 1 - first);
            if (together > 0) {
                Rows all = copy != null ? copy : packing.block(blockRows * stride);
                copy = all;
                separate(first, together, all, firstSlotRow);
            }
            for (int i = 0; i < slots.size() && together < count; i++) {
                packing.loadEvery(
                        sources.get(i),
                        (first + together) * stride,
                        stride,
                        count - together,
                        slots.get(i),
                        firstSlotRow + together);
            }
        }

        /** Pairs are transposed in registers, all columns at once, which is quicker than picking out even one. */
        private void separate(long first, int count, Rows all, int firstSlotRow) {
            int stride = columns.getFirst().stride();
            if (packing instanceof Pairs pairs && Integer.bitCount(stride) == 1) {
                int planeLength = blockRows + GAP;
                Rows planes = transposed != null ? transposed : packing.block(planeLength * stride);
                transposed = planes;
                pairs.loadColumns(
                        sources.get(lowest),
                        first * stride,
                        count,
                        new Line(planes, 0, planeLength),
                        new Line(all, 0, stride));
                for (int i = 0; i < slots.size(); i++) {
                    packing.load(
                            Packing.memoryOf(planes),
                            (long) distance(i) * planeLength,
                            count,
                            slots.get(i),
                            firstSlotRow);
                }
                return;
            }
            packing.load(sources.get(lowest), first * stride, count * stride, all, 0);
            for (int i = 0; i < slots.size(); i++) {
                packing.copy(count, new Line(slots.get(i), firstSlotRow, 1), new Line(all, distance(i), stride));
            }
        }

        private int distance(int column) {
            return (int) (columns.get(column).elements().offset()
                    - columns.get(lowest).elements().offset());
        }
    }
}
