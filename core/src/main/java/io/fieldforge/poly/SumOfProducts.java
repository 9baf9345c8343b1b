package io.fieldforge.poly;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Evaluation;
import io.fieldforge.compute.Expression;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What sumcheck sums: a polynomial in some multilinear tables. Write it as an expression, with {@link #of}. A transcript absorbs it as a list of
 * weighted products, which {@link #over} and {@link #plus} can also give one by one. Immutable.
 *
 * {@snippet :
 * SumOfProducts sum = SumOfProducts.of(Bn254.FR, Expression.parse("eq * (a * b - k * c)"), "eq", "a", "b", "c")
 *         .with("k", Bn254.FR.element(3));
 * }
 */
public final class SumOfProducts {
    /** The most factors of one product. */
    public static final int MAX_DEGREE = 8;
    /** The most tables of one sum. */
    public static final int MAX_TABLES = 4096;
    /** The most products of one sum. */
    public static final int MAX_TERMS = 4096;
    /** A false claim passes with a chance of degree·variables over the field's size. */
    private static final int MIN_FIELD_BITS = 120;

    private final Field field;
    private final int tables;
    private final List<Product> terms;
    private final int degree;
    private final @Nullable Summand summand;
    private final Map<String, FieldElement> parameters;
    private volatile @Nullable RoundExpressions rounds;

    private SumOfProducts(
            Field field,
            int tables,
            List<Product> terms,
            @Nullable Summand summand,
            Map<String, FieldElement> parameters) {
        this.field = field;
        this.tables = tables;
        this.terms = terms;
        this.degree =
                terms.stream().mapToInt(term -> term.factors().size()).max().orElse(0);
        this.summand = summand;
        this.parameters = parameters;
    }

    /**
     * Returns the sum of an expression. Its names that are no table's are parameters, and get their values from {@link #with}.
     *
     * @param tables the names of the tables, in the order in which prover and verifier list them
     * @throws InvalidInputException as {@link #over} does; if the expression reads another row; or if, multiplied out, it is past
     *     {@link #MAX_DEGREE} or {@link #MAX_TERMS}
     */
    public static SumOfProducts of(Field field, Expression expression, String... tables) {
        int count = over(field, tables.length).tables;
        Summand summand = new Summand(field, expression, List.of(tables));
        return new SumOfProducts(field, count, summand.products(Map.of()), summand, Map.of());
    }

    /**
     * Returns this sum with a value for a parameter. A new value compiles nothing.
     *
     * @throws InvalidInputException if there is no such parameter
     */
    public SumOfProducts with(String name, FieldElement value) {
        if (summand == null || !summand.parameters().contains(name)) {
            throw new InvalidInputException("the sum has no parameter '" + name + "'");
        }
        Map<String, FieldElement> values = new HashMap<>(parameters);
        values.put(name, field.lift(value));
        return new SumOfProducts(field, tables, summand.products(values), summand, values);
    }

    /**
     * Returns the empty sum over {@code tables} tables.
     *
     * @throws InvalidInputException if the field has under 120 bits, which is too few for sumcheck to be sound
     */
    public static SumOfProducts over(Field field, int tables) {
        int bits = field.primeField().modulus().pow(field.degree()).bitLength();
        if (bits < MIN_FIELD_BITS) {
            throw new InvalidInputException(
                    "sumcheck is not sound in %s: it has %s bits, and needs %s; use an extension or a larger field"
                            .formatted(field, bits, MIN_FIELD_BITS));
        }
        requireFrom1To(MAX_TABLES, tables, "tables");
        return new SumOfProducts(field, tables, List.of(), null, Map.of());
    }

    /** Returns a·b, over the tables a, b. */
    public static SumOfProducts innerProduct(Field field) {
        return over(field, 2).plus(0, 1);
    }

    /** Returns eq·a·b, over the tables eq, a, b. Its sum is the Hadamard product's value at eq's point. */
    public static SumOfProducts hadamardProduct(Field field) {
        return over(field, 3).plus(0, 1, 2);
    }

    /** Returns eq·(a² − a), over the tables eq, a. Its sum is zero if a holds only bits. */
    public static SumOfProducts bitCheck(Field field) {
        return over(field, 2).plus(0, 1, 1).minus(0, 1);
    }

    /** Returns eq·(a·b − c), over the tables eq, a, b, c. Its sum is zero if c is the Hadamard product. */
    public static SumOfProducts productCheck(Field field) {
        return over(field, 4).plus(0, 1, 2).minus(0, 3);
    }

    /**
     * Returns this sum plus the product of the given tables.
     *
     * @param factors the indices of the tables, which may repeat; with none, the product is 1
     */
    public SumOfProducts plus(int... factors) {
        return plus(field.one(), factors);
    }

    /**
     * Returns this sum less the product of the given tables.
     *
     * @param factors the indices of the tables, which may repeat; with none, the product is 1
     */
    public SumOfProducts minus(int... factors) {
        return plus(field.element(-1), factors);
    }

    /**
     * Returns this sum plus a weighted product of the given tables. With no tables, that is a constant term.
     *
     * @param weight what the product is multiplied by
     * @param factors the indices of the tables, which may repeat; with none, the product is 1
     * @throws InvalidInputException if there is no such table, or the sum would pass {@link #MAX_DEGREE} or
     *     {@link #MAX_TERMS}
     */
    public SumOfProducts plus(FieldElement weight, int... factors) {
        requireWithinLimits(terms.size() + 1, factors.length);
        if (IntStream.of(factors).anyMatch(table -> table < 0 || table >= tables)) {
            throw new InvalidInputException(
                    "the factors " + Arrays.toString(factors) + " are not all among " + tables + " tables");
        }
        Product term = new Product(
                Coefficients.requireIn(field, weight),
                IntStream.of(factors).boxed().toList());
        return new SumOfProducts(
                field, tables, Stream.concat(terms().stream(), Stream.of(term)).toList(), null, Map.of());
    }

    /** Returns the field of the tables. */
    public Field field() {
        return field;
    }

    /** Returns the number of tables. */
    public int tables() {
        return tables;
    }

    /** Returns the most factors of any product, which bounds the degree of a round's polynomial. */
    public int degree() {
        return degree;
    }

    /**
     * Returns the sum, given a value for each table.
     *
     * @param values a value for each table
     * @throws InvalidInputException if there is not one value for each table
     */
    public FieldElement evaluate(List<FieldElement> values) {
        if (values.size() != tables) {
            throw new InvalidInputException(
                    "the sum has " + tables + " tables, and was given " + values.size() + " values");
        }
        return terms().stream()
                .map(term -> term.factors().stream().map(values::get).reduce(term.weight(), FieldElement::mul))
                .reduce(field.zero(), FieldElement::add);
    }

    List<Product> terms() {
        if (summand != null && parameters.size() < summand.parameters().size()) {
            throw new InvalidInputException(
                    "the sum has the parameters " + summand.parameters() + ", and values for " + parameters.keySet());
        }
        return terms;
    }

    /** Gives the expressions of a round the values of the parameters. */
    Evaluation evaluationOf(List<Expression> expressions) {
        Evaluation evaluation = Evaluation.of(expressions);
        parameters.forEach((name, value) -> evaluation.with(Summand.inRounds(name), value));
        return evaluation;
    }

    static void requireWithinLimits(int products, int factors) {
        requireFrom1To(MAX_DEGREE, Math.max(1, factors), "factors in a product");
        requireFrom1To(MAX_TERMS, products, "products");
    }

    RoundExpressions rounds() {
        RoundExpressions known = rounds;
        if (known == null) {
            known = summand == null
                    ? new RoundExpressions(this, values -> Product.sum(terms, values))
                    : summand.rounds(this);
            rounds = known;
        }
        return known;
    }

    private static void requireFrom1To(int limit, int count, String what) {
        if (count < 1 || count > limit) {
            throw new InvalidInputException("sumcheck takes 1 to " + limit + " " + what + ", not " + count);
        }
    }
}
