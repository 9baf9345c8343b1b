package io.fieldforge.expression;

import io.fieldforge.algebra.Field;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Remembers the last {@link Translation}, which holds for any values of the same names. Thread-safe. */
public final class Translator {
    private volatile @Nullable Known last;

    private record Known(
            List<Tree> roots, Field field, Set<String> columns, Set<String> parameters, Translation.Result result) {}

    public Translation.Result translate(List<Tree> roots, Field field, Set<String> columns, Set<String> parameters) {
        Known known = last;
        if (known == null
                || !known.roots.equals(roots)
                || !known.field.equals(field)
                || !known.columns.equals(columns)
                || !known.parameters.equals(parameters)) {
            known = new Known(
                    roots,
                    field,
                    Set.copyOf(columns),
                    Set.copyOf(parameters),
                    Translation.of(roots, field, columns, parameters));
            last = known;
        }
        return known.result;
    }
}
