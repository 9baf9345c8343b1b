package io.fieldforge.internal.compiler.ir.dataflow;

import io.fieldforge.internal.compiler.ir.formula.FieldType;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Records a {@link Dataflow} from operations on {@link Wire}s. What a zero or a small constant would cost falls away, so one formula serves
 * for dense and for sparse operands. Here a value is twice its node, plus one if it stands for the node's negative: negation is free.
 */
public final class Recorder {
    static final int ZERO = 0;

    /** A product with a constant up to this is done by additions. */
    private static final int MAX_SMALL = 24;

    private static final int RECENT_BITS = 12;

    private final Dataflow flow;
    private final Map<BigInteger, Integer> constants = new HashMap<>();

    /** Nodes by a hash of their operands. A collision only costs a shared result. */
    private final int[] recent = new int[1 << RECENT_BITS];

    private final int one;
    private final int nonResidue;

    /** For the prime field, and its extension in which u² is the non-residue. */
    public Recorder(FieldType type) {
        flow = new Dataflow(type.modulus());
        one = 2 * flow.constant(BigInteger.ONE);
        constants.put(BigInteger.ZERO, ZERO);
        constants.put(BigInteger.ONE, one);
        nonResidue = type instanceof FieldType.Quadratic quadratic ? value(quadratic.nonResidue()) : ZERO;
    }

    public BigInteger modulus() {
        return flow.modulus();
    }

    /** The next input, or the next two as an element of the extension. */
    public Wire input(int degree) {
        return new Wire(this, 2 * flow.input(), degree == 1 ? ZERO : 2 * flow.input());
    }

    public Wire constant(long integer) {
        return constant(List.of(BigInteger.valueOf(integer)));
    }

    /** From one coefficient or two. */
    public Wire constant(List<BigInteger> coefficients) {
        return new Wire(
                this, value(coefficients.getFirst()), coefficients.size() == 1 ? ZERO : value(coefficients.getLast()));
    }

    /** Ends the recording. Each result gives as many outputs as the degree. */
    public Dataflow finish(int degree, List<Wire> results) {
        for (Wire result : results) {
            flow.output(node(result.c0()));
            if (degree > 1) {
                flow.output(node(result.c1()));
            }
        }
        return flow;
    }

    static int negate(int a) {
        return a == ZERO ? ZERO : a ^ 1;
    }

    int nonResidue() {
        return nonResidue;
    }

    boolean isMinusOne(int a) {
        return a == negate(one);
    }

    int add(int a, int b) {
        if (a == ZERO || b == ZERO) {
            return a + b;
        }
        if (a == negate(b)) {
            return ZERO;
        }
        int low = Math.min(a, b);
        int high = Math.max(a, b);
        return operation(
                        isNegative(a) == isNegative(b) ? Dataflow.Op.ADD : Dataflow.Op.SUBTRACT,
                        low / 2,
                        high / 2,
                        0,
                        0)
                ^ (low & 1);
    }

    int multiply(int a, int b) {
        if (isSmall(a) || isSmall(b)) {
            int factor = isSmall(a) ? a : b;
            int product = times(
                    a + b - factor,
                    flow.constants().get(flow.literal(factor / 2)).intValue());
            return isNegative(factor) ? negate(product) : product;
        }
        return operation(
                        a / 2 == b / 2 ? Dataflow.Op.SQUARE : Dataflow.Op.MULTIPLY,
                        Math.min(a, b) / 2,
                        Math.max(a, b) / 2,
                        0,
                        0)
                ^ ((a ^ b) & 1);
    }

    /** a·b + c·d. */
    int sumOfProducts(int a, int b, int c, int d) {
        if (isSmall(a) || isSmall(b) || isSmall(c) || isSmall(d)) {
            return add(multiply(a, b), multiply(c, d));
        }
        int sign = (a ^ b) & 1;
        return operation(Dataflow.Op.SUM_OF_PRODUCTS, a / 2, b / 2, node((c & ~1) | (sign ^ ((c ^ d) & 1))), d / 2)
                ^ sign;
    }

    /** For a factor that is not negative. */
    int times(int a, int factor) {
        if (factor <= 1) {
            return factor == 0 ? ZERO : a;
        }
        int half = times(a, factor / 2);
        return add(add(half, half), factor % 2 == 0 ? ZERO : a);
    }

    int invert(int a) {
        return a == ZERO ? ZERO : operation(Dataflow.Op.INVERT, a / 2, 0, 0, 0) ^ (a & 1);
    }

    int isZero(int a) {
        return a == ZERO ? one : operation(Dataflow.Op.IS_ZERO, a / 2, 0, 0, 0);
    }

    int isOdd(int a) {
        return a == ZERO ? ZERO : operation(Dataflow.Op.IS_ODD, node(a), 0, 0, 0);
    }

    private int value(BigInteger integer) {
        BigInteger residue = integer.mod(modulus());
        BigInteger magnitude = residue.min(modulus().subtract(residue));
        int value = constants.computeIfAbsent(magnitude, _ -> 2 * flow.constant(magnitude));
        return magnitude.equals(residue) ? value : negate(value);
    }

    /** A node that has this value, with its sign. */
    private int node(int a) {
        return isNegative(a) ? operation(Dataflow.Op.SUBTRACT, 0, a / 2, 0, 0) / 2 : a / 2;
    }

    private int operation(Dataflow.Op op, int a, int b, int c, int d) {
        int place = (((op.ordinal() * 31 + a) * 8191 + b + 127 * (c + 3 * d)) * 0x9e3779b9)
                >>> (Integer.SIZE - RECENT_BITS);
        if (!flow.is(recent[place], op, a, b, c, d)) {
            recent[place] = flow.operation(op, a, b, c, d);
        }
        return 2 * recent[place];
    }

    private boolean isSmall(int a) {
        if (flow.op(a / 2) != Dataflow.Op.CONSTANT) {
            return false;
        }
        BigInteger constant = flow.constants().get(flow.literal(a / 2));
        return constant.bitLength() < Byte.SIZE && constant.intValue() <= MAX_SMALL;
    }

    private static boolean isNegative(int a) {
        return a % 2 == 1;
    }
}
