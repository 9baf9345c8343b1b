package io.fieldforge.cli;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.cli.files.InputFile;
import io.fieldforge.cli.files.Items;
import io.fieldforge.compute.DeviceGroup;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "ntt", description = "Evaluate coefficients at G*W^i, in natural order, or undo that.")
final class NttCommand extends Subcommand {
    @Option(names = "--field", paramLabel = "F", required = true, description = Arguments.FIELD)
    private String fieldName;

    @Option(names = "--inverse", description = "From values to coefficients.")
    private boolean inverse;

    @Option(names = "--coset", paramLabel = "G", description = "The shift; 1 by default.")
    private String shift = "1";

    @Option(names = "--root", paramLabel = "W", description = Arguments.ROOT)
    private @Nullable String unity;

    @Parameters(paramLabel = "FILE", description = "A power of two of values, or - for standard input.")
    private String name;

    @Mixin
    private VectorFiles files;

    @Override
    public void run() {
        Field field = Arguments.field(fieldName);
        FieldElement factor = Arguments.element("--coset", field, shift);
        InputFile file = replaceableInput(name);
        try (Arena arena = Arena.ofShared()) {
            files.deliver(
                    field,
                    root().inGroup(group -> files.withElements(
                            field,
                            file,
                            values -> transform(
                                    group,
                                    values,
                                    Arguments.domain(field, values.count(), unity, file)
                                            .coset(factor),
                                    arena))));
        }
    }

    private MemorySegment transform(DeviceGroup group, Items values, Domain domain, Arena arena) {
        MemorySegment target = arena.allocate(values.bytes().byteSize());
        try {
            if (inverse) {
                group.inverseNtt(target, values.bytes(), values.encoding(), domain);
            } else {
                group.ntt(target, values.bytes(), values.encoding(), domain);
            }
        } catch (InvalidInputException e) {
            throw values.refusal(e);
        }
        return target;
    }
}
