package io.fieldforge.poly;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Expression;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The expression of a {@link SumOfProducts}, and what is derived from it for any values of its parameters. */
final class Summand {
    private static final String PARAMETER = "parameter ";

    private final Field field;
    private final Expression expression;
    private final List<String> tables;
    private final List<String> parameters;
    private volatile @Nullable RoundExpressions rounds;

    Summand(Field field, Expression expression, List<String> tables) {
        if (Set.copyOf(tables).size() < tables.size()) {
            throw new InvalidInputException("the tables " + tables + " do not all have different names");
        }
        this.field = field;
        this.expression = expression;
        this.tables = tables;
        parameters = expression.names().stream()
                .filter(name -> !tables.contains(name))
                .toList();
    }

    /** A parameter's name in the expressions of the rounds, where it must not meet one of theirs. */
    static String inRounds(String parameter) {
        return PARAMETER + parameter;
    }

    List<String> parameters() {
        return parameters;
    }

    /** A parameter with no value counts as 1, which gives the right factors and degree. */
    List<Product> products(Map<String, FieldElement> values) {
        return new Expansion(field, tables, name -> values.getOrDefault(name, field.one())).of(expression);
    }

    RoundExpressions rounds(SumOfProducts sum) {
        RoundExpressions known = rounds;
        if (known == null) {
            known = new RoundExpressions(sum, this::at);
            rounds = known;
        }
        return known;
    }

    private Expression at(List<Expression> values) {
        Expression.Interpreter<Expression> substitution = new Expression.Interpreter<>() {
            @Override
            public Expression name(String name, long rotation) {
                int table = tables.indexOf(name);
                return table < 0 ? Expression.parameter(inRounds(name)) : values.get(table);
            }

            @Override
            public Expression constant(FieldElement value) {
                return Expression.constant(value);
            }

            @Override
            public Expression add(Expression a, Expression b) {
                return a.add(b);
            }

            @Override
            public Expression sub(Expression a, Expression b) {
                return a.sub(b);
            }

            @Override
            public Expression mul(Expression a, Expression b) {
                return a.mul(b);
            }
        };
        return Expression.interpret(List.of(expression), field, substitution).getFirst();
    }
}
