package io.fieldforge.compute.internal;

import io.fieldforge.backend.Lane;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.driver.Span;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Runs back-end primitives that vectors do not export, with a vector operation's checks and ownership. */
public abstract class Primitives {
    private static volatile @Nullable Primitives installed;

    /** Fills {@code out} from the operands' spans. */
    public interface Work {
        void run(Lane lane, Span out, List<Span> operands);
    }

    /** Called once, as {@link Engine} is initialised: before any vector exists. */
    public static void install(Primitives primitives) {
        installed = primitives;
    }

    public static Primitives get() {
        return Objects.requireNonNull(installed);
    }

    /** A new vector over the receiver's field, in its scope. */
    public abstract FieldVector compute(FieldVector receiver, long length, List<FieldVector> operands, Work work);

    /** The length without the zeros at the end. */
    public abstract long trimmedLength(FieldVector vector);
}
