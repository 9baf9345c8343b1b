package io.fieldforge.internal.compiler.target.x86;

/** The vector registers of an extension of x86-64. */
public enum VectorUnit {
    AVX2(4, 16),
    AVX512(8, 32);

    private final int lanes;
    private final int registers;

    VectorUnit(int lanes, int registers) {
        this.lanes = lanes;
        this.registers = registers;
    }

    /** The words in a register. */
    public int lanes() {
        return lanes;
    }

    int bytes() {
        return lanes * Long.BYTES;
    }

    int registers() {
        return registers;
    }
}
