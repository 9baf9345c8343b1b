package io.fieldforge.expression;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Remembers the last {@link Translation}, which holds for any values of the same names. Thread-safe. */
public final class Translator {
    private volatile @Nullable Known last;

    private record Known(List<Tree> roots, Translation.Signature signature, Translation.Result result) {}

    /** The signature's sets must not change afterwards. */
    public Translation.Result translate(List<Tree> roots, Translation.Signature signature) {
        Known known = last;
        if (known == null || !known.roots.equals(roots) || !known.signature.equals(signature)) {
            known = new Known(roots, signature, Translation.of(roots, signature));
            last = known;
        }
        return known.result;
    }
}
