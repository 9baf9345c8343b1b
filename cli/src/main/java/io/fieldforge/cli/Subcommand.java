package io.fieldforge.cli;

import io.fieldforge.compute.DeviceGroup;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.Scope;
import io.fieldforge.formats.InputFile;
import java.util.function.Consumer;
import java.util.function.Function;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** What every command has: the root's options, and its streams. */
abstract class Subcommand implements Runnable {
    @Spec
    private CommandSpec spec;

    final Main root() {
        return Main.of(spec);
    }

    final Object parentCommand() {
        return spec.parent().userObject();
    }

    final InputFile input(String name) {
        return root().streams().input(name);
    }

    /** An input that {@code -o} may replace, as the result is a new version of it. */
    final InputFile replaceableInput(String name) {
        return root().streams().replaceableInput(name);
    }

    final void inScope(Effort effort, Consumer<Scope> work) {
        withScope(effort, scope -> {
            work.accept(scope);
            return this;
        });
    }

    final <T> T withScope(Effort effort, Function<Scope, T> work) {
        try (Engine engine = root().openEngine(spec, effort);
                Scope scope = engine.scope()) {
            return work.apply(scope);
        }
    }

    final <T> T inGroup(Effort effort, Function<DeviceGroup, T> work) {
        return root().inGroup(spec, effort, work);
    }
}
