package io.fieldforge.stark;

import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Expression;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/** The meanings that this package gives to expressions. */
final class Interpreters {
    /** Degrees stop growing here, long past any limit, so that they cannot overflow. */
    private static final long HUGE = 1L << 60;

    /** The meaning of a name, so many rows further on. */
    interface Leaves<T> {
        T of(String name, long rotation);
    }

    private record Ring<T>(
            Leaves<T> names,
            Function<FieldElement, T> constants,
            BinaryOperator<T> sum,
            BinaryOperator<T> difference,
            BinaryOperator<T> product)
            implements Expression.Interpreter<T> {
        @Override
        public T name(String name, long rotation) {
            return names.of(name, rotation);
        }

        @Override
        public T constant(FieldElement value) {
            return constants.apply(value);
        }

        @Override
        public T add(T a, T b) {
            return sum.apply(a, b);
        }

        @Override
        public T sub(T a, T b) {
            return difference.apply(a, b);
        }

        @Override
        public T mul(T a, T b) {
            return product.apply(a, b);
        }
    }

    private Interpreters() {}

    /** The degree of each expression, given that of each name. */
    static List<Long> degrees(List<Expression> expressions, Field field, Leaves<Long> names) {
        return Expression.interpret(
                expressions, field, new Ring<>(names, _ -> 0L, Math::max, Math::max, (a, b) -> Math.min(HUGE, a + b)));
    }

    /** The value of each expression in a field, given that of each name there or in its prime field. */
    static List<FieldElement> values(List<Expression> expressions, Field field, Leaves<FieldElement> names) {
        return Expression.interpret(
                expressions,
                field.primeField(),
                new Ring<>(
                        (name, rotation) -> field.lift(names.of(name, rotation)),
                        field::lift,
                        FieldElement::add,
                        FieldElement::sub,
                        FieldElement::mul));
    }
}
