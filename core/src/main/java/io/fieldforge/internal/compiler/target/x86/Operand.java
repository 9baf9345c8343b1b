package io.fieldforge.internal.compiler.target.x86;

/** What an instruction reads or writes: a register, or memory. */
sealed interface Operand {
    /** In the order of their numbers in an instruction. */
    enum Register implements Operand {
        RAX,
        RCX,
        RDX,
        RBX,
        RSP,
        RBP,
        RSI,
        RDI,
        R8,
        R9,
        R10,
        R11,
        R12,
        R13,
        R14,
        R15;

        /** The word at this index from the address in this register. */
        Memory word(int index) {
            return new Memory(this, index * Long.BYTES);
        }
    }

    /** A vector register, whose width the instruction gives. */
    record Vector(int number) implements Operand {}

    record Memory(Register base, int byteOffset) implements Operand {}

    /** Some bytes after the word that one register numbers, from the address in another. The first is one of the lower eight. */
    record Indexed(Register base, Register word, int byteOffset) implements Operand {}

    /** Some bytes after a label of the same code. */
    record Labelled(Assembler.Label label, int byteOffset) implements Operand {}
}
