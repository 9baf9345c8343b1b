package io.fieldforge.backend.cpu;

import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.internal.HostField;
import io.fieldforge.arithmetic.Bits;
import io.fieldforge.arithmetic.FieldArithmetic;
import io.fieldforge.backend.NttPass;
import io.fieldforge.backend.PolynomialOps;
import io.fieldforge.driver.Span;
import io.fieldforge.routine.Rows;
import java.util.Comparator;
import java.util.function.IntToLongFunction;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The tiles of one {@link NttPass}. A tile is copied to an array in the order of its indices, and its butterflies run there. Thread-safe. */
final class NttTiles {
    private final HostField host;
    private final FieldArithmetic f;

    private final NttPass pass;
    private final int size;
    private final long indexMask;

    /** How many bits of a position in the tile lie below those that the pass transforms. */
    private final int lowBits;

    /** Whether this last pass runs its loops across columns, as the others do. That takes extra products, but makes every loop long. */
    private final boolean untwists;

    private final Side loading;
    private final Side storing;

    NttTiles(Field field, NttPass pass, PolynomialOps.Scaling before, PolynomialOps.Scaling after) {
        this.host = HostField.of(field);
        this.f = host.arithmetic();

        this.pass = pass;
        size = 1 << pass.tileBits();
        indexMask = (1L << pass.logSize()) - 1;
        untwists = pass.rowShift() == 0
                && Butterflies.areVectorised(f)
                && 1 << pass.columnBits() >= Butterflies.MIN_VECTOR_RUN;
        lowBits = pass.rowShift() > 0 || untwists ? pass.columnBits() : 0;
        loading = new Side(pass.reversedLoad() ? this::reversed : index -> index, before, index -> index & indexMask);
        storing = new Side(
                pass.reversedStore() ? this::reversed : index -> index, after, index -> reversed(index) & indexMask);
    }

    void transform(long fromTile, long toTile, Span out, Span in, Span twiddles) {
        Rows values = f.rows(size);
        Rows spare = f.rows(size);
        for (long tile = fromTile; tile < toTile; tile++) {
            long origin = pass.index(tile, 0, 0);
            // Only a batch of small transforms can end within a tile.
            int count = pass.rowBits() == pass.logSize() ? (int) Math.min(size, in.length() - origin) : size;
            loading.load(Elements.of(f, in), origin, count, values, spare);
            stages(origin, count, values, Elements.of(f, twiddles), spare);
            storing.store(Elements.of(f, out), origin, count, values, spare);
        }
    }

    /** In the last pass, each column has twiddles of its own. In the others, the whole tile is one run of blocks. */
    private void stages(long origin, int count, Rows values, Elements table, Rows spare) {
        if (untwists && pass.rowBits() < pass.logSize()) {
            untwist(origin, values, table, spare);
        }
        int stagesAtOnce = Butterflies.stagesAtOnce(f);
        long loaded = -1;
        for (int start = 0; start < count; start += 1 << (pass.rowBits() + lowBits)) {
            long index = untwists ? 0 : (origin + offsetOf(start)) & indexMask;
            for (int stage = 0; stage < pass.rowBits() && index != loaded; stage++) {
                table.load(index >> (pass.rowShift() + pass.rowBits() - stage), 1 << stage, spare.from(1 << stage));
            }
            for (int done = 0; done < pass.rowBits(); ) {
                int left = pass.rowBits() - done;
                int stages = Math.ceilDiv(left, Math.ceilDiv(left, stagesAtOnce));
                Butterflies.stages(f, values.from(start), stages, 1 << done, 1 << (left - 1 + lowBits), spare);
                done += stages;
            }
            loaded = index;
        }
    }

    /**
     * Gives every column the twiddles of the first. A column is a polynomial modulo X^rows − g^rows, where g is the first twiddle of its last
     * stage. With row j times gʲ, it is one modulo X^rows − 1.
     */
    private void untwist(long origin, Rows values, Elements table, Rows factors) {
        int columns = 1 << lowBits;
        Rows twists = f.rows(columns);
        Rows powers = f.rows(columns);
        for (int column = 0; column < columns; column++) {
            table.load(((origin + offsetOf(column)) & indexMask) >> 1, 1, twists.from(column));
        }
        powers.setAll(columns, Rows.of(f.one()), f.words());
        for (int start = 0; start < size; start += columns) {
            factors.from(start).setAll(columns, powers, f.words());
            f.multiply(columns, powers, powers, twists);
        }
        f.multiply(size, values, values, factors);
    }

