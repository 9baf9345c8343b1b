package io.fieldforge.witness.graph;

import static io.fieldforge.witness.graph.Op.ADD;
import static io.fieldforge.witness.graph.Op.AND;
import static io.fieldforge.witness.graph.Op.BIT;
import static io.fieldforge.witness.graph.Op.EQUAL;
import static io.fieldforge.witness.graph.Op.MULTIPLY;
import static io.fieldforge.witness.graph.Op.SHIFT_RIGHT;
import static io.fieldforge.witness.graph.Values.ONE;
import static io.fieldforge.witness.graph.Values.UNDEFINED;
import static io.fieldforge.witness.graph.Values.ZERO;

import java.math.BigInteger;

/**
 * Makes the node for an operation, or finds something cheaper that is equal for every input. Most rules serve circuits' commonest
 * job: taking a value apart into bits, asserting that each is a bit, and asserting that they add up to it.
 */
final class Simplifier {
    private static final int MINUS_ONE = Values.immediate(-1);

    private final Graph graph;
    private final int bits;

    /** The constant 2^k for each k that has been needed. */
    private final int[] powers;

    Simplifier(Graph graph, int bits) {
        this.graph = graph;
        this.bits = bits;
        powers = new int[bits];
    }

    /** At most one operand is a constant. */
    int apply(Op op, int a, int b) {
        if (Values.isConstant(a) && commutes(op)) {
            return graph.apply(op, b, a);
        }
        boolean booleans = graph.isBoolean(a) && graph.isBoolean(b);
        int simpler = switch (op) {
            case ADD -> b == ZERO ? a : lowerBits(a, b);
            case SUBTRACT ->
                a == b ? ZERO : Values.isConstant(b) ? graph.apply(ADD, a, graph.apply(op, ZERO, b)) : UNDEFINED;
            case MULTIPLY -> booleans ? graph.apply(AND, a, b) : multiply(a, b);
            case POWER -> Values.isConstant(b) ? power(a, graph.residueOf(b)) : UNDEFINED;
            case QUOTIENT -> log(b) < 0 ? UNDEFINED : graph.apply(SHIFT_RIGHT, a, Values.immediate(log(b)));
            case REMAINDER -> log(b) < 0 ? UNDEFINED : graph.apply(AND, a, mask(log(b)));
            case SHIFT_LEFT, SHIFT_RIGHT, XOR -> b == ZERO ? a : UNDEFINED;
            case AND -> b == ZERO ? ZERO : b == ONE ? lowestBit(a) : a == b ? a : UNDEFINED;
            case OR -> b == ZERO || a == b ? a : booleans && b == ONE ? ONE : UNDEFINED;
            case EQUAL -> a == b ? ONE : equal(a, b);
            case TO_INT -> graph.isBoolean(a) ? a : UNDEFINED;
            default -> UNDEFINED;
        };
        if (simpler != UNDEFINED) {
            return simpler;
        }
        boolean isBoolean = switch (op) {
            case BIT, EQUAL, LESS -> true;
            case AND, OR, XOR -> booleans;
            default -> false;
        };
        return graph.node(op, a, b, ZERO, isBoolean);
    }

    /** The condition is a boolean. */
    int select(int condition, int then, int otherwise) {
        if (then == otherwise || Values.isConstant(condition)) {
            return condition == ZERO ? otherwise : then;
        }
        if (then == UNDEFINED || otherwise == UNDEFINED) {
            return UNDEFINED;
        }
        if (isNegation(condition)) {
            return select(graph.a(condition), otherwise, then);
        }
        if (then == ONE && otherwise == ZERO) {
            return condition;
        }
        // Where the two are equal, either will do.
        if (graph.is(condition, EQUAL) && graph.a(condition) == then && graph.b(condition) == otherwise) {
            return otherwise;
        }
        return graph.node(Op.SELECT, condition, then, otherwise, graph.isBoolean(then) && graph.isBoolean(otherwise));
    }

    private static boolean commutes(Op op) {
        return op == ADD || op == MULTIPLY || op == AND || op == Op.OR || op == Op.XOR || op == EQUAL;
    }

    private int multiply(int a, int b) {
        if (b == ZERO || isBitLessOne(b, a) || isBitLessOne(a, b)) {
            return ZERO;
        }
        return b == ONE ? a : UNDEFINED;
    }

    private boolean isBitLessOne(int value, int bit) {
        return graph.isBoolean(bit) && graph.is(value, ADD) && graph.a(value) == bit && graph.b(value) == MINUS_ONE;
    }

    /** The lowest k bits of x, plus bit k times 2^k, are its lowest k + 1 bits. */
    private int lowerBits(int sum, int term) {
        if (!graph.is(term, MULTIPLY) || !graph.is(graph.a(term), BIT)) {
            return UNDEFINED;
        }
        int x = graph.a(graph.a(term));
        int k = Values.numberOf(graph.b(graph.a(term)));
        boolean follows = k + 1 < bits
                && graph.b(term) == power(k)
                && graph.is(sum, k == 1 ? BIT : AND)
                && graph.a(sum) == x
                && graph.b(sum) == (k == 1 ? ZERO : mask(k));
        return follows ? graph.apply(AND, x, mask(k + 1)) : UNDEFINED;
    }

    private int lowestBit(int a) {
        if (graph.isBoolean(a)) {
            return a;
        }
        if (graph.is(a, SHIFT_RIGHT) && Values.isImmediate(graph.b(a))) {
            int k = Values.numberOf(graph.b(a));
            if (k >= 0 && k < bits) {
                return graph.apply(BIT, graph.a(a), graph.b(a));
            }
        }
        return graph.apply(BIT, a, ZERO);
    }

    private int equal(int a, int b) {
        if (b == ONE && graph.isBoolean(a)) {
            return a;
        }
        return b == ZERO && isNegation(a) ? graph.a(a) : UNDEFINED;
    }

    private boolean isNegation(int value) {
        return graph.is(value, EQUAL) && graph.b(value) == ZERO && graph.isBoolean(graph.a(value));
    }

    private int power(int base, BigInteger exponent) {
        int result = ONE;
        for (int bit = exponent.bitLength() - 1; bit >= 0; bit--) {
            result = graph.apply(MULTIPLY, result, result);
            result = exponent.testBit(bit) ? graph.apply(MULTIPLY, result, base) : result;
        }
        return result;
    }

    /** k for the constant 2^k, and else −1. */
    private int log(int value) {
        return Values.isConstant(value) && graph.residueOf(value).bitCount() == 1
                ? graph.residueOf(value).getLowestSetBit()
                : -1;
    }

    private int power(int k) {
        if (powers[k] == UNDEFINED) {
            powers[k] = graph.constant(BigInteger.ONE.shiftLeft(k));
        }
        return powers[k];
    }

    private int mask(int k) {
        return graph.apply(ADD, power(k), MINUS_ONE);
    }
}
