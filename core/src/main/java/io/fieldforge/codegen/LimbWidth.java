package io.fieldforge.codegen;

/** The size of a limb. Both give the same bytes in memory. A field of up to 32 bits always has one 32-bit limb. */
public enum LimbWidth {
    /** The fastest on GPUs. */
    BITS_32,
    /** The fastest on CPUs. */
    BITS_64;

    int bits() {
        return this == BITS_32 ? 32 : 64;
    }
}
