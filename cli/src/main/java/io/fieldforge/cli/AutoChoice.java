package io.fieldforge.cli;

import io.fieldforge.runtime.DiskCache;
import io.fieldforge.runtime.Workers;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Whether "auto" should look for a GPU at all, or the CPU would be done before one had started. */
final class AutoChoice {
    private static final double SECONDS_TO_START = 1;
    private static final double SECONDS_TO_COMPILE = 6;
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
        return effort.exceeds(SECONDS_TO_START * Workers.DEFAULT_THREADS)
                && (cache.find(key).isPresent() || effort.exceeds(SECONDS_TO_COMPILE * Workers.DEFAULT_THREADS));
    }

    void noteRunOnGpu() {
        cache.get(key, () -> new byte[0]);
    }

    private static boolean choosesKernels(ArgSpec argument) {
        return argument.type().isEnum()
                || (argument instanceof OptionSpec option && OPTIONS_OF_KERNELS.contains(option.longestName()));
    }
}
