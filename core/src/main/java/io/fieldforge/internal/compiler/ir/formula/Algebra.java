package io.fieldforge.internal.compiler.ir.formula;

import java.math.BigInteger;
import java.util.List;

/** One meaning of a formula's operations: on numbers, on the terms of another formula, or on the words of a limb program. */
public interface Algebra<T> {
    T constant(BigInteger value);

    T add(T a, T b);

    T subtract(T a, T b);

    T multiply(T a, T b);

    default T negate(T a) {
        return subtract(constant(BigInteger.ZERO), a);
    }

    default T square(T a) {
        return multiply(a, a);
    }

    default T sumOfProducts(List<T> factors) {
        return add(multiply(factors.get(0), factors.get(1)), multiply(factors.get(2), factors.get(3)));
    }

    default T apply(Node.Op op, List<T> operands) {
        return switch (op) {
            case ADD -> add(operands.get(0), operands.get(1));
            case SUBTRACT -> subtract(operands.get(0), operands.get(1));
            case NEGATE -> negate(operands.getFirst());
            case MULTIPLY -> multiply(operands.get(0), operands.get(1));
            case SQUARE -> square(operands.getFirst());
            case SUM_OF_PRODUCTS -> sumOfProducts(operands);
        };
    }
}
