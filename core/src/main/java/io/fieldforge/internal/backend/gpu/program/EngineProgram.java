package io.fieldforge.internal.backend.gpu.program;

import io.fieldforge.codegen.SourceBuilder;

/** One file of {@code kernels/}, for one field, curve or shape. Equal values have the same source. */
public interface EngineProgram {
    /** Threads to a group, for kernels with few registers. */
    int LIGHT_GROUP = 256;

    /** Threads to a group, for kernels with many. */
    int HEAVY_GROUP = 128;

    SourceBuilder source();

    /** Runs small operations that reach the program's kernels. The device and the Java back end must record the same results. */
    void exercise(Trial trial);

    /** The threads of a group, unless the device allows fewer. */
    default int groupSize() {
        return HEAVY_GROUP;
    }

    /** How many groups a multiprocessor must have registers for. */
    default int groupsPerUnit() {
        return 1;
    }

    /** Whether {@link #exercise} is held against the Java back end, or else makes its own comparison on the device. */
    default boolean isCheckedAgainstJava() {
        return true;
    }
}
