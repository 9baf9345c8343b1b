package io.fieldforge.witness.evaluation;

import io.fieldforge.witness.graph.Graph;
import io.fieldforge.witness.graph.Op;
import io.fieldforge.witness.graph.Values;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * An array whose index depends on the inputs. The module does not say where an array ends, so this takes the cells that it could
 * have, and guards the index. An input whose index is past those is left to the module.
 */
final class Indexing {
    private static final int MAX_CELLS = 1 << 20;

    private final Interpreter interpreter;
    private final Graph graph;
    private final CellMemory memory;

    /** The address start + stride·index. */
    private record Place(int start, int stride, int index) {}

    Indexing(Interpreter interpreter) {
        this.interpreter = interpreter;
        graph = interpreter.graph;
        memory = interpreter.memory;
    }

    int read(long address) {
        Place place = placeOf(address);
        int[] table = IntStream.of(guardedCells(place, memory.stackPointer()))
                .map(memory::read)
                .toArray();
        return graph.lookup(place.index, table);
    }

    /** Each cell of the array takes the value if the index is its own. */
    void write(Frame frame, long address, int value) {
        if (interpreter.calls.isWithinOne()) {
            throw new Dynamic("it writes to a place that depends on the inputs");
        }
        Place place = placeOf(address);
        // The array must end before the next loop counter, which would otherwise seem to depend on the inputs too.
        int end = memory.stackPointer();
        int[] scalars = frame.procedure.scalars();
        for (int i = 0; i < scalars.length; i += 2) {
            long scalar = Integers.plus(frame.locals[scalars[i]], scalars[i + 1]);
            end = Integers.isKnown(scalar) && scalar > place.start && scalar < end ? (int) scalar : end;
        }
        int[] cells = guardedCells(place, end);
        for (int i = 0; i < cells.length; i++) {
            int isChosen = graph.apply(Op.EQUAL, place.index, Values.immediate(i));
            memory.write(cells[i], graph.select(isChosen, value, memory.read(cells[i])));
        }
    }

    private Place placeOf(long address) {
        int index = Integers.node(address);
        long stride = 1;
        while (graph.is(index, Op.MULTIPLY) && Values.isImmediate(graph.b(index)) && stride == (int) stride) {
            stride *= Values.numberOf(graph.b(index));
            index = graph.a(index);
        }
        if (stride <= 0 || stride != (int) stride || stride % interpreter.module.cellBytes() != 0) {
            throw new Dynamic("an address depends on the inputs, and is no index of an array");
        }
        return new Place((int) address, (int) stride, index);
    }

    /** The addresses under {@code end}, for as long as they have values. */
    private int[] guardedCells(Place place, int end) {
        int[] cells = LongStream.iterate(
                        place.start, address -> address >= 0 && address < end, address -> address + place.stride)
                .mapToInt(address -> (int) address)
                .limit(bound(place.index))
                .takeWhile(address -> memory.isCell(address) && memory.read(address) != Values.UNDEFINED)
                .peek(_ -> interpreter.countTurn())
                .toArray();
        interpreter.path.require(graph.not(graph.apply(Op.LESS, place.index, Values.ZERO)));
        interpreter.path.require(graph.apply(Op.LESS, place.index, Values.immediate(cells.length)));
        return cells;
    }

    /** A number that the index stays under, if its operation shows one. */
    private int bound(int index) {
        int value = graph.is(index, Op.TO_INT) ? graph.a(index) : index;
        boolean isLimited = (graph.is(value, Op.AND) || graph.is(value, Op.REMAINDER))
                && Values.isImmediate(graph.b(value))
                && graph.b(value) > 0;
        return graph.isBoolean(value)
                ? 2
                : Math.min(MAX_CELLS, isLimited ? Values.numberOf(graph.b(value)) + 1 : MAX_CELLS);
    }
}
