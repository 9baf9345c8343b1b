package io.fieldforge.internal.backend.cpu.ntt;

import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.internal.arithmetic.field.Bits;
import io.fieldforge.internal.arithmetic.field.FieldArithmetic;
import io.fieldforge.internal.arithmetic.field.Packing;
import io.fieldforge.internal.arithmetic.field.RowArithmetic;
import io.fieldforge.internal.backend.NttPass;
import io.fieldforge.internal.backend.PolynomialOps;
import io.fieldforge.internal.backend.cpu.Elements;
import io.fieldforge.internal.backend.cpu.HostMemory;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.internal.values.HostField;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One {@link NttPass} on the CPU, a tile at a time. Thread-safe.
 *
 * <p>A tile is a small matrix that fits the cache. Its rows differ in the index bits that the pass transforms, and its columns in some
 * other bits, so each column is a transform of its own. A tile is loaded, scaled for a coset, taken through its butterflies, scaled
 * again for an inverse, and stored.
 *
 * <p>Butterflies are quickest in long loops with one twiddle. So a tile lies row by row, and a loop runs along two rows, across all
 * columns. That works where the columns share their twiddles, as they do in every pass but the last. There, a field with vector code
 * first twists each column, by one product for each element, so that they share them again. Any other field keeps its tile column by
 * column, and loads each column's own twiddles.
 */
public final class NttTiles {

    /** The memory of each thread's tile, and of its spare one. A new one would have to be cleared, and would not be in the cache. */
    private static final ThreadLocal<long[][]> SCRATCH = ThreadLocal.withInitial(() -> new long[2][0]);

    private final HostField host;
    private final NttPass pass;
    private final Packing packing;
    private final RowArithmetic packed;
    private final int size;
    private final long indexMask;

    /** log₂ of the columns that lie side by side in each row; 0 if the tile lies column by column. */
    private final int logColumns;

    /** Whether this is a last pass whose columns are twisted to share their twiddles. */
    private final boolean twistsColumns;

    private final Elements table;
    private final @Nullable Rows twists;
    private final TileTransfer loading;
    private final TileTransfer storing;
    private final TileScaling before;
    private final TileScaling after;

