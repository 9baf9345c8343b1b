package io.fieldforge.internal.backend.cpu.ntt;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.arithmetic.field.Packing;
import io.fieldforge.internal.arithmetic.field.Packing.Line;
import io.fieldforge.internal.arithmetic.field.Recipe;
import io.fieldforge.internal.backend.PolynomialOps;
import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.values.HostField;
import java.util.List;
import java.util.function.LongUnaryOperator;

/** Multiplies the tiles of an NTT's pass by a {@link PolynomialOps.Scaling}. Thread-safe. */
final class TileScaling {
    private static final Recipe TRIPLE_PRODUCT = Recipe.of(
            Layout.of(1, 1, 1, 1), in -> List.of(in.get(0).mul(in.get(1)).mul(in.get(2))));

    private final HostField host;
    private final Packing packing;
    private final PolynomialOps.Scaling scaling;
    private final LongUnaryOperator exponentOf;

    /** What each position is multiplied by, but for a factor of the tile's. */
    private final Rows factors;

    /**
     * Tabulates the factors.
     *
     * @param exponentOf gives the exponent of a tile's first element from its index
     * @param terms what each bit of a position in the tile adds to that exponent
     */
    TileScaling(
            HostField host,
            Packing packing,
            PolynomialOps.Scaling scaling,
            LongUnaryOperator exponentOf,
            long[] terms) {
        this.host = host;
        this.packing = packing;
        this.scaling = scaling;
        this.exponentOf = exponentOf;
        factors = scaling.ratio().isOne() ? uniform(scaling.constant()) : tabulate(terms);
    }

    void apply(long origin, int count, Rows values) {
        long exponent = scaling.ratio().isOne() ? 0 : exponentOf.applyAsLong(origin);
        if (exponent != 0) {
            Rows ofTile = uniform(scaling.ratio().pow(exponent));
            packing.arithmetic().routine(TRIPLE_PRODUCT).run(packing.rowsFor(count), values, values, factors, ofTile);
        } else if (!scaling.isNone()) {
            packing.arithmetic().multiply(packing.rowsFor(count), values, values, factors);
        }
    }

    /** Each bit doubles the table. The first may do so within a row. */
    private Rows tabulate(long[] terms) {
        Rows table = packing.block(1 << terms.length);
        table.set(0, uniform(scaling.constant()).words());
        for (int bit = 0; bit < terms.length; bit++) {
            FieldElement ratio = scaling.ratio().pow(terms[bit]);
            if (1 << bit < packing.perRow()) {
                packing.copy(
                        1,
                        new Line(table, 1, 1),
                        packing.unpacked(host.row(scaling.constant().mul(ratio))));
            } else {
                int known = packing.rowsFor(1 << bit);
                packing.arithmetic().multiply(known, table.from(known), table, uniform(ratio));
            }
        }
        return table;
    }

    private Rows uniform(FieldElement element) {
        return packing.uniform(host.words(element));
    }
}
