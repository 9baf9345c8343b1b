package io.fieldforge.backend.cpu;

import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.internal.HostField;
import io.fieldforge.arithmetic.Bits;
import io.fieldforge.arithmetic.FieldArithmetic;
import io.fieldforge.arithmetic.Packing;
import io.fieldforge.arithmetic.Recipe;
import io.fieldforge.arithmetic.RowArithmetic;
import io.fieldforge.backend.NttPass;
import io.fieldforge.backend.PolynomialOps;
import io.fieldforge.driver.Span;
import io.fieldforge.formula.Layout;
import io.fieldforge.formula.Term;
import io.fieldforge.routine.Routine;
import io.fieldforge.routine.Rows;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The tiles of one {@link NttPass}. A tile is copied to an array, with its rows in order, and its butterflies run there. Thread-safe. */
final class NttTiles {
    /** So many rows are untwisted in one loop, which repays its call. */
    private static final int MAX_UNTWISTED_ROWS = 8;

    /** By the number of rows, and the distance between them. */
    private static final Map<List<Integer>, Recipe> UNTWISTS = new ConcurrentHashMap<>();

    private final HostField host;
    private final NttPass pass;
    private final Packing packing;
    private final RowArithmetic packed;
    private final int size;
    private final long indexMask;

    /** How many bits of a position in the tile lie below those that the pass transforms. */
    private final int lowBits;

    /** Whether this last pass runs its loops across columns, as the others do. That takes extra products, but makes every loop long. */
    private final boolean untwists;

    private final Elements table;
    private final TileTransfer loading;
    private final TileTransfer storing;
    private final TileScaling before;
    private final TileScaling after;

    /** Tiles that no thread uses now. A new one would not be in the cache. */
    private final Queue<Rows> idle = new ConcurrentLinkedQueue<>();

    /** How much of a tile, from its start, can be other than zero before the butterflies. */
    private final int unpadded;

    /** The rows of the input may be shorter than those of the output, as if zeros followed. */
    NttTiles(
            Field field,
            NttPass pass,
            int paddingBits,
            Span twiddles,
            PolynomialOps.Scaling before,
            PolynomialOps.Scaling after) {
        this.host = HostField.of(field);
        this.pass = pass;
        FieldArithmetic f = host.arithmetic();
        size = 1 << pass.tileBits();
        indexMask = (1L << pass.logSize()) - 1;
        untwists = pass.rowShift() == 0
                && Butterflies.areVectorised(f)
                && 1 << pass.columnBits() >= Butterflies.MIN_VECTOR_RUN;
        lowBits = pass.rowShift() > 0 || untwists ? pass.columnBits() : 0;
        // The two elements of a pair must not meet in a butterfly.
        packing = lowBits > 0 ? f.packing() : new Packing.Singles(f);
        packed = packing.arithmetic();
        table = Elements.of(f, twiddles);
        unpadded = lowBits > 0 ? size >> Math.min(paddingBits, pass.rowBits()) : size;
        loading = transfer(pass.reversedLoad(), paddingBits);
        storing = transfer(pass.reversedStore(), 0);
        this.before = scaling(before, index -> index & indexMask, unpadded);
        this.after = scaling(after, index -> reversed(index) & indexMask, size);
    }

    void transform(long fromTile, long toTile, Span out, Span in) {
        MemorySegment target = HostMemory.of(out);
        MemorySegment source = HostMemory.of(in);
        Rows values = borrow();
        Rows spare = borrow();
        for (long tile = fromTile; tile < toTile; tile++) {
            long origin = pass.index(tile, 0, 0);
            // Only a batch of small transforms can end within a tile.
            int count = pass.rowBits() == pass.logSize() ? (int) Math.min(size, out.length() - origin) : size;
            int filled = untwists ? size : count;
            loading.load(source, origin, count, values, spare);
            before.apply(origin, Math.min(filled, unpadded), values);
            stages(origin, count, values, spare);
            after.apply(origin, filled, values);
            storing.store(target, origin, count, values, spare);
        }
        idle.addAll(List.of(values, spare));
    }

    private Rows borrow() {
        return Objects.requireNonNullElseGet(idle.poll(), () -> packing.block(size));
    }

