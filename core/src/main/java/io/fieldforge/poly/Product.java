package io.fieldforge.poly;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** One term of a {@link SumOfProducts}: a weight times the tables with these indices. */
record Product(FieldElement weight, List<Integer> factors) {
    /** The sum of some products, with common factors taken out: eq·a·b − eq·c costs two products as eq·(a·b − c). */
    static Expression sum(List<Product> products, List<Expression> tables) {
        Expression sum = Expression.constant(0);
        List<Product> left = products;
        while (!left.isEmpty()) {
            Map<Integer, Integer> counts = new TreeMap<>();
            left.forEach(product -> Set.copyOf(product.factors).forEach(table -> counts.merge(table, 1, Integer::sum)));
            Optional<Map.Entry<Integer, Integer>> commonest =
                    counts.entrySet().stream().max(Map.Entry.comparingByValue()).filter(entry -> entry.getValue() > 1);
            if (commonest.isEmpty()) {
                return left.stream().map(product -> product.of(tables)).reduce(sum, Expression::add);
            }
            Integer table = commonest.get().getKey();
            List<Product> quotients = left.stream()
                    .filter(product -> product.factors.contains(table))
                    .map(product -> product.without(table))
                    .toList();
            sum = sum.add(sum(quotients, tables).mul(tables.get(table)));
            left = left.stream()
                    .filter(product -> !product.factors.contains(table))
                    .toList();
        }
        return sum;
    }

    private Expression of(List<Expression> tables) {
        return factors.stream()
                .map(tables::get)
                .reduce(Expression::mul)
                .orElse(Expression.constant(1))
                .mul(Expression.constant(weight));
    }

    private Product without(Integer table) {
        List<Integer> others = new ArrayList<>(factors);
        others.remove(/* index */ factors.indexOf(table));
        return new Product(weight, others);
    }
}
