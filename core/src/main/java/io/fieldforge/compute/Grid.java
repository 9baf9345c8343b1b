package io.fieldforge.compute;

import io.fieldforge.InvalidInputException;

/**
 * The threads of a launch, in one dimension.
 *
 * @param groups CUDA's blocks, or OpenCL's work-groups: from 0 to 2³¹ − 1
 * @param groupSize the threads of each
 */
public record Grid(long groups, int groupSize) {
    private static final int DEFAULT_GROUP_SIZE = 128;

    /** Checks the ranges. */
    public Grid {
        if (groups < 0 || groups > Integer.MAX_VALUE || groupSize <= 0) {
            throw new InvalidInputException("a grid cannot have " + groups + " groups of " + groupSize + " threads");
        }
    }

    /**
     * Returns enough groups of 128 for {@code threads}. The kernel must let the surplus threads of the last one return.
     *
     * @param threads the number of threads that are needed
     */
    public static Grid covering(long threads) {
        return new Grid(threads < 0 ? threads : Math.ceilDiv(threads, DEFAULT_GROUP_SIZE), DEFAULT_GROUP_SIZE);
    }
}
