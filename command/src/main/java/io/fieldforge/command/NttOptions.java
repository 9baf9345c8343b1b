package io.fieldforge.command;

import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.formats.InputFile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say which transform is meant. */
public final class NttOptions {
    @Option(names = "--field", paramLabel = "F", required = true, description = Arguments.FIELD)
    private String fieldName;

    @Option(names = "--inverse", description = "From values to coefficients.")
    private boolean inverse;

    @Option(names = "--coset", paramLabel = "G", description = "The shift; 1 by default.")
    private String shift = "1";

    @Option(names = "--root", paramLabel = "W", description = Arguments.ROOT)
    private @Nullable String unity;

    public Field field() {
        return Arguments.field(fieldName);
    }

    public boolean inverse() {
        return inverse;
    }

    /** The domain for that many values of a file. */
    public Domain domain(long size, InputFile file) {
        Field field = field();
        FieldElement factor = Arguments.element("--coset", field, shift);
        return Arguments.domain(field, size, unity, file).coset(factor);
    }
}
