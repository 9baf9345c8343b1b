package io.fieldforge.internal.compiler.ir.dataflow;

import java.math.BigInteger;

/**
 * Rewrites a dataflow for limbs with many spare bits, in which a sum is never reduced, and a product reduces whatever it gets. Its Montgomery
 * factor is larger than that of the words outside, so a product converts each value that comes in or goes out. So does one for the operand and the result of each
 * operation that the limbs lack.
 */
public final class LazyReduction {
    /** No value is a sum of more products than this. One that would be is first multiplied by 1. */
    public static final int MAX_TERMS = 1 << 10;

    private final Dataflow flow;
    private final Dataflow result;
    private final int one;
    private final int inwards;
    private final int outwards;

    /** For each old node, its new one, and how many products that is the sum of. */
    private final int[] renumbered;

    private final int[] terms;

    private LazyReduction(Dataflow flow, BigInteger factor) {
        this.flow = flow;
        result = new Dataflow(flow.modulus());
        one = result.constant(BigInteger.ONE);
        inwards = result.constant(factor.mod(flow.modulus()));
        outwards = result.constant(factor.modInverse(flow.modulus()));
        renumbered = new int[flow.size()];
        terms = new int[flow.size()];
    }

    /** The factor is that of the limbs over that of the words. */
    public static Dataflow of(Dataflow flow, BigInteger factor) {
        LazyReduction rewriting = new LazyReduction(flow, factor);
        for (int node = 1; node < flow.size(); node++) {
            rewriting.terms[node] = 1;
            rewriting.renumbered[node] = rewriting.rewritten(node);
        }
        return rewriting.result;
    }

    private int rewritten(int node) {
        Dataflow.Op op = flow.op(node);
        int a = flow.operand(node, 0);
        int b = flow.operand(node, 1);
        return switch (op) {
            case INPUT -> times(result.input(), inwards);
            case CONSTANT -> result.constant(flow.constants().get(flow.literal(node)));
            case OUTPUT -> {
                result.output(times(renumbered[a], outwards));
                yield 0;
            }
            case INVERT, IS_ZERO, IS_ODD ->
                times(result.operation(op, times(renumbered[a], outwards), 0, 0, 0), inwards);
            case ADD, SUBTRACT -> {
                while (terms[a] + terms[b] > MAX_TERMS) {
                    int larger = terms[a] > terms[b] ? a : b;
                    renumbered[larger] = times(renumbered[larger], one);
                    terms[larger] = 1;
                }
                terms[node] = terms[a] + terms[b];
                yield result.operation(op, renumbered[a], renumbered[b], 0, 0);
            }
            case SQUARE, MULTIPLY, SUM_OF_PRODUCTS ->
                result.operation(
                        op,
                        renumbered[a],
                        renumbered[b],
                        renumbered[flow.operand(node, 2)],
                        renumbered[flow.operand(node, 3)]);
        };
    }

    private int times(int node, int constant) {
        return result.operation(Dataflow.Op.MULTIPLY, node, constant, 0, 0);
    }
}
