package io.fieldforge.cli;

import io.fieldforge.formats.InputFile;
import java.lang.foreign.MemorySegment;

/** Roughly how long a command computes on one core with ADX. It only has to tell a small job from a large one. */
interface Effort {
    boolean exceeds(double seconds);

    static Effort ofSeconds(double estimate) {
        return seconds -> estimate > seconds;
    }

    static Effort ofBytes(MemorySegment content, double secondsPerMegabyte) {
        return ofSeconds((double) content.byteSize() / 1e6 * secondsPerMegabyte);
    }

    /** In proportion to the size of a file, which must be the first that the command reads. */
    static Effort reading(InputFile file, double secondsPerMegabyte) {
        return seconds -> file.exceeds((long) (1e6 * seconds / secondsPerMegabyte));
    }
}
