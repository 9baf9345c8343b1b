package io.fieldforge.internal.arithmetic.field;

import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.formula.Term;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import java.util.BitSet;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A formula that divides once in each row, run with one inversion for all rows (Montgomery's trick). A pass up the rows multiplies
 * the denominators together; a pass down takes them out of the product's inverse again, and finishes each row. That is three
 * products for each inverse.
 */
public final class Division {
    /** Rows take turns among this many running products, or one for each lane, so that none waits for its neighbour. */
    private static final int CHAINS = 8;

    /** With fewer rows, inverting several products costs more than it saves. */
    private static final int MIN_ROWS_FOR_CHAINS = 32;

    private final int outputs;
    private final Recipe up;
    private final Recipe down;

    /**
     * For rows of that many elements in, and that many out.
     *
     * @param finish gives a row's results from its elements and the inverse of its denominator
     */
    public Division(
            int inputs,
            int outputs,
            Function<List<Term>, Term> denominator,
            BiFunction<List<Term>, Term, List<Term>> finish) {
        this.outputs = outputs;
        up = Recipe.of(Layout.of(1, inputs, 1), in -> List.of(in.getLast().mul(denominator.apply(in))));
        Layout rows = Layout.of(outputs, inputs, 1, 1);
        // The product before a row gives way to its inverse.
        down = Recipe.of(new Layout(rows.inputs(), append(rows.outputs(), new Layout.Place(2, 0))), in -> {
            Term inverse = in.get(inputs).mul(in.getLast());
            Term inverseBefore = in.getLast().mul(denominator.apply(in));
            return append(finish.apply(in, inverse), inverseBefore);
        });
    }

    /** Room for the running products of that many rows. */
    public static Rows scratch(FieldArithmetic field, int count) {
        return field.rows(count + chains(field));
    }

    /** No denominator is zero. The output may lie on the input. */
    public void run(FieldArithmetic field, int count, Rows out, Rows in, Rows products) {
        int chains = count < MIN_ROWS_FOR_CHAINS ? 1 : chains(field);
        products.setAll(chains, Rows.of(field.one()), field.words());
        field.routine(up).run(count, products.from(chains), in, products);
        if (chains == 1) {
            field.invert(products.from(count), products.from(count));
        } else {
            field.invertAll(chains, products.from(count));
        }
        field.routine(down)
                .run(
                        count,
                        out.reversed(count),
                        in.reversed(count),
                        products.reversed(count),
                        products.from(chains).reversed(count));
    }

    /** Where the denominator is an element of the row itself, and a zero there gives zeros. */
    public void runOrZero(FieldArithmetic field, int count, Rows out, Rows in, int denominatorIndex) {
        int words = field.words();
        Rows denominators = in.skip(denominatorIndex * words);
        BitSet zeros = new BitSet();
        for (int row = 0; row < count; row++) {
            if (denominators.isZero(row, words)) {
                zeros.set(row);
                denominators.set(row, field.one());
            }
        }
        run(field, count, out, in, scratch(field, count));
        for (int row = zeros.nextSetBit(0); row >= 0; row = zeros.nextSetBit(row + 1)) {
            denominators.clear(row, words);
            out.clear(row, outputs * words);
        }
    }

    private static int chains(FieldArithmetic field) {
        return Math.max(CHAINS, field.lanes());
    }

    private static <T> List<T> append(List<T> items, T last) {
        return Stream.concat(items.stream(), Stream.of(last)).toList();
    }
}
