package io.fieldforge.internal.compiler.ir.dataflow;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * A function from some elements of a prime field to some others, as tens of thousands of operations with no branch. A formula of that
 * length would outgrow every instruction cache and compiler, so it is never printed: a {@link Timetable} orders it for an interpreter.
 *
 * <p>A node reads only nodes before it. Node 0 is zero, and stands for each operand that an operation lacks.
 */
public final class Dataflow {
    /** The operands of a node. */
    static final int OPERANDS = 4;

    private static final Op[] OPS = Op.values();

    /** A node is its operation, its operands and its literal. */
    private static final int NODE = OPERANDS + 2;

    private final BigInteger modulus;
    private final List<BigInteger> constants = new ArrayList<>();
    private int[] nodes = new int[1024 * NODE];
    private int size;
    private int inputs;
    private int outputs;
    private int products;

    /** What a node computes from its operands a, b, c and d. */
    public enum Op {
        /** The input that the literal numbers. */
        INPUT,
        /** The constant that the literal numbers. */
        CONSTANT,
        /** Makes a the result that the literal numbers. */
        OUTPUT,
        ADD,
        SUBTRACT,
        /** a·b, where b is a. */
        SQUARE,
        MULTIPLY,
        /** a·b + c·d. */
        SUM_OF_PRODUCTS,
        /** 1/a, or zero for zero. */
        INVERT,
        /** 1 if a is zero, else 0. */
        IS_ZERO,
        /** The lowest bit of a, as an integer under p. */
        IS_ODD;

        /** Whether it costs next to nothing beside a product. */
        public boolean isLight() {
            return compareTo(SUBTRACT) <= 0;
        }

        public boolean isProduct() {
            return !isLight() && compareTo(SUM_OF_PRODUCTS) <= 0;
        }
    }

    Dataflow(BigInteger modulus) {
        this.modulus = modulus;
        constant(BigInteger.ZERO);
    }

    public BigInteger modulus() {
        return modulus;
    }

    public int inputs() {
        return inputs;
    }

    public int outputs() {
        return outputs;
    }

    public List<BigInteger> constants() {
        return Collections.unmodifiableList(constants);
    }

    /** Those that were recorded, squares included. */
    public int products() {
        return products;
    }

    int size() {
        return size;
    }

    Op op(int node) {
        return OPS[nodes[node * NODE]];
    }

    int operand(int node, int index) {
        return nodes[node * NODE + 1 + index];
    }

    int literal(int node) {
        return nodes[node * NODE + 1 + OPERANDS];
    }

    int input() {
        return append(Op.INPUT, 0, 0, 0, 0, inputs++);
    }

    int constant(BigInteger value) {
        constants.add(value);
        return append(Op.CONSTANT, 0, 0, 0, 0, constants.size() - 1);
    }

    void output(int node) {
        append(Op.OUTPUT, node, 0, 0, 0, outputs++);
    }

    int operation(Op op, int a, int b, int c, int d) {
        products += op == Op.SUM_OF_PRODUCTS ? 2 : op.isProduct() ? 1 : 0;
        return append(op, a, b, c, d, 0);
    }

    boolean is(int node, Op op, int a, int b, int c, int d) {
        int at = node * NODE;
        return nodes[at] == op.ordinal()
                && nodes[at + 1] == a
                && nodes[at + 2] == b
                && nodes[at + 3] == c
                && nodes[at + 4] == d;
    }

    private int append(Op op, int a, int b, int c, int d, int literal) {
        int at = size * NODE;
        if (at == nodes.length) {
            nodes = Arrays.copyOf(nodes, 2 * at);
        }
        nodes[at] = op.ordinal();
        nodes[at + 1] = a;
        nodes[at + 2] = b;
        nodes[at + 3] = c;
        nodes[at + 4] = d;
        nodes[at + 5] = literal;
        return size++;
    }
}
