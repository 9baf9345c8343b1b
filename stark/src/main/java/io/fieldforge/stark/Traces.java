package io.fieldforge.stark;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Scope;
import io.fieldforge.hash.Matrix;
import java.util.List;
import java.util.Map;

/** The traces and the fixed columns of some tables, by each table's place, as a prover was given them. */
record Traces(
        Scope scope,
        List<Air> airs,
        Map<Integer, Matrix> traces,
        Map<Integer, Matrix> fixed,
        List<List<FieldElement>> publicValues) {
    /** Refuses a matrix that is not of these columns. */
    static void requireFit(Air air, String what, List<String> columns, Matrix matrix) {
        if (!matrix.field().equals(air.field()) || matrix.shape().width() != columns.size()) {
            throw new InvalidInputException("the AIR has %s columns over %s, and the %s %s over %s"
                    .formatted(columns.size(), air.field(), what, matrix.shape().width(), matrix.field()));
        }
    }

    Matrix trace(int table) {
        Matrix trace = traces.get(table);
        if (trace == null) {
            throw new InvalidInputException(
                    "there is no trace of '" + airs.get(table).name() + "'");
        }
        return trace.in(scope);
    }

    /** A table's columns on its rows, and its public values. A trace that lies row by row is copied, into the scope. */
    Bindings onRows(int table) {
        Air air = airs.get(table);
        Bindings bindings = new Bindings(air.named(publicValues.get(table))).with(air.columns(), trace(table));
        Matrix own = fixed.get(table);
        return own == null ? bindings : bindings.with(air.fixedColumns(), own.in(scope));
    }
}
