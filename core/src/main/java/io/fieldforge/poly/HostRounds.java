package io.fieldforge.poly;

import io.fieldforge.algebra.FieldElement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The last rounds of sumcheck, on host values. Their few rows take less time there than a call of the device does. */
final class HostRounds {
    /** About as many products as the host does during one round trip to a GPU. */
    private static final int MAX_PRODUCTS = 1 << 8;

    private final SumOfProducts sum;
    private final VariableOrder order;

    /** For each table, its values with the last round's variable at 0, and at 1. */
    private final FieldElement[][] lows;

    private final FieldElement[][] highs;

    /** For each table in turn, the values hold its low half and then its high one. */
    HostRounds(SumOfProducts sum, VariableOrder order, List<FieldElement> values) {
        this.sum = sum;
        this.order = order;
        int rows = values.size() / sum.tables() / 2;
        FieldElement[] all = values.stream().map(sum.field()::lift).toArray(FieldElement[]::new);
        lows = new FieldElement[sum.tables()][];
        highs = new FieldElement[sum.tables()][];
        Arrays.setAll(lows, table -> Arrays.copyOfRange(all, 2 * table * rows, (2 * table + 1) * rows));
        Arrays.setAll(highs, table -> Arrays.copyOfRange(all, (2 * table + 1) * rows, (2 * table + 2) * rows));
    }

    static boolean serve(SumOfProducts sum, long rows) {
        return rows <= MAX_PRODUCTS / (sum.tables() + sum.terms().size() * sum.degree() * sum.degree() / 2);
    }

    /** Sets the variable, and returns the round's polynomial in the next one at 0, and at 2 up to its degree. */
    List<FieldElement> foldAndSum(FieldElement challenge) {
        int rows = lows[0].length / 2;
        boolean isFirst = order == VariableOrder.FIRST_TO_LAST;
        FieldElement[][] values = new FieldElement[lows.length][rows];
        for (int table = 0; table < lows.length; table++) {
            FieldElement[] low = new FieldElement[rows];
            for (int row = 0; row < rows; row++) {
                low[row] = folded(table, isFirst ? row : 2 * row, challenge);
                values[table][row] = folded(table, isFirst ? rows + row : 2 * row + 1, challenge);
            }
            lows[table] = low;
            highs[table] = values[table].clone();
        }
        List<FieldElement> sums = new ArrayList<>(List.of(sumOver(lows)));
        for (int point = 2; point <= sum.degree(); point++) {
            for (int table = 0; table < lows.length; table++) {
                for (int row = 0; row < rows; row++) {
                    values[table][row] =
                            values[table][row].add(highs[table][row]).sub(lows[table][row]);
                }
            }
            sums.add(sumOver(values));
        }
        return sums;
    }

    /** The value of each table, with the last variable set. */
    List<FieldElement> finalValues(FieldElement challenge) {
        return IntStream.range(0, lows.length)
                .mapToObj(table -> folded(table, 0, challenge))
                .toList();
    }

    private FieldElement folded(int table, int row, FieldElement challenge) {
        return highs[table][row].sub(lows[table][row]).mul(challenge).add(lows[table][row]);
    }

    private FieldElement sumOver(FieldElement[][] tables) {
        FieldElement total = sum.field().zero();
        for (Product term : sum.terms()) {
            FieldElement products = sum.field().zero();
            for (int row = 0; row < tables[0].length; row++) {
                FieldElement product = null;
                for (int factor : term.factors()) {
                    product = product == null ? tables[factor][row] : product.mul(tables[factor][row]);
                }
                products = products.add(product == null ? sum.field().one() : product);
            }
            total = total.add(products.mul(term.weight()));
        }
        return total;
    }
}
