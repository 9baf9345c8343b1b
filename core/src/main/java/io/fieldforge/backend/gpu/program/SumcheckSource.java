package io.fieldforge.backend.gpu.program;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.backend.PolynomialOps;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The macros that give sumcheck.cl the shape of a sum. Weights of 1 and −1 cost no product, so they are part of it. */
public final class SumcheckSource {
    /** Every round asks again. */
    private static final Map<List<PolynomialOps.Term>, String> RECENT =
            Collections.synchronizedMap(new WeakHashMap<>());

    private SumcheckSource() {}

    /** A term, less the factors that were taken out of it. */
    private record Rest(int index, FieldElement weight, List<Integer> factors) {
        Rest without(Integer table) {
            List<Integer> others = new ArrayList<>(factors);
            others.remove(/* element */ table);
            return new Rest(index, weight, others);
        }
    }

    static String macros(List<PolynomialOps.Term> terms, int tables) {
        StringBuilder macros = new StringBuilder(RECENT.computeIfAbsent(terms, SumcheckSource::ofTerms))
                .append("#define TABLES ")
                .append(tables)
                .append("\n#define EACH_TABLE(M)");
        for (int table = 0; table < tables; table++) {
            macros.append(" M(").append(table).append(')');
        }
        return macros.toString();
    }

    private static String ofTerms(List<PolynomialOps.Term> terms) {
        int degree =
                terms.stream().mapToInt(term -> term.factors().size()).max().orElseThrow();
        return "#define DEGREE " + degree + "\n#define TERMS "
                + sum(IntStream.range(0, terms.size())
                        .mapToObj(i ->
                                new Rest(i, terms.get(i).weight(), terms.get(i).factors()))
                        .toList())
                + "\n";
    }

    public static boolean isUnit(FieldElement weight) {
        return weight.isOne() || weight.neg().isOne();
    }

    /** Horner's rule: the table that the most terms have is taken out of them. */
    private static String sum(List<Rest> terms) {
        Function<Integer, List<Rest>> having = table ->
                terms.stream().filter(term -> term.factors.contains(table)).toList();
        Optional<Integer> common = terms.stream()
                .flatMap(term -> term.factors.stream())
                .max(Comparator.comparingInt(table -> having.apply(table).size()))
                .filter(table -> having.apply(table).size() > 1);
        if (common.isPresent()) {
            Integer table = common.get();
            String product = "FIELD_mul(value[" + table + "], "
                    + sum(having.apply(table).stream()
                            .map(term -> term.without(table))
                            .toList()) + ")";
            List<Rest> others =
                    terms.stream().filter(term -> !term.factors.contains(table)).toList();
            return others.isEmpty() ? product : "FIELD_add(" + product + ", " + sum(others) + ")";
        }
        String sum = "FIELD_ZERO";
        for (Rest term : terms) {
            String product = Stream.concat(
                            term.factors.stream().map(table -> "value[" + table + "]"),
                            isUnit(term.weight) ? Stream.of() : Stream.of("AT(weights, " + term.index + ")"))
                    .reduce((a, b) -> "FIELD_mul(" + a + ", " + b + ")")
                    .orElse("FIELD_ONE");
            boolean negated = term.weight.neg().isOne();
            sum = sum.equals("FIELD_ZERO") && !negated
                    ? product
                    : (negated ? "FIELD_sub(" : "FIELD_add(") + sum + ", " + product + ")";
        }
        return sum;
    }
}
