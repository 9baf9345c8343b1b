package io.fieldforge.backend.cpu;

import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.internal.Representation;
import io.fieldforge.arithmetic.Bits;
import io.fieldforge.arithmetic.FieldArithmetic;
import io.fieldforge.backend.NttPass;
import io.fieldforge.backend.PolynomialOps;
import io.fieldforge.driver.Span;
import org.jspecify.annotations.Nullable;

/** One tile of an {@link NttPass}, unpacked, column after column. */
final class NttTile {
    private final Field field;
    private final FieldArithmetic f;
    private final NttPass pass;
    private final long length;
    private final long indexMask;
    private final int rows;
    private final long[][] values;
    private final long[] factor;
    private final long[] product;

    NttTile(Field field, NttPass pass, long length) {
        this.field = field;
        this.f = Representation.host().arithmetic(field);
        this.pass = pass;
        this.length = length;
        indexMask = (1L << pass.logSize()) - 1;
        rows = 1 << pass.rowBits();
        values = f.elements((int) Math.min(length, 1L << pass.tileBits()));
        factor = f.element();
        product = f.element();
    }

    void load(long tile, Span in, PolynomialOps.Scaling scaling) {
        Elements source = new Elements(f, in);
        Scaler scaler = scaler(scaling);
        for (int slot = 0; slot < values.length; slot++) {
            long index = indexOf(tile, slot);
            if (index < length) {
                scaler.scale(
                        source.get(pass.reversedLoad() ? reversed(index) : index, values[slot]), index & indexMask);
            }
        }
    }

    void transform(long tile, Span twiddles) {
        Elements table = new Elements(f, twiddles);
        for (int column = 0; column < values.length && indexOf(tile, column) < length; column += rows) {
            long origin = indexOf(tile, column) & indexMask;
            for (int bit = pass.rowBits() - 1; bit >= 0; bit--) {
                long block = origin >> (pass.rowShift() + bit + 1);
                for (int first = column; first < column + rows; first += 2 << bit, block++) {
                    butterflies(first, 1 << bit, block == 0 ? null : table.get(block, factor));
                }
            }
        }
    }

    void store(long tile, Span out, PolynomialOps.Scaling scaling) {
        Elements target = new Elements(f, out);
        Scaler scaler = scaler(scaling);
        for (int slot = 0; slot < values.length; slot++) {
            long index = indexOf(tile, slot);
            if (index < length) {
                scaler.scale(values[slot], reversed(index) & indexMask);
                target.set(pass.reversedStore() ? reversed(index) : index, values[slot]);
            }
        }
    }

    private void butterflies(int first, int half, long @Nullable [] twiddle) {
        for (int low = first; low < first + half; low++) {
            long[] u = values[low];
            long[] v = values[low + half];
            if (twiddle == null) {
                f.copy(product, v);
            } else {
                f.mul(product, v, twiddle);
            }
            f.sub(v, u, product);
            f.add(u, u, product);
        }
    }

    private interface Scaler {
        void scale(long[] value, long naturalIndex);
    }

    private Scaler scaler(PolynomialOps.Scaling scaling) {
        if (scaling.powers() == null) {
            long[] constant = Representation.host().limbs(field, scaling.constant());
            return scaling.constant().isOne() ? (_, _) -> {} : (value, _) -> f.mul(value, value, constant);
        }
        Elements powers = new Elements(f, scaling.powers());
        long low = 1L << scaling.lowBits();
        return (value, index) -> {
            f.mul(value, value, powers.get(index & (low - 1), factor));
            f.mul(value, value, powers.get(low + (index >> scaling.lowBits()), factor));
        };
    }

    private long indexOf(long tile, int slot) {
        return pass.index(tile, slot & (rows - 1), slot >> pass.rowBits());
    }

    private long reversed(long index) {
        return (index & ~indexMask) | Bits.reverse(index, pass.logSize());
    }
}
