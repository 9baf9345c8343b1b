package io.fieldforge.poly;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Expression;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Multiplies an expression out, into the sum of products that a transcript absorbs. Equal sums get the same products in the same order. */
record Expansion(Field field, List<String> tables, Function<String, FieldElement> parameters)
        implements Expression.Interpreter<SortedMap<int[], FieldElement>> {
    List<Product> of(Expression summand) {
        return Expression.interpret(List.of(summand), field, this).getFirst().entrySet().stream()
                .map(term -> new Product(
                        term.getValue(), IntStream.of(term.getKey()).boxed().toList()))
                .toList();
    }

    @Override
    public SortedMap<int[], FieldElement> name(String name, long rotation) {
        if (rotation != 0) {
            throw new InvalidInputException("sumcheck reads no other row, as " + name + "[" + rotation + "] would");
        }
        int table = tables.indexOf(name);
        return table < 0 ? constant(parameters.apply(name)) : single(field.one(), table);
    }

    @Override
    public SortedMap<int[], FieldElement> constant(FieldElement value) {
        return single(field.lift(value));
    }

    @Override
    public SortedMap<int[], FieldElement> add(SortedMap<int[], FieldElement> a, SortedMap<int[], FieldElement> b) {
        SortedMap<int[], FieldElement> sum = new TreeMap<>(a);
        b.forEach((factors, weight) -> put(sum, factors, weight));
        return sum;
    }

    @Override
    public SortedMap<int[], FieldElement> sub(SortedMap<int[], FieldElement> a, SortedMap<int[], FieldElement> b) {
        return add(a, mul(b, constant(field.one().neg())));
    }

    @Override
    public SortedMap<int[], FieldElement> mul(SortedMap<int[], FieldElement> a, SortedMap<int[], FieldElement> b) {
        SortedMap<int[], FieldElement> product = new TreeMap<>(Arrays::compare);
        a.forEach((left, first) -> b.forEach((right, second) -> {
            int[] factors = Arrays.copyOf(left, left.length + right.length);
            System.arraycopy(right, 0, factors, left.length, right.length);
            Arrays.sort(factors);
            put(product, factors, first.mul(second));
        }));
        return product;
    }

    private static SortedMap<int[], FieldElement> single(FieldElement weight, int... factors) {
        SortedMap<int[], FieldElement> sum = new TreeMap<>(Arrays::compare);
        sum.put(factors, weight);
        return sum;
    }

    private static void put(SortedMap<int[], FieldElement> sum, int[] factors, FieldElement weight) {
        sum.merge(factors, weight, FieldElement::add);
        SumOfProducts.requireWithinLimits(sum.size(), factors.length);
    }
}
