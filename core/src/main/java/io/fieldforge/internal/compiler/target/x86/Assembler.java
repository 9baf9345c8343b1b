package io.fieldforge.internal.compiler.target.x86;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** Encodes the few x86-64 instructions that the printers use. Those here work on 64 bits, and the code can run at any address. */
final class Assembler {
    private static final int REX_WIDE = 0x48;
    private static final int DIRECT = 0xc0;
    private static final int SHORT_OFFSET = 0x40;
    private static final int LONG_OFFSET = 0x80;
    private static final int RELATIVE = 5;
    private static final int NO_INDEX = 0x24;
    private static final int TIMES_EIGHT = 0xc0;
    private static final int CACHE_LINE = 64;

    private final ByteArrayOutputStream code = new ByteArrayOutputStream();
    private final List<Reference> references = new ArrayList<>();

    /** A place in the code, which may be used before it is bound. */
    static final class Label {
        private int position = -1;
    }

    /** Four bytes that end an instruction, and hold the distance from there to a label. */
    private record Reference(int end, Label label, int byteOffset) {}

    /** The instructions of a register and one more operand. The register is the target, except in {@link #STORE}. */
    enum Op {
        LOAD(0, 0x8b),
        /** Fills the register's other bits with zeros. */
        LOAD_16_BITS(0, 0x0fb7),
        STORE(0, 0x89),
        LEA(0, 0x8d),
        ADD(0, 0x03),
        ADC(0, 0x13),
        SUB(0, 0x2b),
        SBB(0, 0x1b),
        AND(0, 0x23),
        XOR(0, 0x33),
        CMP(0, 0x3b),
        IMUL(0, 0x0faf),
        CMOVB(0, 0x0f42),
        /** Adds with the carry flag, and changes no other. */
        ADCX(0x66, 0x0f38f6),
        /** Adds with the overflow flag as its carry, and changes no other. */
        ADOX(0xf3, 0x0f38f6);

        private final int prefix;
        private final int opcode;

        Op(int prefix, int opcode) {
            this.prefix = prefix;
            this.opcode = opcode;
        }
    }

    void emit(Op op, Operand.Register register, Operand other) {
        if (op.prefix != 0) {
            code.write(op.prefix);
        }
        code.write(REX_WIDE | (highBit(register) << 2) | highBit(other));
        opcode(op.opcode);
        operands(register.ordinal(), other);
    }

    /** RDX times the factor, with no change to the flags. */
    void mulx(Operand.Register high, Operand.Register low, Operand factor) {
        // The VEX prefix holds its register numbers inverted.
        code.write(0xc4);
        code.write(0xe2 ^ (highBit(high) << 7) ^ (highBit(factor) << 5));
        code.write(0xfb ^ (low.ordinal() << 3));
        code.write(0xf6);
        operands(high.ordinal(), factor);
    }

    void addConstant(Operand.Register target, int value) {
        code.write(REX_WIDE | highBit(target));
        code.write(0x81);
        operands(0, target);
        littleEndian(value, Integer.BYTES);
    }

    void compareWithConstant(Operand.Register register, int value) {
        code.write(REX_WIDE | highBit(register));
        code.write(0x81);
        operands(7, register);
        littleEndian(value, Integer.BYTES);
    }

    void decrement(Operand target) {
        code.write(REX_WIDE | highBit(target));
        code.write(0xff);
        operands(1, target);
    }

    void push(Operand.Register register) {
        withRegisterInOpcode(0x50, register);
    }

    void pop(Operand.Register register) {
        withRegisterInOpcode(0x58, register);
    }

    void call(Label target) {
        opcode(0xe8);
        reference(target, 0);
    }

    void jumpUnlessZero(Label target) {
        opcode(0x0f85);
        reference(target, 0);
    }

    void jumpIfBelow(Label target) {
        opcode(0x0f82);
        reference(target, 0);
    }

    void jumpUnlessBelow(Label target) {
        opcode(0x0f83);
        reference(target, 0);
    }

    void ret() {
        opcode(0xc3);
    }

