package io.fieldforge.witness.graph;

import static io.fieldforge.witness.graph.Values.ONE;
import static io.fieldforge.witness.graph.Values.UNDEFINED;
import static io.fieldforge.witness.graph.Values.ZERO;

import io.fieldforge.witness.lifting.NotSpecialised;
import java.math.BigInteger;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Nodes in the order of their making, so each follows its operands. Operations on constants are folded, and make none. */
public final class Graph {
    private static final int PAGE_BITS = 12;
    private static final int NODE_INTS = 4;
    private static final int BOOLEAN = 1 << 8;

    /** A larger constant takes about as much memory as so many nodes. */
    private static final int NODES_PER_CONSTANT = 4;

    private final Operators operators;
    private final Simplifier simplifier;
    private final int maxNodes;

    /** A node is its operation with its flag, and three operands. Pages spare the copies of an array that grows. */
    private int[][] pages = new int[1][];

    private int size = 1;
    private final List<BigInteger> constants = new ArrayList<>();
    private final Map<BigInteger, Integer> byConstant = new HashMap<>();
    private final List<int[]> lists = new ArrayList<>();
    private final Map<IntBuffer, Integer> byList = new HashMap<>();
    private long listed;
    private final List<String> texts = new ArrayList<>();
    private final List<Region> regions = new ArrayList<>();

    /** Recent operations, each with its two operands and its result. A new one replaces whichever had its place. */
    private final int[] recent;

    /** It remembers 2^memoBits operations, so that one which comes again is neither folded nor run twice. */
    public Graph(Operators operators, int maxNodes, int memoBits) {
        this.operators = operators;
        this.maxNodes = maxNodes;
        recent = new int[NODE_INTS << memoBits];
        simplifier = new Simplifier(this, operators.modulus().bitLength());
    }

    public Operators operators() {
        return operators;
    }

    /** Node 0 does not exist. */
    public int size() {
        return size;
    }

    public int constant(long number) {
        return Values.fitsImmediate(number)
                ? Values.immediate((int) number)
                : constant(operators.residue(BigInteger.valueOf(number)));
    }

    public int constant(BigInteger residue) {
        BigInteger signed = operators.signed(residue);
        if (signed.bitLength() <= 30) {
            return Values.immediate(signed.intValue());
        }
        return byConstant.computeIfAbsent(residue, _ -> {
            requireRoom();
            constants.add(residue);
            return Values.ofConstant(constants.size() - 1);
        });
    }

    public BigInteger residueOf(int constant) {
        return Values.isImmediate(constant)
                ? operators.residue(BigInteger.valueOf(Values.numberOf(constant)))
                : constants.get(Values.indexOf(constant));
    }

    public int apply(Op op, int a, int b) {
        if (Values.isImmediate(a & b)) {
            long result = Small.apply(op, Values.numberOf(a), Values.numberOf(b));
            if (result != Small.WIDE) {
                return constant(result);
            }
        }
        return a == UNDEFINED || b == UNDEFINED ? UNDEFINED : remembered(op, a, b);
    }

    public int not(int value) {
        return apply(Op.EQUAL, value, ZERO);
    }

    /** 1 for any value but zero. */
    public int truth(int value) {
        return Values.isConstant(value) ? (value == ZERO ? ZERO : ONE) : isBoolean(value) ? value : not(not(value));
    }

    public int select(int condition, int then, int otherwise) {
        return simplifier.select(condition, then, otherwise);
    }

    public int lookup(int index, int[] table) {
        return node(Op.LOOKUP, index, list(table), ZERO, IntStream.of(table).allMatch(this::isBoolean));
    }

    public int input(int index) {
        return node(Op.INPUT, Values.immediate(index), ZERO, ZERO, false);
    }

    public void guard(int holds) {
        if (holds != ONE) {
            node(Op.GUARD, holds, ZERO, ZERO, false);
        }
    }

    public void log(int condition, int value) {
        node(Op.LOG_VALUE, condition, value, ZERO, false);
    }

    public void log(int condition, String text) {
        texts.add(text);
        node(Op.LOG_TEXT, condition, Values.immediate(texts.size() - 1), ZERO, false);
    }

