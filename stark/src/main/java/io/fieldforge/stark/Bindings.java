package io.fieldforge.stark;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Evaluation;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.hash.Matrix;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.stream.IntStream;

/** The values of a table's names on the device, on its rows or on a coset of them. It has at least one column. */
record Bindings(SequencedMap<String, FieldVector> columns, Map<String, FieldElement> parameters) {
    Bindings(Map<String, FieldElement> parameters) {
        this(new LinkedHashMap<>(), parameters);
    }

    /** Adds equally long columns that lie one after another, and returns this. Only the rows from {@code first} of each count. */
    Bindings with(List<String> names, FieldVector values, long first, long rows) {
        long step = values.length() / names.size();
        IntStream.range(0, names.size())
                .forEach(i -> columns.put(names.get(i), values.slice(i * step + first, i * step + first + rows)));
        return this;
    }

    Bindings with(List<String> names, Matrix matrix) {
        return with(names, matrix.columns(), 0, matrix.shape().height());
    }

    long height() {
        return columns.firstEntry().getValue().length();
    }

    Scope scope() {
        return columns.firstEntry().getValue().scope();
    }

    Evaluation evaluation(List<Expression> expressions) {
        // The first column says how many rows there are, even if all expressions are constants.
        Evaluation evaluation = Evaluation.of(expressions)
                .with(columns.firstEntry().getKey(), columns.firstEntry().getValue());
        for (Expression expression : expressions) {
            for (String name : expression.names()) {
                FieldVector column = columns.get(name);
                FieldElement value = parameters.get(name);
                if (column != null) {
                    evaluation.with(name, column);
                } else if (value != null) {
                    evaluation.with(name, value);
                }
            }
        }
        return evaluation;
    }
}