    void cpuid() {
        opcode(0x0fa2);
    }

    /** Reads the control register that ECX names. */
    void xgetbv() {
        opcode(0x0f01d0);
    }

    void bind(Label label) {
        label.position = code.size();
    }

    /** Binds the label to some words of data, at the start of a cache line. */
    void data(Label label, long... words) {
        while (code.size() % CACHE_LINE != 0) {
            code.write(0);
        }
        bind(label);
        LongStream.of(words).forEach(word -> littleEndian(word, Long.BYTES));
    }

    byte[] toBytes() {
        ByteBuffer bytes = ByteBuffer.wrap(code.toByteArray()).order(ByteOrder.LITTLE_ENDIAN);
        for (Reference reference : references) {
            if (reference.label.position < 0) {
                throw new IllegalStateException("a label was never bound");
            }
            bytes.putInt(
                    reference.end - Integer.BYTES, reference.label.position + reference.byteOffset - reference.end);
        }
        return bytes.array();
    }

    /** Writes single bytes as they are. */
    void bytes(int... values) {
        for (int value : values) {
            code.write(value);
        }
    }

    private void operands(int field, Operand operand) {
        operands(field, operand, 1);
    }

    /**
     * The ModRM byte and what follows it. {@code field} is a register's number, or more bits of the opcode. An offset of one byte
     * counts in {@code unit}s.
     */
    void operands(int field, Operand operand, int unit) {
        int middle = (field & 7) << 3;
        switch (operand) {
            case Operand.Register _, Operand.Vector _ -> code.write(DIRECT | middle | (number(operand) & 7));
            case Operand.Memory(Operand.Register base, int offset) -> {
                boolean isShort = offset == (byte) (offset / unit) * unit;
                code.write((isShort ? SHORT_OFFSET : LONG_OFFSET) | middle | (base.ordinal() & 7));
                // The number of RSP and R12 announces a second byte here.
                if ((base.ordinal() & 7) == Operand.Register.RSP.ordinal()) {
                    code.write(NO_INDEX);
                }
                littleEndian(isShort ? offset / unit : offset, isShort ? 1 : Integer.BYTES);
            }
            case Operand.Indexed(Operand.Register base, Operand.Register word, int offset) -> {
                boolean isShort = offset == (byte) (offset / unit) * unit;
                code.write((isShort ? SHORT_OFFSET : LONG_OFFSET) | middle | Operand.Register.RSP.ordinal());
                code.write(TIMES_EIGHT | word.ordinal() << 3 | (base.ordinal() & 7));
                littleEndian(isShort ? offset / unit : offset, isShort ? 1 : Integer.BYTES);
            }
            case Operand.Labelled(Label label, int offset) -> {
                code.write(middle | RELATIVE);
                reference(label, offset);
            }
        }
    }

    /** The number of the register that the operand is, or takes its address from. */
    static int number(Operand operand) {
        return switch (operand) {
            case Operand.Register register -> register.ordinal();
            case Operand.Vector vector -> vector.number();
            case Operand.Memory memory -> memory.base().ordinal();
            case Operand.Indexed indexed -> indexed.base().ordinal();
            case Operand.Labelled _ -> 0;
        };
    }

    private void reference(Label label, int byteOffset) {
        littleEndian(0, Integer.BYTES);
        references.add(new Reference(code.size(), label, byteOffset));
    }

    private void withRegisterInOpcode(int opcode, Operand.Register register) {
        if (highBit(register) != 0) {
            code.write(0x41);
        }
        code.write(opcode | (register.ordinal() & 7));
    }

    /** One to three bytes, highest first. */
    private void opcode(int bytes) {
        if (bytes > 0xff) {
            opcode(bytes >> Byte.SIZE);
        }
        code.write(bytes);
    }

    private void littleEndian(long value, int bytes) {
        for (int i = 0; i < bytes; i++) {
            code.write((int) (value >> (i * Byte.SIZE)));
        }
    }

    /** The fourth bit of the register's number, which goes into a prefix. */
    private static int highBit(Operand operand) {
        return number(operand) >> 3;
    }
}
