package io.fieldforge.cli;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Field;
import io.fieldforge.command.NttOptions;
import io.fieldforge.command.VectorFiles;
import io.fieldforge.compute.DeviceGroup;
import io.fieldforge.formats.InputFile;
import io.fieldforge.formats.Items;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "ntt", description = "Evaluate coefficients at G*W^i, in natural order, or undo that.")
final class NttCommand extends Subcommand {
    private static final double SECONDS_PER_MEGABYTE = 0.01;

    @Mixin
    private NttOptions options;

    @Parameters(paramLabel = "FILE", description = "A power of two of values, or - for standard input.")
    private String name;

    @Mixin
    private VectorFiles files;

    @Override
    public void run() {
        Field field = options.field();
        InputFile file = replaceableInput(name);
        try (Arena arena = Arena.ofShared()) {
            files.deliver(
                    field,
                    inGroup(
                            Effort.reading(file, SECONDS_PER_MEGABYTE),
                            group -> files.withElements(
                                    field,
                                    file,
                                    values -> transform(group, values, options.domain(values.count(), file), arena))));
        }
    }

    private MemorySegment transform(DeviceGroup group, Items values, Domain domain, Arena arena) {
        MemorySegment target = arena.allocate(values.bytes().byteSize());
        try {
            if (options.inverse()) {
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
