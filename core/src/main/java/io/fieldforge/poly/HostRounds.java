package io.fieldforge.poly;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.arithmetic.field.FieldArithmetic;
import io.fieldforge.internal.arithmetic.field.Recipe;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.values.HostField;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * The last rounds of sumcheck, on the host. Their few rows take less time there than a call of the device does. Each table is a line for
 * each row: its values with the round's variable at 0, and at 1.
 */
final class HostRounds {
    /** About as many products as the host does during one round trip to a GPU. */
    private static final int MAX_PRODUCTS = 1 << 10;

    private final SumOfProducts sum;
    private final VariableOrder order;
    private final HostField host;
    private final FieldArithmetic f;
    private final Rows[] lows;
    private final Rows[] highs;
    private int rows;

    /** For each table in turn, the values hold the low ends of its lines, and then the high ones. */
    HostRounds(SumOfProducts sum, VariableOrder order, List<FieldElement> values) {
        this.sum = sum;
        this.order = order;
        host = HostField.of(sum.field());
        f = host.arithmetic();
        rows = values.size() / sum.tables() / 2;
        Rows all = f.rows(values.size());
        for (int i = 0; i < values.size(); i++) {
            all.set(i, host.words(sum.field().lift(values.get(i))));
        }
        lows = new Rows[sum.tables()];
        highs = new Rows[sum.tables()];
        Arrays.setAll(lows, table -> all.from(2 * table * rows));
        Arrays.setAll(highs, table -> lows[table].from(rows));
    }

    static boolean serve(SumOfProducts sum, long rows) {
        return rows <= MAX_PRODUCTS / (sum.tables() + sum.terms().size() * sum.degree() * sum.degree() / 2);
    }

    /** Sets the variable, and returns the round's polynomial in the next one at 0, and at 2 up to its degree. */
    List<FieldElement> foldAndSum(FieldElement challenge) {
        fold(challenge);
        rows /= 2;
        boolean isFirst = order == VariableOrder.FIRST_TO_LAST;
        Rows[] values = new Rows[lows.length];
        Rows[] slopes = new Rows[lows.length];
        for (int table = 0; table < lows.length; table++) {
            highs[table] =
                    isFirst ? lows[table].from(rows) : lows[table].from(1).every(2);
            lows[table] = isFirst ? lows[table] : lows[table].every(2);
            values[table] = f.rows(rows);
            slopes[table] = f.rows(rows);
            f.subtract(rows, slopes[table], highs[table], lows[table]);
        }
        List<FieldElement> sums = new ArrayList<>(List.of(sumOver(lows)));
        for (int point = 2; point <= sum.degree(); point++) {
            for (int table = 0; table < lows.length; table++) {
                f.add(rows, values[table], point == 2 ? highs[table] : values[table], slopes[table]);
            }
            sums.add(sumOver(values));
        }
        return sums;
    }

    /** Sets the last variable, and returns the value of each table. */
    List<FieldElement> finish(FieldElement challenge) {
        fold(challenge);
        return Stream.of(lows).map(low -> host.element(low.get(0, f.words()))).toList();
    }

    private void fold(FieldElement challenge) {
        for (int table = 0; table < lows.length; table++) {
            f.subtract(rows, highs[table], highs[table], lows[table]);
            f.multiplyAdd(rows, lows[table], highs[table], host.row(challenge), lows[table]);
        }
    }

    private FieldElement sumOver(Rows[] tables) {
        Rows total = f.rows(1).repeat(0);
        Rows products = f.rows(rows);
        for (Product term : sum.terms()) {
            List<Integer> factors = term.factors();
            products.setAll(rows, factors.isEmpty() ? Rows.of(f.one()) : tables[factors.getFirst()], f.words());
            for (int i = 1; i < factors.size(); i++) {
                f.multiply(rows, products, products, tables[factors.get(i)]);
            }
            f.fold(Recipe.ADD, rows, products);
            f.multiplyAdd(1, total, products, host.row(term.weight()), total);
        }
        return host.element(total.words());
    }
}
