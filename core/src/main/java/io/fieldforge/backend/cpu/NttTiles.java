package io.fieldforge.backend.cpu;

import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.internal.HostField;
import io.fieldforge.arithmetic.Bits;
import io.fieldforge.arithmetic.FieldArithmetic;
import io.fieldforge.arithmetic.Recipe;
import io.fieldforge.backend.NttPass;
import io.fieldforge.backend.PolynomialOps;
import io.fieldforge.driver.Span;
import io.fieldforge.formula.Layout;
import io.fieldforge.formula.Term;
import io.fieldforge.routine.Routine;
import io.fieldforge.routine.Rows;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The tiles of one {@link NttPass}. A tile is copied to an array in the order of its indices, and its butterflies run there. Thread-safe. */
final class NttTiles {
    private static final List<Layout.Place> PAIR = List.of(new Layout.Place(0, 0), new Layout.Place(1, 0));

    /** (u, v) becomes (u + t·v, u − t·v). */
    private static final Recipe BUTTERFLY = Recipe.of(
            new Layout(List.of(PAIR.get(0), PAIR.get(1), new Layout.Place(2, 0)), PAIR),
            in -> butterfly(in.get(0), in.get(1).mul(in.get(2))));

    private static final Recipe PLAIN_BUTTERFLY =
            Recipe.of(new Layout(PAIR, PAIR), in -> butterfly(in.get(0), in.get(1)));

    /** With fewer butterflies to a twiddle, one loop takes a butterfly of each twiddle instead. */
    private static final int MIN_RUN = 8;

    private final HostField host;
    private final FieldArithmetic f;
    private final NttPass pass;
    private final int size;
    private final long indexMask;

    /** How many bits of a position in the tile lie below those that the pass transforms. */
    private final int lowBits;

    private final Side loading;
    private final Side storing;

    NttTiles(Field field, NttPass pass, PolynomialOps.Scaling before, PolynomialOps.Scaling after) {
        this.host = HostField.of(field);
        this.f = host.arithmetic();
        this.pass = pass;
        size = 1 << pass.tileBits();
        indexMask = (1L << pass.logSize()) - 1;
        lowBits = pass.rowShift() == 0 ? 0 : pass.columnBits();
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
            for (int bit = pass.rowBits() - 1; bit >= 0; bit--) {
                stage(origin, count, bit, values, Elements.of(f, twiddles), spare);
            }
            storing.store(Elements.of(f, out), origin, count, values, spare);
        }
    }

    private static List<Term> butterfly(Term u, Term v) {
        return List.of(u.add(v), u.sub(v));
    }

    /** In the last pass, each column has twiddles of its own. In the others, the whole tile is one run of blocks. */
    private void stage(long origin, int count, int bit, Rows values, Elements table, Rows twiddles) {
        int half = 1 << (bit + lowBits);
        int blocks = 1 << (pass.rowBits() - 1 - bit);
        Routine butterfly = f.routine(BUTTERFLY);
        long loaded = -1;
        for (int start = 0; start < count; start += 2 * half * blocks) {
            long firstBlock = ((origin + offsetOf(start)) & indexMask) >> (pass.rowShift() + bit + 1);
            if (firstBlock != loaded) {
                table.load(firstBlock, blocks, twiddles);
                loaded = firstBlock;
            }
            Rows low = values.from(start);
            Rows high = low.from(half);
            if (half < MIN_RUN && blocks > half) {
                for (int j = 0; j < half; j++) {
                    butterfly.run(
                            blocks, low.from(j).every(2 * half), high.from(j).every(2 * half), twiddles);
                }
                continue;
            }
            for (int block = 0; block < blocks; block++) {
                Routine routine = firstBlock + block == 0 ? f.routine(PLAIN_BUTTERFLY) : butterfly;
                routine.run(half, low.from(2 * half * block), high.from(2 * half * block), twiddles.repeat(block));
            }
        }
    }

    /** How far the index of a position in a tile is from that of the first. */
    private long offsetOf(int position) {
        int rowMask = (1 << pass.rowBits()) - 1;
        return pass.rowShift() == 0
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

        /** The position of the element with the k-th address; null if that is k. */
        private final int @Nullable [] positions;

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
            int[] order = IntStream.range(0, bits.length).allMatch(k -> bits[k] == k) ? null : new int[size];
            for (int k = 1; order != null && k < size; k++) {
                order[k] = order[k & (k - 1)] | 1 << bits[Integer.numberOfTrailingZeros(k)];
            }
            positions = order;
            factors = scaling.ratio().isOne() ? host.row(scaling.constant()) : tabulateFactors();
        }

        void load(Elements in, long origin, int count, Rows values, Rows spare) {
            Rows byAddress = positions == null ? values : spare;
            long base = addressOf.applyAsLong(origin);
            for (int k = 0; k < count; k += runLength) {
                in.load(base + runOffsets[k / runLength], Math.min(runLength, count - k), byAddress.from(k));
            }
            for (int k = 0; positions != null && k < count; k++) {
                values.set(positions[k], spare, k, f.words());
            }
            scale(origin, count, values);
        }

        void store(Elements out, long origin, int count, Rows values, Rows spare) {
            scale(origin, count, values);
            for (int k = 0; positions != null && k < count; k++) {
                spare.set(k, values, positions[k], f.words());
            }
            Rows byAddress = positions == null ? values : spare;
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
