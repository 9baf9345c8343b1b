package io.fieldforge.internal.compiler.ir.lanes;

/** What one step does in each 64-bit lane, to its operands a, b and c. A half is the upper or the lower 32 bits of a lane. */
public enum LaneOp {
    /** The literal. */
    CONSTANT,
    /** Reads the word that the literal numbers. */
    LOAD,
    /** Writes a to the word that the literal numbers. */
    STORE,
    ADD,
    SUBTRACT,
    AND,
    OR,
    XOR,
    /** All ones if a is above b as signed numbers, else zero. */
    GREATER,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    SHIFT_RIGHT_SIGNED,
    /** The bits of c where b has ones, and those of a elsewhere. */
    SELECT,
    /** The whole product of the lower halves. */
    MULTIPLY_LOWER_HALVES,
    /** The same, as signed numbers. */
    MULTIPLY_SIGNED_LOWER_HALVES,
    SWAP_HALVES,
    ADD_HALVES,
    SUBTRACT_HALVES,
    /** The smaller of each two halves, as unsigned numbers. */
    MIN_HALVES,
    /** The product of each two halves, modulo 2^32. */
    MULTIPLY_HALVES,
    SHIFT_HALVES_RIGHT,
    /** a plus the lower 52 bits of the product of the lower 52 bits of b and of c. */
    ADD_LOW_PRODUCT,
    /** a plus the upper 52 bits of that product. */
    ADD_HIGH_PRODUCT;

    /** Whether the last two operands may change places. */
    public boolean commutes() {
        return switch (this) {
            case ADD,
                    AND,
                    OR,
                    XOR,
                    MULTIPLY_LOWER_HALVES,
                    MULTIPLY_SIGNED_LOWER_HALVES,
                    ADD_HALVES,
                    MIN_HALVES,
                    MULTIPLY_HALVES,
                    ADD_LOW_PRODUCT,
                    ADD_HIGH_PRODUCT -> true;
            default -> false;
        };
    }
}