    /** How much of a tile, from its start, can be other than zero before the butterflies. */
    private final int nonZero;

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
        // Whole transforms share their twiddles with no twist.
        twistsColumns = pass.rowShift() == 0
                && (Butterflies.areVectorised(f) || pass.rowBits() == pass.logSize())
                && 1 << pass.columnBits() >= Butterflies.shortestRun(f);
        logColumns = pass.rowShift() > 0 || twistsColumns ? pass.columnBits() : 0;
        // The two elements of a pair must not meet in a butterfly.
        packing = logColumns > 0 ? f.packing() : new Packing.Singles(f);
        packed = packing.arithmetic();
        table = Elements.of(f, twiddles);
        twists = twistsColumns && pass.rowBits() < pass.logSize() ? tabulateTwists() : null;
        nonZero = logColumns > 0 ? size >> Math.min(paddingBits, pass.rowBits()) : size;
        int itemBytes = field.byteLength(Encoding.MONTGOMERY);
        loading = TileTransfer.loading(
                packing,
                itemBytes,
                new TileTransfer.RowLengths(pass.logSize(), pass.logSize() - paddingBits),
                termsOf(index -> addressOf(index, pass.reversedLoad())));
        storing = TileTransfer.storing(
                packing, itemBytes, pass.logSize(), termsOf(index -> addressOf(index, pass.reversedStore())));
        this.before = scaling(before, index -> index & indexMask, nonZero);
        this.after = scaling(after, index -> reversed(index) & indexMask, size);
    }

    public void transform(long fromTile, long toTile, Span out, Span in) {
        MemorySegment target = HostMemory.of(out);
        MemorySegment source = HostMemory.of(in);
        Rows values = scratch(0);
        Rows spare = scratch(1);
        for (long tile = fromTile; tile < toTile; tile++) {
            long origin = pass.index(tile, 0, 0);
            // Only a batch of small transforms can end within a tile.
            int count = pass.rowBits() == pass.logSize() ? (int) Math.min(size, out.length() - origin) : size;
            int filled = twistsColumns ? size : count;
            loading.load(source, addressOf(origin, pass.reversedLoad()), count, values, spare);
            before.apply(origin, Math.min(filled, nonZero), values);
            stages(origin, count, values, spare);
            after.apply(origin, filled, values);
            storing.store(target, addressOf(origin, pass.reversedStore()), count, values, spare);
        }
    }

    /** What an earlier transform left there is overwritten, or goes into no result. */
    private Rows scratch(int which) {
        long[][] arrays = SCRATCH.get();
        if (arrays[which].length < packing.rowsFor(size) * packed.words()) {
            arrays[which] = packing.block(size).words();
        }
        return new Rows(arrays[which], 0, packed.words());
    }

    /** Runs the butterflies, on the whole tile at once or on one column after another. */
    private void stages(long origin, int count, Rows values, Rows twiddles) {
        if (twists != null) {
            packed.multiply(packing.rowsFor(size), values, values, twists);
        }
        // Where the lower half of the rows is padding, a butterfly only copies the upper half into it.
        int copyingStages = Integer.numberOfTrailingZeros(size / nonZero);
        for (int known = nonZero; known < size; known *= 2) {
            values.from(packing.rowsFor(known)).setAll(packing.rowsFor(known), values, packed.words());
        }
        int stagesAtOnce = Butterflies.stagesAtOnce(packed, (long) count * pass.rowBits() / 2);
        long loaded = -1;
        for (int start = 0; start < count; start += 1 << (pass.rowBits() + logColumns)) {
            long index = (origin + offsetOf(start)) & indexMask;
            for (int stage = 0; stage < pass.rowBits() && index != loaded; stage++) {
                long first = index >> (pass.rowShift() + pass.rowBits() - stage);
                packing.spread(1 << stage, table.load(first, 1 << stage, twiddles.from(1 << stage)));
            }
            for (int done = copyingStages; done < pass.rowBits(); ) {
                int left = pass.rowBits() - done;
                int stages = Math.ceilDiv(left, Math.ceilDiv(left, stagesAtOnce));
                int half = packing.rowsFor(1 << (left - 1 + logColumns));
                Butterflies.stages(packed, values.from(start), stages, 1 << done, half, twiddles);
                done += stages;
            }
            loaded = index;
        }
    }

    /**
     * The factors that give every column the twiddles of the first. A column is a polynomial modulo X^rows − (f·g)^rows, where f·g is the
     * first twiddle of its last stage, and f that of the first column. So g is the same in every tile. With row j times gʲ, the
     * polynomial is one modulo X^rows − f^rows.
     */
    private Rows tabulateTwists() {
        int columns = 1 << logColumns;
        int distance = packing.rowsFor(columns);
        Rows ratios = packing.block(columns);
        for (int column = 0; column < columns; column++) {
            packing.load(table.memory(), (offsetOf(column) & indexMask) >> 1, 1, ratios, column);
        }
        Rows powers = packing.block(size);
        powers.setAll(distance, packing.uniform(host.arithmetic().one()), packed.words());
        for (int row = distance; row < packing.rowsFor(size); row += distance) {
            packed.multiply(distance, powers.from(row), powers.from(row - distance), ratios);
        }
        return powers;
    }

    /** How far the index of a position in a tile is from that of the first. */
    private long offsetOf(int position) {
        if (logColumns == 0) {
            return pass.index(0, position & ((1 << pass.rowBits()) - 1), position >> pass.rowBits());
        }
        // Columns may lie in any order. In that of their addresses, the tile is stored as it lies.
        int column = position & ((1 << logColumns) - 1);
        boolean reverses = pass.reversedStore() && pass.rowBits() < pass.logSize();
        return pass.index(0, position >> logColumns, reverses ? (int) Bits.reverse(column, logColumns) : column);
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

    private long addressOf(long index, boolean isReversed) {
        return isReversed ? reversed(index) : index;
    }

    private TileScaling scaling(PolynomialOps.Scaling scaling, LongUnaryOperator exponentOf, int count) {
        long[] terms = Arrays.copyOf(termsOf(exponentOf), Integer.numberOfTrailingZeros(count));
        return new TileScaling(host, packing, scaling, exponentOf, terms);
    }
}