    /** In the last pass, each column has twiddles of its own. In the others, the whole tile is one run of blocks. */
    private void stages(long origin, int count, Rows values, Rows twiddles) {
        if (untwists && pass.rowBits() < pass.logSize()) {
            untwist(origin, values);
        }
        int stagesAtOnce = Butterflies.stagesAtOnce(packed);
        long loaded = -1;
        for (int start = 0; start < count; start += 1 << (pass.rowBits() + lowBits)) {
            long index = untwists ? 0 : (origin + offsetOf(start)) & indexMask;
            for (int stage = 0; stage < pass.rowBits() && index != loaded; stage++) {
                long first = index >> (pass.rowShift() + pass.rowBits() - stage);
                packing.spread(1 << stage, table.load(first, 1 << stage, twiddles.from(1 << stage)));
            }
            for (int done = 0; done < pass.rowBits(); ) {
                int left = pass.rowBits() - done;
                int stages = Math.ceilDiv(left, Math.ceilDiv(left, stagesAtOnce));
                int half = packing.rowsFor(1 << (left - 1 + lowBits));
                Butterflies.stages(packed, values.from(start), stages, 1 << done, half, twiddles);
                done += stages;
            }
            loaded = index;
        }
    }

    /**
     * Gives every column the twiddles of the first. A column is a polynomial modulo X^rows − g^rows, where g is the first twiddle of its last
     * stage. With row j times gʲ, it is one modulo X^rows − 1.
     */
    private void untwist(long origin, Rows values) {
        int columns = 1 << lowBits;
        int distance = packing.rowsFor(columns);
        Rows twists = packing.block(columns);
        for (int column = 0; column < columns; column++) {
            packing.load(table.memory(), ((origin + offsetOf(column)) & indexMask) >> 1, 1, twists, column);
        }
        Rows powers = packing.block(columns);
        powers.setAll(distance, packing.uniform(host.arithmetic().one()), packed.words());
        // HotSpot vectorises only short loop bodies.
        int rows = packed.lanes() > 1 ? Math.min(MAX_UNTWISTED_ROWS, 1 << pass.rowBits()) : 1;
        Routine routine =
                packed.routine(UNTWISTS.computeIfAbsent(List.of(rows, distance), _ -> untwisting(rows, distance)));
        for (int row = 0; row < 1 << pass.rowBits(); row += rows) {
            routine.run(distance, values.from(row * distance), powers, twists);
        }
    }

    /** Operand 0 has the values, operand 1 the power for the first of them, which moves on, and operand 2 the ratio. */
    private static Recipe untwisting(int rows, int distance) {
        List<Layout.Place> changed = Stream.concat(
                        IntStream.range(0, rows).mapToObj(row -> new Layout.Place(0, row * distance)),
                        Stream.of(new Layout.Place(1, 0)))
                .toList();
        List<Layout.Place> inputs = Stream.concat(changed.stream(), Stream.of(new Layout.Place(2, 0)))
                .toList();
        return Recipe.of(new Layout(inputs, changed), in -> {
            List<Term> results = new ArrayList<>();
            Term power = in.get(rows);
            for (Term value : in.subList(0, rows)) {
                results.add(value.mul(power));
                power = power.mul(in.getLast());
            }
            results.add(power);
            return results;
        });
    }

    /** How far the index of a position in a tile is from that of the first. */
    private long offsetOf(int position) {
        if (lowBits == 0) {
            return pass.index(0, position & ((1 << pass.rowBits()) - 1), position >> pass.rowBits());
        }
        // Columns may lie in any order. In that of their addresses, the tile is stored as it lies.
        int column = position & ((1 << lowBits) - 1);
        boolean reverses = pass.reversedStore() && pass.rowBits() < pass.logSize();
        return pass.index(0, position >> lowBits, reverses ? (int) Bits.reverse(column, lowBits) : column);
    }

    private long reversed(long index) {
        return (index & ~indexMask) | Bits.reverse(index, pass.logSize());
    }

    /** An address or an exponent only moves an index's bits about, so it is that of the tile's origin plus a term for each bit of the position. */
    private long[] termsOf(LongUnaryOperator ofIndex) {
        return IntStream.range(0, pass.tileBits())
                .mapToLong(bit -> ofIndex.applyAsLong(offsetOf(1 << bit)))
                .toArray();
    }

    private TileTransfer transfer(boolean isReversed, int paddingBits) {
        LongUnaryOperator addressOf = isReversed ? this::reversed : index -> index;
        return new TileTransfer(
                packing,
                new TileTransfer.RowLengths(pass.logSize(), pass.logSize() - paddingBits),
                addressOf,
                termsOf(addressOf));
    }

    private TileScaling scaling(PolynomialOps.Scaling scaling, LongUnaryOperator exponentOf, int count) {
        long[] terms = Arrays.copyOf(termsOf(exponentOf), Integer.numberOfTrailingZeros(count));
        return new TileScaling(host, packing, scaling, exponentOf, terms);
    }
}
