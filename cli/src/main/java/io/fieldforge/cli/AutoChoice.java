package io.fieldforge.cli;

import io.fieldforge.spi.AutoPolicy;
import io.fieldforge.spi.DiskCache;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Applies {@link AutoPolicy} to a command, and remembers which commands have run on a GPU. */
final class AutoChoice {
    private static final Set<String> OPTIONS_OF_KERNELS = Set.of("--field", "--curve");

    private final DiskCache cache;

    /** Stands for the command's kernels, since looking for those themselves would mean starting the GPU. */
    private final List<String> key;

    AutoChoice(CommandSpec command, DiskCache cache) {
        this.cache = cache;
        key = Stream.concat(
                        Stream.of(
                                "ran on a GPU", String.join(" ", command.root().version()), command.qualifiedName()),
                        command.args().stream()
                                .filter(AutoChoice::choosesKernels)
                                .map(argument -> String.join(" ", argument.originalStringValues())))
                .toList();
    }

    boolean repaysGpu(Effort effort) {
        return AutoPolicy.repaysGpu(effort::exceeds, () -> cache.find(key).isPresent());
    }

    void noteRunOnGpu() {
        cache.get(key, () -> new byte[0]);
    }

    private static boolean choosesKernels(ArgSpec argument) {
        return argument.type().isEnum()
                || (argument instanceof OptionSpec option && OPTIONS_OF_KERNELS.contains(option.longestName()));
    }
}
