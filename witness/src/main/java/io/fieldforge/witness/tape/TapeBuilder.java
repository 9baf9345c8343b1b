package io.fieldforge.witness.tape;

import io.fieldforge.spi.Watch;
import io.fieldforge.spi.words.WordArithmetic;
import io.fieldforge.witness.graph.Graph;
import io.fieldforge.witness.graph.Op;
import io.fieldforge.witness.graph.Region;
import io.fieldforge.witness.graph.Values;
import io.fieldforge.witness.lifting.Ints;
import io.fieldforge.witness.lifting.NotSpecialised;
import java.math.BigInteger;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Gives each node of a graph a register for as long as it is needed. The last one freed is taken first, so few are in use, and stay in the cache. */
public final class TapeBuilder {
    private static final int MAX_REGISTERS = 1 << 24;

    private final Graph graph;
    private final int[] wires;
    private final int[] order;
    private final Ints code;
    private final List<BigInteger> constants = new ArrayList<>();
    private final Map<Integer, Integer> constantRegisters = new HashMap<>();
    private final SequencedMap<IntBuffer, Integer> lists = new LinkedHashMap<>();
    private final List<Region> regions = new ArrayList<>();
    private final BigInteger montgomeryFactor;

    /** For each node, how many reads of it are still to come, and its register. */
    private final int[] reads;

    private final int[] registers;

    /** For each node its first wire, and for each wire the next of the same node, both counted from 1. */
    private final int[] firstWire;

    private final int[] nextWire;
    private final Ints free = new Ints();
    private final IntConsumer release = this::release;
    private int registerCount;

    private TapeBuilder(Graph graph, int[] wires) {
        this.graph = graph;
        this.wires = wires;
        order = Schedule.of(graph, wires);
        code = new Ints(3 * (order.length + wires.length));
        reads = new int[graph.size()];
        registers = new int[graph.size()];
        firstWire = new int[graph.size()];
        nextWire = new int[wires.length];
        montgomeryFactor = WordArithmetic.factor(graph.operators().modulus());
    }

    public static Tape build(Graph graph, int[] wires, int pages, Watch watch) {
        TapeBuilder builder = new TapeBuilder(graph, wires);
        watch.checkpoint();
        builder.countReads();
        watch.checkpoint();
        builder.emitAll();
        return new Tape(
                graph.operators().modulus(),
                builder.code.toArray(),
                builder.registerCount,
                wires.length,
                builder.constants,
                builder.lists.keySet().stream().map(IntBuffer::array).toList(),
                graph.texts(),
                builder.regions,
                pages);
    }

    /** It also gives the constants their registers, which come before all others. */
    private void countReads() {
        registerOf(Values.ZERO);
        IntConsumer count = value -> {
            if (Values.isConstant(value)) {
                registerOf(value);
            } else {
                reads[Values.indexOf(value)]++;
            }
        };
        for (int node : order) {
            Schedule.forOperands(graph, node, count);
        }
        for (int wire = wires.length - 1; wire >= 0; wire--) {
            if (Values.isConstant(wires[wire])) {
                emit(Op.OUTPUT, 0, registerOf(wires[wire]), wire);
            } else {
                nextWire[wire] = firstWire[Values.indexOf(wires[wire])];
                firstWire[Values.indexOf(wires[wire])] = wire + 1;
            }
        }
        registerCount = Registers.SCRATCH + constants.size();
    }

    private void emitAll() {
        for (int from = 0, to; from < order.length; from = to) {
            to = endOfInversions(from);
            if (to > from) {
                emitInversions(Arrays.copyOfRange(order, from, to));
            } else {
                emit(order[to++]);
            }
            for (int i = from; i < to; i++) {
                finish(order[i]);
            }
        }
    }

    /** An inversion that has no register for its operand yet needs one before it in the same run. */
    private int endOfInversions(int from) {
        int to = from;
        while (to < order.length && graph.op(order[to]) == Op.INVERSE && registerOf(graph.a(order[to])) != 0) {
            to++;
        }
        return to;
    }

    private void emitInversions(int[] nodes) {
        int sources = list(IntStream.of(nodes).map(graph::a).toArray());
        IntStream.of(nodes).forEach(this::allocate);
        emit(Op.INVERT_ALL, 0, sources, list(nodes));
    }

    private void emit(int node) {
        Op op = graph.op(node);
        int source = Schedule.source(graph, node);
        int a = graph.a(source);
        int b = graph.b(source);
        int result = allocate(node);
        switch (op) {
            case INPUT -> emit(op, result, Values.numberOf(a), 0);
            case RESULT, BIT, LOG_TEXT -> emit(op, result, registerOf(a), Values.numberOf(b));
            case LOOKUP -> emit(op, result, registerOf(a), list(graph.listOf(node)));
            case REGION -> {
                emit(op, result, registerOf(a), list(graph.listOf(node))).add(regions.size());
                regions.add(graph.regionOf(node));
            }
            case SELECT -> emit(op, result, registerOf(a), registerOf(b)).add(registerOf(graph.c(node)));
            case MULTIPLY -> emit(Values.isConstant(b) ? Op.SCALE : op, result, registerOf(a), registerOf(b));
            default -> emit(source == node ? op : Op.GUARD_EQUAL, result, registerOf(a), registerOf(b));
        }
    }

    /** Writes a node's wires, and frees the registers that nothing reads any more. */
    private void finish(int node) {
        int index = Values.indexOf(node);
        for (int wire = firstWire[index]; wire > 0; wire = nextWire[wire - 1]) {
            emit(Op.OUTPUT, 0, registers[index], wire - 1);
        }
        Schedule.forOperands(graph, node, release);
        if (reads[index] == 0) {
            free.add(registers[index]);
        }
    }

    private void release(int value) {
        if (!Values.isConstant(value) && --reads[Values.indexOf(value)] == 0) {
            free.add(registers[Values.indexOf(value)]);
        }
    }

    private int allocate(int node) {
        if (registerCount >= MAX_REGISTERS) {
            throw new NotSpecialised("it needs too many values at once");
        }
        registers[Values.indexOf(node)] = free.size() > 0 ? free.removeLast() : registerCount++;
        return registers[Values.indexOf(node)];
    }

    private int registerOf(int value) {
        if (!Values.isConstant(value)) {
            return registers[Values.indexOf(value)];
        }
        // Every operand that a node lacks is zero, so that comes first and is not looked up.
        if (value == Values.ZERO && !constants.isEmpty()) {
            return Registers.SCRATCH;
        }
        return constantRegisters.computeIfAbsent(value, _ -> {
            BigInteger residue = graph.residueOf(value);
            constants.add(residue);
            constants.add(
                    residue.multiply(montgomeryFactor).mod(graph.operators().modulus()));
            return Registers.SCRATCH + constants.size() - 2;
        });
    }

    private int list(int[] values) {
        return lists.computeIfAbsent(
                IntBuffer.wrap(IntStream.of(values).map(this::registerOf).toArray()), _ -> lists.size());
    }

    private Ints emit(Op op, int result, int a, int b) {
        return code.add(result << Byte.SIZE | op.ordinal()).add(a).add(b);
    }
}
