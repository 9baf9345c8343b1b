package io.fieldforge.compute;

import io.fieldforge.driver.Program;

/** One kernel of a {@link KernelModule}, for {@link Scope#launch}. */
public final class Kernel {
    private final KernelModule module;
    private final Program.Function function;

    Kernel(KernelModule module, Program.Function function) {
        this.module = module;
        this.function = function;
    }

    /** The name in the source. */
    public String name() {
        return function.name();
    }

    @Override
    public String toString() {
        return name();
    }

    KernelModule module() {
        return module;
    }

    Program.Function function() {
        return function;
    }
}
