package io.fieldforge.witness.evaluation;

import io.fieldforge.witness.graph.Graph;
import io.fieldforge.witness.graph.Op;
import io.fieldforge.witness.graph.Values;
import io.fieldforge.witness.lifting.Ints;
import java.util.HashSet;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * An array whose index depends on the inputs. The module does not say where an array ends, so this takes the cells that it could
 * have, and guards the index. An input whose index is past those is left to the module.
 */
final class Indexing {
    private static final int MAX_READ = 1 << 20;

    /** A write makes a node for each cell, and an array of signals seems to run on through all later ones. */
    private static final int MAX_WRITTEN_SIGNALS = 1 << 12;

    /** Likewise, an array of components seems to run on through the module's other integers. */
    private static final int MAX_LOADED = 1 << 14;

    private static final long NOWHERE = -(1L << 40);

    private final Interpreter interpreter;
    private final Graph graph;
    private final CellMemory memory;

    /** The lookups that stand for integers from memory, such as the address of one of several components. */
    private final Set<Integer> loaded = new HashSet<>();

    /** The address for each value of an index, from 0. */
    private record Place(int index, IntToLongFunction address) {}

    Indexing(Interpreter interpreter) {
        this.interpreter = interpreter;
        graph = interpreter.graph;
        memory = interpreter.memory;
    }

    int read(long address) {
        Place place = placeOf(address);
        int[] cells = guarded(place, MAX_READ, memory.stackPointer(), this::hasValue);
        return graph.lookup(place.index, IntStream.of(cells).map(memory::read).toArray());
    }

    long load(long address, int bytes) {
        if (bytes != Integer.BYTES) {
            throw new Dynamic("it loads something unusual from a place that depends on the inputs");
        }
        Place place = placeOf(address);
        int[] table = IntStream.of(guarded(place, MAX_LOADED, memory.stackPointer(), memory::isKnown))
                .map(each -> (int) memory.load(each, bytes))
                .map(graph::constant)
                .toArray();
        int lookup = graph.lookup(place.index, table);
        loaded.add(lookup);
        return Integers.of(graph, lookup);
    }

    /** Each cell of the array takes the value if the index is its own. */
    void write(Frame frame, long address, int value) {
        if (interpreter.calls.isWithinOne()) {
            throw new Dynamic("it writes to a place that depends on the inputs");
        }
        Place place = placeOf(address);
        long start = place.address.applyAsLong(0);
        int[] cells = start < memory.stackStart()
                ? guarded(place, MAX_WRITTEN_SIGNALS, memory.stackStart(), memory::isOrCanBeSignal)
                : guarded(place, MAX_READ, endOfVariable(frame, start), this::hasValue);
        for (int i = 0; i < cells.length; i++) {
            int isChosen = graph.apply(Op.EQUAL, place.index, Values.immediate(i));
            memory.write(cells[i], graph.select(isChosen, value, memory.read(cells[i])));
        }
    }

    /** An array must end before the next loop counter, which would otherwise seem to depend on the inputs too. */
    private int endOfVariable(Frame frame, long start) {
        int end = memory.stackPointer();
        int[] scalars = frame.procedure.scalars();
        for (int i = 0; i < scalars.length; i += 2) {
            long scalar = Integers.plus(frame.locals[scalars[i]], scalars[i + 1]);
            end = Integers.isKnown(scalar) && scalar > start && scalar < end ? (int) scalar : end;
        }
        return end;
    }

    private boolean hasValue(int address) {
        return memory.isCell(address) && memory.read(address) != Values.UNDEFINED;
    }

    private Place placeOf(long address) {
        int start = (int) address;
        int offset = Integers.node(address);
        int ofLoad = indexOfLoadIn(offset);
        int index = ofLoad == Values.UNDEFINED ? offset : ofLoad;
        while (ofLoad == Values.UNDEFINED && graph.is(index, Op.MULTIPLY) && Values.isImmediate(graph.b(index))) {
            index = graph.a(index);
        }
        int chosen = index;
        return new Place(chosen, i -> start + valueAt(offset, chosen, i));
    }

    private int indexOfLoadIn(int offset) {
        if (loaded.contains(offset)) {
            return graph.a(offset);
        }
        return graph.is(offset, Op.ADD) || graph.is(offset, Op.MULTIPLY)
                ? Math.max(indexOfLoadIn(graph.a(offset)), indexOfLoadIn(graph.b(offset)))
                : Values.UNDEFINED;
    }

    /** What an integer is if the index is i. */
    private long valueAt(int integer, int index, int i) {
        if (integer == index) {
            return i;
        }
        if (Values.isImmediate(integer)) {
            return Values.numberOf(integer);
        }
        if (loaded.contains(integer) && graph.a(integer) == index) {
            int[] table = graph.listOf(integer);
            return i < table.length && Values.isImmediate(table[i]) ? Values.numberOf(table[i]) : NOWHERE;
        }
        if (!graph.is(integer, Op.ADD) && !graph.is(integer, Op.MULTIPLY)) {
            throw new Dynamic("an address depends on the inputs, and is no index of an array");
        }
        long a = valueAt(graph.a(integer), index, i);
        long b = valueAt(graph.b(integer), index, i);
        return a != (int) a || b != (int) b ? NOWHERE : graph.is(integer, Op.ADD) ? a + b : a * b;
    }

    /** The addresses for as long as they are under {@code end} and usable. The index is held to those. */
    private int[] guarded(Place place, int most, int end, IntPredicate isUsable) {
        Ints addresses = new Ints();
        for (int i = 0, count = Math.min(most, bound(place.index)); i < count; i++) {
            long address = place.address.applyAsLong(i);
            if (address < 0 || address >= end || address % Integer.BYTES != 0 || !isUsable.test((int) address)) {
                break;
            }
            addresses.add((int) address);
            interpreter.countTurn();
        }
        interpreter.path.require(graph.not(graph.apply(Op.LESS, place.index, Values.ZERO)));
        interpreter.path.require(graph.apply(Op.LESS, place.index, Values.immediate(addresses.size())));
        return addresses.toArray();
    }

    /** A number that the index stays under, if its operation shows one. */
    private int bound(int index) {
        int value = graph.is(index, Op.TO_INT) ? graph.a(index) : index;
        if (graph.isBoolean(value)) {
            return 2;
        }
        boolean isMasked = graph.is(value, Op.AND);
        if ((isMasked || graph.is(value, Op.REMAINDER)) && Values.isImmediate(graph.b(value)) && graph.b(value) > 0) {
            return Values.numberOf(graph.b(value)) + (isMasked ? 1 : 0);
        }
        return Integer.MAX_VALUE;
    }
}
