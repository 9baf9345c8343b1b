package io.fieldforge.driver;

/** Compiled kernels, loaded on a device until its context closes. Thread-safe. */
public interface Program {
    /** One kernel of a program. */
    interface Function {
        String name();
    }

    /** Throws {@code InvalidInputException} if there is no such kernel. */
    Function function(String name);
}
