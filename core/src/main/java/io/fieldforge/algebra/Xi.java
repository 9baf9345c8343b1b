package io.fieldforge.algebra;

import io.fieldforge.arithmetic.Recipe;
import io.fieldforge.formula.Layout;
import io.fieldforge.formula.QuadraticExtension.Element;
import io.fieldforge.formula.Tower;
import io.fieldforge.routine.Rows;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** The non-residue ξ = real + u of a pairing's {@link Tower}, and that tower's operations as routines. */
final class Xi {
    private static final int COEFFICIENTS = 2 * Tower.DEGREE;

    private final QuadraticField field;
    private final int real;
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

    Xi(QuadraticField field, int real) {
        this.field = field;
        this.real = real;
    }

    QuadraticField field() {
        return field;
    }

    FieldElement value() {
        return field.element(
                field.primeField().element(real), field.primeField().one());
    }

    /** An operand that the operation lacks is ignored. */
    long[] apply(Operation operation, long[] a, long[] b, long[] c) {
        long[] result = new long[a.length];
        field.primeField()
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
