package io.fieldforge.internal.arithmetic.pairing;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.QuadraticField;
import io.fieldforge.internal.arithmetic.field.Recipe;
import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.formula.QuadraticExtension.Element;
import io.fieldforge.internal.compiler.ir.formula.Tower;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.values.HostField;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The operations of a pairing's {@link Tower} as routines. Its non-residue is ξ = real + u. */
public final class TowerRoutines {
    private static final int COEFFICIENTS = 2 * Tower.DEGREE;

    private final QuadraticField field;
    private final int real;

    /** Entry k is w^(k·(p−1)) = ξ^(k·(p−1)/6). */
    private volatile @Nullable List<FieldElement> frobeniusFactors;

    private final Map<Operation, Recipe> recipes = new ConcurrentHashMap<>();

    /** What is done to one element of Fp12, and the elements of the prime field in each further operand. */
    enum Operation {
        MULTIPLY(
                (tower, in) -> tower.multiply(in.subList(0, Tower.DEGREE), in.subList(Tower.DEGREE, in.size())),
                COEFFICIENTS,
                0),
        FROBENIUS(
                (tower, in) -> tower.frobenius(in.subList(0, Tower.DEGREE), in.subList(Tower.DEGREE, in.size())),
                COEFFICIENTS,
                0),
        SQUARE(Tower::square, 0, 0),
        CYCLOTOMIC_SQUARE(Tower::cyclotomicSquare, 0, 0),
        CONJUGATE(Tower::conjugate, 0, 0),
        ADJUGATE(Tower::adjugate, 0, 0),
        /** By the value at (x, y) of the line with a slope and an intercept, on a twist that multiplies b by ξ. It takes −x and y. */
        BY_LINE_OF_MULTIPLIED_TWIST(
                (tower, in) -> tower.multiply(
                        in,
                        List.of(intercept(in), tower.zero(), xTerm(in), yTerm(tower, in), tower.zero(), tower.zero())),
                4,
                2),
        /** The same on a twist that divides b by ξ. */
        BY_LINE_OF_DIVIDED_TWIST(
                (tower, in) -> tower.multiply(
                        in,
                        List.of(yTerm(tower, in), xTerm(in), tower.zero(), intercept(in), tower.zero(), tower.zero())),
                4,
                2);

        @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
        private final BiFunction<Tower, List<Element>, List<Element>> body;

        private final int second;
        private final int third;

        Operation(BiFunction<Tower, List<Element>, List<Element>> body, int second, int third) {
            this.body = body;
            this.second = second;
            this.third = third;
        }

        private static Element intercept(List<Element> in) {
            return in.get(Tower.DEGREE + 1);
        }

        private static Element xTerm(List<Element> in) {
            return in.get(Tower.DEGREE).scaled(in.getLast().c0());
        }

        private static Element yTerm(Tower tower, List<Element> in) {
            return new Element(in.getLast().c1(), tower.zero().c1());
        }
    }

    public TowerRoutines(QuadraticField field, int real) {
        this.field = field;
        this.real = real;
    }

    QuadraticField field() {
        return field;
    }

    long[] wordsOf(List<FieldElement> elements) {
        return elements.stream()
                .flatMapToLong(element -> LongStream.of(HostField.of(field).words(element)))
                .toArray();
    }

    /** The coefficient of w^power in (c·w^power)^p. */
    FieldElement frobenius(FieldElement c, int power) {
        List<FieldElement> parts = c.coefficients();
        return field.element(parts.get(0), parts.get(1).neg())
                .mul(frobeniusFactors().get(power));
    }

    List<FieldElement> frobeniusFactors() {
        List<FieldElement> factors = frobeniusFactors;
        if (factors == null) {
            PrimeField prime = field.primeField();
            FieldElement step = field.element(prime.element(real), prime.one())
                    .pow(prime.modulus().divide(BigInteger.valueOf(Tower.DEGREE)));
            factors = Stream.iterate(field.one(), step::mul).limit(Tower.DEGREE).toList();
            frobeniusFactors = factors;
        }
        return factors;
    }

    /** An operand that the operation lacks is ignored. */
    long[] apply(Operation operation, long[] a, long[] b, long[] c) {
        long[] result = new long[a.length];
        HostField.of(field.primeField())
                .arithmetic()
                .routine(recipes.computeIfAbsent(operation, this::recipeOf))
                .run(1, Rows.of(result), Rows.of(a), Rows.of(b), Rows.of(c));
        return result;
    }

    private Recipe recipeOf(Operation operation) {
        return Recipe.of(Layout.of(COEFFICIENTS, COEFFICIENTS, operation.second, operation.third), in -> {
            List<Element> pairs = IntStream.range(0, in.size() / 2)
                    .mapToObj(k -> new Element(in.get(2 * k), in.get(2 * k + 1)))
                    .toList();
            return operation.body.apply(new Tower(in.getFirst().builder(), real), pairs).stream()
                    .flatMap(pair -> pair.coefficients().stream())
                    .toList();
        });
    }
}
