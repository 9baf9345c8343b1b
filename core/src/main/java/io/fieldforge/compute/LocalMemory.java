package io.fieldforge.compute;

import io.fieldforge.InvalidInputException;

/**
 * The argument for a {@code LOCAL} pointer: dynamic shared memory for each group. In CUDA the memory is
 * {@code cuda_shared}, and a kernel need not have the parameter if this argument comes last.
 *
 * @param bytes the size for each group
 */
public record LocalMemory(int bytes) {
    /** Checks that the size is positive. */
    public LocalMemory {
        if (bytes <= 0) {
            throw new InvalidInputException("local memory must have a positive size, not " + bytes);
        }
    }
}
