package io.fieldforge.internal.compiler.target.x86;

import io.fieldforge.internal.compiler.ir.lanes.LaneOp;
import io.fieldforge.internal.compiler.ir.lanes.LaneProgram;

/** Encodes instructions on whole vector registers: with a VEX prefix for AVX2, and an EVEX prefix for AVX-512. */
record VectorAssembler(Assembler code, VectorUnit unit) {
    private static final int QUARTER_BYTES = 16;
    private static final int SWAP_HALVES = 0b10_11_00_01;

    /** The truth table of "second ? third : first". */
    private static final int SELECT = 0xb8;

    private static final Operand.Vector UNUSED = new Operand.Vector(0);

    /** The mask register that a comparison of AVX-512 goes through. Its number is encoded as a vector's is. */
    private static final Operand.Vector MASK = new Operand.Vector(1);

    /**
     * The fields of an instruction, as Intel's manual lists them.
     *
     * @param prefix 1 for 66 and 2 for F3
     * @param map 1 for 0F, 2 for 0F38 and 3 for 0F3A
     * @param wide the bit W under EVEX; it is zero under VEX
     */
    private record Opcode(int prefix, int map, int value, int wide) {
        static Opcode onWords(int map, int value) {
            return new Opcode(1, map, value, 1);
        }

        static Opcode onHalves(int map, int value) {
            return new Opcode(1, map, value, 0);
        }
    }

    /** Whether the instruction reads its target too, as the step's first operand. */
    static boolean overwritesFirst(LaneOp op) {
        return op == LaneOp.SELECT || op == LaneOp.ADD_LOW_PRODUCT || op == LaneOp.ADD_HIGH_PRODUCT;
    }

    /** Whether the step's last operand may be in memory. A byte after the address would upset the distance to a label. */
    static boolean readsMemory(LaneProgram.Step step) {
        return step.operands().size() > 1 && step.op() != LaneOp.SELECT;
    }

    void load(Operand.Vector target, Operand source) {
        emit(new Opcode(2, 1, 0x6f, 1), target, UNUSED, source, unit.bytes());
    }

    void store(Operand target, Operand.Vector source) {
        emit(new Opcode(2, 1, 0x7f, 1), source, UNUSED, target, unit.bytes());
    }

    /** Puts one word of memory into every lane. */
    void broadcast(Operand.Vector target, Operand word) {
        emit(Opcode.onWords(2, 0x59), target, UNUSED, word, Long.BYTES);
    }

    /** Puts two words of memory into a quarter of a register. The first quarter overwrites the others, so as not to wait for them. */
    void loadQuarter(Operand.Vector target, int quarter, Operand.Memory words) {
        if (quarter == 0) {
            emit(ofAvx512(Opcode.onHalves(2, 0x5a)), target, UNUSED, words, QUARTER_BYTES);
        } else {
            emit(ofAvx512(Opcode.onHalves(3, 0x38)), target, target, words, QUARTER_BYTES);
            code.bytes(quarter);
        }
    }

    void storeQuarter(Operand.Memory words, Operand.Vector source, int quarter) {
        emit(ofAvx512(Opcode.onHalves(3, 0x39)), source, UNUSED, words, QUARTER_BYTES);
        code.bytes(quarter);
    }

    /** Each two lanes become the first of those of the left, and the first of those of the right. */
    void interleaveLower(Operand.Vector target, Operand.Vector left, Operand right) {
        emit(Opcode.onWords(1, 0x6c), target, left, right, unit.bytes());
    }

    /** As {@link #interleaveLower}, with the second of each two. */
    void interleaveUpper(Operand.Vector target, Operand.Vector left, Operand right) {
        emit(Opcode.onWords(1, 0x6d), target, left, right, unit.bytes());
    }

    /** In each quarter, the halves of lane {@code part} of the left and of the right take turns. */
    void interleaveHalves(Operand.Vector target, Operand.Vector left, Operand.Vector right, int part) {
        emit(Opcode.onHalves(1, part == 0 ? 0x62 : 0x6a), target, left, right, unit.bytes());
    }

    /** In AVX2, whose registers have two: quarter {@code part} of the left, and then that of the right. */
    void joinQuarters(Operand.Vector target, Operand.Vector left, Operand.Vector right, int part) {
        emit(Opcode.onHalves(3, 0x46), target, left, right, unit.bytes());
        code.bytes(part == 0 ? 0x20 : 0x31);
    }

    /** In AVX-512: quarters {@code part} and {@code part} + 2 of the left, and then those of the right. */
    void everyOtherQuarter(Operand.Vector target, Operand.Vector left, Operand.Vector right, int part) {
        emit(ofAvx512(Opcode.onWords(3, 0x43)), target, left, right, unit.bytes());
        code.bytes(part == 0 ? 0x88 : 0xdd);
    }

