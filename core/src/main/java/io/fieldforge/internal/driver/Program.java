package io.fieldforge.internal.driver;

/** Compiled kernels, loaded on a device until its context closes. Thread-safe. */
public interface Program {
    /** One kernel of a program. */
    interface Function {
        String name();

        /** The most threads of a group, which many registers can bring under the device's own limit. */
        int maxGroupSize();

        /** The device memory that the driver takes for the stacks of all threads, from the first launch on. */
        long stackReserve();
    }

    /** A size of group that every kernel of the program can have. */
    int maxGroupSize();

    /** Throws {@code InvalidInputException} if there is no such kernel. */
    Function function(String name);
}
