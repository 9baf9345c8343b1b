package io.fieldforge.internal.backend.cpu.vectors;

import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.arithmetic.field.FieldArithmetic;
import io.fieldforge.internal.arithmetic.field.Packing;
import io.fieldforge.internal.arithmetic.field.Packing.Line;
import io.fieldforge.internal.arithmetic.field.Planes;
import io.fieldforge.internal.arithmetic.field.Recipe;
import io.fieldforge.internal.backend.cpu.HostMemory;
import io.fieldforge.internal.backend.cpu.Loops;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.compiler.ir.routine.RowsInMemory;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.internal.values.HostField;
import io.fieldforge.spi.Workers;
import java.util.ArrayList;
import java.util.List;

/**
 * Scratch blocks of one field's elements, in the packing that its lanes take. Counts and indices are of elements. Every place of a block
 * holds an element at all times, so a formula may run past a count, to fill its last lanes. Thread-safe.
 */
final class Blocks {
    /** A few blocks of this many words stay in the first-level cache. */
    private static final int BLOCK_WORDS = 1024;

    private static final int MIN_CAPACITY = 64;

    /** Fewer elements of an extension do not repay the clearing of whole planes. */
    private static final int MIN_IN_PLANES = 256;

    final FieldArithmetic field;
    final Packing packing;

    /** A power of two. */
    final int capacity;

    /** The elements that go through a formula at once, if a formula would be slower on fewer. */
    final int granule;

    private final HostField host;

    /** For work on that many elements in all, in blocks of {@code scale} times the usual size. */
    Blocks(Field of, long length, int scale) {
        host = HostField.of(of);
        field = host.arithmetic();
        packing = length < MIN_IN_PLANES ? field.packing() : field.packingInPlanes();
        granule = field.prime().words() == 1 ? field.lanes() : 1;
        int most = packing instanceof Planes
                ? Planes.CAPACITY
                : Math.max(MIN_CAPACITY, Integer.highestOneBit(scale * BLOCK_WORDS * packing.perRow() / field.words()));
        capacity = Math.clamp(Long.highestOneBit(2 * length), Math.min(most, MIN_CAPACITY), most);
    }

    /** Works on the elements from one index up to another. */
    void inParallel(long count, long work, Workers.Range body) {
        Workers.forRange(count, Loops.grain(field, work), body);
    }

    Rows allocate() {
        return packing.block(capacity);
    }

    /** The block from that element on, which starts a row. */
    Rows at(Rows block, int index) {
        return block.from(index / packing.perRow());
    }

    Rows uniform(FieldElement element) {
        return packing.uniform(host.words(element));
    }

    /** One element of a vector, as a row that repeats. */
    Rows uniform(Span span, long index, Rows scratch) {
        return packing.spread(1, load(span, index, 1, scratch)).repeat(0);
    }

    Rows load(Span span, long first, int count, Rows block) {
        packing.load(HostMemory.of(span), first, count, block, 0);
        return block;
    }

    /** As {@link #load}, where the span starts over at its end. */
    Rows loadCyclic(Span span, long first, int count, Rows block) {
        for (int done = 0, more; done < count; done += more) {
            long start = (first + done) % span.length();
            more = (int) Math.min(count - done, span.length() - start);
            packing.load(HostMemory.of(span), start, more, block, done);
        }
        return block;
    }

    void store(Span span, long first, int count, Rows block) {
        packing.store(HostMemory.of(span), first, count, block);
    }

    void fill(Rows block, int from, int to, Rows uniform) {
        packing.copy(to - from, new Line(block, from, 1), new Line(uniform, 0, 0));
    }

    /** Some elements of a block, as new rows of the field's own. */
    Rows unpack(Rows block, int first, int count) {
        Rows elements = field.rows(count);
        packing.unpack(count, elements, new Line(block, first, 1));
        return elements;
    }

    void pack(Rows block, int first, int count, Rows elements) {
        packing.pack(count, new Line(block, first, 1), elements);
    }

    void run(Recipe recipe, int count, Rows result, Rows a, Rows b) {
        run(recipe, count, result, a, b, a);
    }

    void run(Recipe recipe, int count, Rows result, Rows a, Rows b, Rows c) {
        packing.arithmetic()
                .routine(recipe)
                .run(((count + granule - 1) & -granule) / packing.perRow(), result, a, b, c);
    }

    /**
     * Runs a formula with no copies, on some of the elements from one index up to another, and returns how many. The processor then computes
     * while it waits for memory. The result comes first, and is one of the other operands or apart from them.
     */
    int runInPlace(Recipe recipe, long from, long to, List<Source> operands) {
        if (!packing.isAsInVectors() || to - from < MIN_CAPACITY) {
            return 0;
        }
        long count = Math.min(to - from, Integer.MAX_VALUE);
        List<RowsInMemory> rows = new ArrayList<>(operands.size());
        for (Source operand : operands) {
            switch (operand) {
                case Source.Block(Rows block) -> rows.add(RowsInMemory.of(block));
                case Source.Vector(Span span) -> {
                    Span rest = span.from(from % span.length());
                    count = Math.min(count, rest.length());
                    rows.add(new RowsInMemory(HostMemory.of(rest), field.words()));
                }
            }
        }
        int whole = (int) count & -granule;
        return whole == 0
                ? 0
                : packing.perRow() * packing.arithmetic().routine(recipe).runInMemory(whole / packing.perRow(), rows);
    }
}