    /** Each half of a lane becomes the half of the source that the order numbers there. */
    void permuteHalves(Operand.Vector target, Operand.Vector order, Operand source) {
        emit(Opcode.onHalves(2, 0x36), target, order, source, unit.bytes());
    }

    /** Spares the code that follows the cost of half-used registers. */
    void zeroUpper() {
        code.bytes(0xc5, 0xf8, 0x77);
    }

    /** An operation of one operand. */
    void apply(LaneOp op, Operand.Vector target, Operand.Vector source, int bits) {
        switch (op) {
            case SWAP_HALVES -> emit(Opcode.onHalves(1, 0x70), target, UNUSED, source, 1);
            case SHIFT_LEFT -> shift(Opcode.onWords(1, 0x73), 6, target, source);
            case SHIFT_RIGHT -> shift(Opcode.onWords(1, 0x73), 2, target, source);
            case SHIFT_RIGHT_SIGNED -> shift(ofAvx512(Opcode.onWords(1, 0x72)), 4, target, source);
            case SHIFT_HALVES_RIGHT -> shift(Opcode.onHalves(1, 0x72), 2, target, source);
            default -> throw new IllegalArgumentException(op + " does not take one operand");
        }
        code.bytes(op == LaneOp.SWAP_HALVES ? SWAP_HALVES : bits);
    }

    /** An operation of two operands, or of the target and two more. */
    void apply(LaneOp op, Operand.Vector target, Operand.Vector left, Operand right) {
        boolean throughMask = op == LaneOp.GREATER && unit == VectorUnit.AVX512;
        emit(opcodeOf(op), throughMask ? MASK : target, left, right, unit.bytes());
        if (throughMask) {
            emit(new Opcode(2, 2, 0x38, 1), target, UNUSED, MASK, 1);
        } else if (op == LaneOp.SELECT) {
            code.bytes(SELECT);
        }
    }

    private Opcode opcodeOf(LaneOp op) {
        return switch (op) {
            case ADD -> Opcode.onWords(1, 0xd4);
            case SUBTRACT -> Opcode.onWords(1, 0xfb);
            case AND -> Opcode.onWords(1, 0xdb);
            case OR -> Opcode.onWords(1, 0xeb);
            case XOR -> Opcode.onWords(1, 0xef);
            case GREATER -> Opcode.onWords(2, 0x37);
            case MULTIPLY_LOWER_HALVES -> Opcode.onWords(1, 0xf4);
            case MULTIPLY_SIGNED_LOWER_HALVES -> Opcode.onWords(2, 0x28);
            case ADD_HALVES -> Opcode.onHalves(1, 0xfe);
            case SUBTRACT_HALVES -> Opcode.onHalves(1, 0xfa);
            case MIN_HALVES -> Opcode.onHalves(2, 0x3b);
            case MULTIPLY_HALVES -> Opcode.onHalves(2, 0x40);
            case SELECT -> ofAvx512(Opcode.onWords(3, 0x25));
            case ADD_LOW_PRODUCT -> ofAvx512(Opcode.onWords(2, 0xb4));
            case ADD_HIGH_PRODUCT -> ofAvx512(Opcode.onWords(2, 0xb5));
            default -> throw new IllegalArgumentException(op + " does not take two operands");
        };
    }

    private Opcode ofAvx512(Opcode opcode) {
        if (unit != VectorUnit.AVX512) {
            throw new IllegalArgumentException(unit + " lacks " + opcode);
        }
        return opcode;
    }

    /** Shifts share opcodes, and tell themselves apart where others have their target. */
    private void shift(Opcode opcode, int kind, Operand.Vector target, Operand.Vector source) {
        emit(opcode, new Operand.Vector(kind), target, source, 1);
    }

    /** The prefixes hold the upper bits of register numbers, and all of the second, inverted. EVEX counts short offsets in operands. */
    private void emit(Opcode opcode, Operand.Vector first, Operand.Vector second, Operand third, int thirdBytes) {
        int a = ~first.number();
        int b = ~second.number();
        int c = ~Assembler.number(third);
        int upperBits = bit(a, 3) << 7 | bit(c, 4) << 6 | bit(c, 3) << 5 | opcode.map;
        int middle = (b & 15) << 3 | 1 << 2 | opcode.prefix;
        if (unit == VectorUnit.AVX512) {
            code.bytes(0x62, upperBits | bit(a, 4) << 4, opcode.wide << 7 | middle, 0x40 | bit(b, 4) << 3);
        } else if (opcode.map == 1 && bit(c, 3) == 1) {
            code.bytes(0xc5, bit(a, 3) << 7 | middle);
        } else {
            code.bytes(0xc4, upperBits, middle);
        }
        code.bytes(opcode.value);
        code.operands(first.number(), third, unit == VectorUnit.AVX512 ? thirdBytes : 1);
    }

    private static int bit(int number, int position) {
        return number >> position & 1;
    }
}
