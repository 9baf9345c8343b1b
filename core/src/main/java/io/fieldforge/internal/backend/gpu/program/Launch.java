package io.fieldforge.internal.backend.gpu.program;

/**
 * The arguments of one kernel, as a record. In snake case, the record's name is the kernel's, and its components are the kernel's
 * parameters; {@code LaunchesTest} holds each against the source. {@link Arguments} says how each type is passed.
 *
 * @param <P> the program that has the kernel
 */
@SuppressWarnings("UnusedTypeParameter") // It keeps a launch from being sent to another program.
public interface Launch<P extends EngineProgram> {}
