package io.fieldforge.internal.compiler.ir.expression;

import io.fieldforge.algebra.Field;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Remembers the last {@link Translation} of each kind, which holds for any values of the same names. Thread-safe. */
public final class Translator {
    private volatile @Nullable Known last;
    private volatile @Nullable KnownWhole lastWhole;

    private volatile @Nullable KnownNames lastNames;

    private record KnownNames(List<Tree> roots, Set<String> names) {}

    private record Known(List<Tree> roots, Translation.Signature signature, Translation.Result result) {}

    private record KnownWhole(List<Tree> roots, Field field, Translation.Whole whole) {}

    public Set<String> names(List<Tree> roots) {
        KnownNames known = lastNames;
        if (known == null || !known.roots.equals(roots)) {
            known = new KnownNames(
                    roots, Tree.names(roots).stream().map(Tree.Name::text).collect(Collectors.toSet()));
            lastNames = known;
        }
        return known.names;
    }

    /** The signature's sets must not change afterwards. */
    public Translation.Result translate(List<Tree> roots, Translation.Signature signature) {
        Known known = last;
        if (known == null || !known.roots.equals(roots) || !known.signature.equals(signature)) {
            known = new Known(roots, signature, Translation.of(roots, signature));
            last = known;
        }
        return known.result;
    }

    /** With no values given, every name is taken for a column unless it was made as a parameter. */
    public Translation.Whole whole(List<Tree> roots, Field field) {
        KnownWhole known = lastWhole;
        if (known == null || !known.roots.equals(roots) || !known.field.equals(field)) {
            Set<Tree.Name> names = Tree.names(roots);
            Set<String> parameters = names.stream()
                    .filter(name -> name.role() == Tree.Role.PARAMETER)
                    .map(Tree.Name::text)
                    .collect(Collectors.toSet());
            Set<String> columns = names.stream()
                    .map(Tree.Name::text)
                    .filter(name -> !parameters.contains(name))
                    .collect(Collectors.toSet());
            known = new KnownWhole(roots, field, Translation.whole(roots, field, columns, parameters));
            lastWhole = known;
        }
        return known.whole;
    }
}
