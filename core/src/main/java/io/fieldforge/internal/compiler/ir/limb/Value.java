package io.fieldforge.internal.compiler.ir.limb;

/** One machine word of a limb program. */
public sealed interface Value {
    Constant ZERO = new Constant(0);

    /** A limb of one of the program's operands. */
    record Input(int operand, int limb) implements Value {}

    /** The result of a step. Each is written once. */
    record Temporary(int id) implements Value {}

    record Constant(long bits) implements Value {}
}
