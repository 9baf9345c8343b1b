package io.fieldforge.internal.compute;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Expression;
import io.fieldforge.internal.compiler.ir.expression.Translation;
import io.fieldforge.internal.compiler.ir.formula.Algebra;
import java.math.BigInteger;
import java.util.List;

/** A caller's interpreter, as the algebra of a formula. */
public record Interpretation<T>(Field field, Expression.Interpreter<T> interpreter) implements Algebra<T> {
    public static <T> List<T> of(Translation.Whole whole, Field field, Expression.Interpreter<T> interpreter) {
        return whole.formula().evaluate(new Interpretation<>(field, interpreter), index -> switch (whole.inputs()
                .get(index)) {
            case Translation.Column(String name, long rotation) -> interpreter.name(name, rotation);
            case Translation.Parameter(String name) -> interpreter.name(name, 0);
            case Translation.Constant(FieldElement value) -> interpreter.constant(value);
            case Translation.DomainPoint _, Translation.RootPower _ ->
                throw new InvalidInputException("there is no domain here for x to be a point of");
        });
    }

    @Override
    public T constant(BigInteger value) {
        return interpreter.constant(field.reduce(value));
    }

    @Override
    public T add(T a, T b) {
        return interpreter.add(a, b);
    }

    @Override
    public T subtract(T a, T b) {
        return interpreter.sub(a, b);
    }

    @Override
    public T multiply(T a, T b) {
        return interpreter.mul(a, b);
    }
}