    /** Returns the value of each of the region's outputs. */
    public int[] run(int condition, Region region, int[] inputs) {
        regions.add(region);
        int run = node(Op.REGION, condition, list(inputs), Values.immediate(regions.size() - 1), false);
        return IntStream.range(0, region.outputs().length)
                .map(i -> node(Op.RESULT, run, Values.immediate(i), ZERO, false))
                .toArray();
    }

    /** Undoes an attempt, from the size that the graph had. Its other nodes are harmless, since nothing needs them. */
    public void dropEffects(int from) {
        for (int node = from; node < size; node++) {
            if (op(Values.ofNode(node)).isEffect()) {
                pages[node >> PAGE_BITS][place(node)] = Op.INPUT.ordinal();
            }
        }
    }

    public Op op(int node) {
        return Op.of(field(node, 0) & (BOOLEAN - 1));
    }

    /** Whether a value is a node with that operation. */
    public boolean is(int value, Op op) {
        return !Values.isConstant(value) && value != UNDEFINED && op(value) == op;
    }

    public int a(int node) {
        return field(node, 1);
    }

    public int b(int node) {
        return field(node, 2);
    }

    public int c(int node) {
        return field(node, 3);
    }

    /** Whether a value is 0 or 1 for every input. */
    public boolean isBoolean(int value) {
        return Values.isConstant(value)
                ? value == ZERO || value == ONE
                : value != UNDEFINED && (field(value, 0) & BOOLEAN) != 0;
    }

    /** The list that a node reads. */
    public int[] listOf(int node) {
        return lists.get(Values.numberOf(b(node)));
    }

    public List<String> texts() {
        return texts;
    }

    public Region regionOf(int node) {
        return regions.get(Values.numberOf(c(node)));
    }

    int node(Op op, int a, int b, int c, boolean isBoolean) {
        if (a == UNDEFINED || b == UNDEFINED) {
            throw new NotSpecialised("it needs a variable that has no value");
        }
        int page = size >> PAGE_BITS;
        if (page == pages.length) {
            pages = Arrays.copyOf(pages, 2 * page);
        }
        if (pages[page] == null) {
            requireRoom();
            pages[page] = new int[NODE_INTS << PAGE_BITS];
        }
        int[] nodes = pages[page];
        int at = place(size);
        nodes[at] = op.ordinal() | (isBoolean ? BOOLEAN : 0);
        nodes[at + 1] = a;
        nodes[at + 2] = b;
        nodes[at + 3] = c;
        return Values.ofNode(size++);
    }

    private int remembered(Op op, int a, int b) {
        int hash = (a * 0x9e3779b1 + b) * 0x85ebca6b + op.ordinal() * 0x27d4eb2f;
        int at = (hash ^ hash >>> 15) * NODE_INTS & (recent.length - 1);
        if (recent[at] == op.ordinal() && recent[at + 1] == a && recent[at + 2] == b) {
            return recent[at + 3];
        }
        int result = Values.isConstant(a) && Values.isConstant(b)
                ? constant(operators.apply(op, residueOf(a), residueOf(b)))
                : simplifier.apply(op, a, b);
        recent[at] = op.ordinal();
        recent[at + 1] = a;
        recent[at + 2] = b;
        recent[at + 3] = result;
        return result;
    }

    private int list(int[] values) {
        return Values.immediate(byList.computeIfAbsent(IntBuffer.wrap(values), _ -> {
            listed += values.length;
            requireRoom();
            lists.add(values);
            return lists.size() - 1;
        }));
    }

    private void requireRoom() {
        if (size + (long) NODES_PER_CONSTANT * constants.size() + listed / NODE_INTS > maxNodes) {
            throw new NotSpecialised("its work does not fit the limit on memory");
        }
    }

    private int field(int node, int which) {
        int index = Values.indexOf(node);
        return pages[index >> PAGE_BITS][place(index) + which];
    }

    private static int place(int index) {
        return (index & ((1 << PAGE_BITS) - 1)) * NODE_INTS;
    }
}