    /** How far the index of a position in a tile is from that of the first. */
    private long offsetOf(int position) {
        int rowMask = (1 << pass.rowBits()) - 1;
        return lowBits == 0
                ? pass.index(0, position & rowMask, position >> pass.rowBits())
                : pass.index(0, position >> lowBits, position & ((1 << lowBits) - 1));
    }

    private long reversed(long index) {
        return (index & ~indexMask) | Bits.reverse(index, pass.logSize());
    }

    /**
     * The way into tiles, or out of them. An address and an exponent only move an index's bits about, so each is that of the tile's
     * first element plus a term for the position, and those terms are worked out once.
     */
    private final class Side {
        private final LongUnaryOperator addressOf;
        private final LongUnaryOperator exponentOf;
        private final PolynomialOps.Scaling scaling;
        private final int runLength;
        private final long[] runOffsets;

        /** From the order of the addresses to that of the tile; null if they are the same. */
        private final @Nullable BitShuffle toPositions;

        /** What each position is multiplied by, but for a factor of the tile's. */
        private final Rows factors;

        Side(LongUnaryOperator addressOf, PolynomialOps.Scaling scaling, LongUnaryOperator exponentOf) {
            this.addressOf = addressOf;
            this.exponentOf = exponentOf;
            this.scaling = scaling;
            IntToLongFunction weight = bit -> addressOf.applyAsLong(offsetOf(1 << bit));
            int[] bits = IntStream.range(0, pass.tileBits())
                    .boxed()
                    .sorted(Comparator.comparingLong(weight::applyAsLong))
                    .mapToInt(bit -> bit)
                    .toArray();
            int runBits = (int) IntStream.range(0, bits.length)
                    .takeWhile(k -> weight.applyAsLong(bits[k]) == 1L << k)
                    .count();
            runLength = 1 << runBits;
            runOffsets = new long[size >> runBits];
            for (int run = 1; run < runOffsets.length; run++) {
                runOffsets[run] = runOffsets[run & (run - 1)]
                        + weight.applyAsLong(bits[runBits + Integer.numberOfTrailingZeros(run)]);
            }
            toPositions = IntStream.range(0, bits.length).allMatch(k -> bits[k] == k) ? null : new BitShuffle(bits);
            factors = scaling.ratio().isOne() ? host.row(scaling.constant()) : tabulateFactors();
        }

        void load(Elements in, long origin, int count, Rows values, Rows spare) {
            Rows byAddress = toPositions == null ? values : spare;
            long base = addressOf.applyAsLong(origin);
            for (int k = 0; k < count; k += runLength) {
                in.load(base + runOffsets[k / runLength], Math.min(runLength, count - k), byAddress.from(k));
            }
            if (toPositions != null) {
                toPositions.shuffle(values, spare, f.words());
            }
            scale(origin, untwists ? size : count, values);
        }

        void store(Elements out, long origin, int count, Rows values, Rows spare) {
            scale(origin, untwists ? size : count, values);
            if (toPositions != null) {
                toPositions.unshuffle(spare, values, f.words());
            }
            Rows byAddress = toPositions == null ? values : spare;
            long base = addressOf.applyAsLong(origin);
            for (int k = 0; k < count; k += runLength) {
                out.store(base + runOffsets[k / runLength], Math.min(runLength, count - k), byAddress.from(k));
            }
        }

        private Rows tabulateFactors() {
            Rows table = f.rows(size);
            table.set(0, host.words(scaling.constant()));
            for (int known = 1; known < size; known *= 2) {
                f.multiply(
                        known,
                        table.from(known),
                        table,
                        host.row(scaling.ratio().pow(exponentOf.applyAsLong(offsetOf(known)))));
            }
            return table;
        }

        private void scale(long origin, int count, Rows values) {
            if (!scaling.isNone()) {
                f.multiply(count, values, values, factors);
            }
            long exponent = exponentOf.applyAsLong(origin);
            if (exponent != 0 && !scaling.ratio().isOne()) {
                f.multiply(count, values, values, host.row(scaling.ratio().pow(exponent)));
            }
        }
    }
}
