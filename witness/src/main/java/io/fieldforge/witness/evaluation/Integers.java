package io.fieldforge.witness.evaluation;

import com.dylibso.chicory.wasm.types.OpCode;
import io.fieldforge.witness.graph.Graph;
import io.fieldforge.witness.graph.Op;
import io.fieldforge.witness.graph.Values;
import io.fieldforge.witness.lifting.NotSpecialised;

/**
 * The integers in a procedure's locals. The lower half of a long has a known part. If the upper half is not zero, it is a node of the
 * graph, which is added to that. So an address keeps its known start, though its index depends on the inputs.
 */
final class Integers {
    static final long UNKNOWN = 1L << Integer.SIZE;

    private static final long LOWER_HALF = UNKNOWN - 1;
    private static final OpCode[] OPCODES = OpCode.values();

    private Integers() {}

    static boolean isKnown(long integer) {
        return integer >>> Integer.SIZE == 0;
    }

    static long plus(long integer, int offset) {
        return (integer & ~LOWER_HALF) | ((integer + offset) & LOWER_HALF);
    }

    static int known(long integer) {
        if (!isKnown(integer)) {
            throw new Dynamic("an integer depends on the inputs");
        }
        return (int) integer;
    }

    /** Of a value that is within the range of an int. */
    static long of(Graph graph, int value) {
        if (Values.isConstant(value)) {
            return Integer.toUnsignedLong(
                    Values.isImmediate(value)
                            ? Values.numberOf(value)
                            : graph.operators().signed(graph.residueOf(value)).intValue());
        }
        return value == Values.UNDEFINED ? UNKNOWN : (long) value << Integer.SIZE;
    }

    /** The part that depends on the inputs. */
    static int node(long integer) {
        int node = (int) (integer >>> Integer.SIZE);
        if (Values.isConstant(node)) {
            throw new Dynamic("it needs an integer that is not known");
        }
        return node == 0 ? Values.ZERO : node;
    }

    /** The boolean that an integer which is not known stands for. */
    static int condition(Graph graph, long integer) {
        if ((int) integer != 0 || !graph.isBoolean(node(integer))) {
            throw new Dynamic("it branches on an integer that depends on the inputs");
        }
        return node(integer);
    }

    /** a·aScale + b·bScale + offset. */
    static long linear(Graph graph, long a, int aScale, long b, int bScale, int offset) {
        int knownPart = (int) a * aScale + (int) b * bScale + offset;
        if (isKnown(a | b)) {
            return Integer.toUnsignedLong(knownPart);
        }
        if (aScale == 1 && b == 0) {
            return plus(a, offset);
        }
        int sum = graph.apply(
                Op.ADD,
                graph.apply(Op.MULTIPLY, node(a), graph.constant(aScale)),
                graph.apply(Op.MULTIPLY, node(b), graph.constant(bScale)));
        return plus(of(graph, sum), knownPart);
    }

    /** Only the hash of a signal's name takes 64 bits, and that never depends on the inputs. */
    static long apply(Graph graph, int opcode, long a, long b) {
        return switch (OPCODES[opcode]) {
            case I64_EQ -> flag(a == b);
            case I64_EQZ -> flag(a == 0);
            case I64_OR -> a | b;
            case I64_SHL -> a << b;
            case I32_WRAP_I64 -> a & LOWER_HALF;
            case I32_MUL -> isKnown(b) ? linear(graph, a, (int) b, 0, 0, 0) : linear(graph, b, known(a), 0, 0, 0);
            default -> onInts(OPCODES[opcode], known(a), known(b)) & LOWER_HALF;
        };
    }

    private static int onInts(OpCode opcode, int a, int b) {
        return switch (opcode) {
            case I64_EXTEND_I32_U -> a;
            case I32_EQ -> flag(a == b);
            case I32_NE -> flag(a != b);
            case I32_LT_U -> flag(Integer.compareUnsigned(a, b) < 0);
            case I32_GT_U -> flag(Integer.compareUnsigned(a, b) > 0);
            case I32_GE_U -> flag(Integer.compareUnsigned(a, b) >= 0);
            case I32_AND -> a & b;
            case I32_SHL -> a << b;
            case I32_SHR_U -> a >>> b;
            default -> throw new NotSpecialised("it uses the instruction " + opcode);
        };
    }

    private static int flag(boolean holds) {
        return holds ? 1 : 0;
    }
}
