package io.fieldforge.witness.evaluation;

import io.fieldforge.spi.Watch;
import io.fieldforge.witness.graph.Graph;
import io.fieldforge.witness.graph.Operators;
import io.fieldforge.witness.graph.Values;
import io.fieldforge.witness.lifting.LiftedModule;
import io.fieldforge.witness.lifting.NotSpecialised;

/** Runs a module as a host would, but with a node of a graph for each input value. */
public final class Specialiser {
    /** What a node takes in the graph, while its tape is made, and on the tape. */
    private static final int BYTES_PER_NODE = 48;

    /** On circuits of two million operations, a larger memo finds under 1% more that are equal. */
    private static final int MEMO_BITS = 17;

    private final Interpreter interpreter;
    private final LiftedModule module;

    /** It throws {@link NotSpecialised} once the module's memory or the graph is past the limit. */
    public Specialiser(LiftedModule module, long memoryLimit, Watch watch) {
        this.module = module;
        Graph graph = new Graph(new Operators(module.modulus()), (int) (memoryLimit / BYTES_PER_NODE), MEMO_BITS);
        CellMemory memory = new CellMemory(module, graph, module.pages(), memoryLimit, Integer.MAX_VALUE);
        interpreter = new Interpreter(module, graph, memory, watch);
        interpreter.call(module.exported("init"), 0);
    }

    /** Gives a signal the input values from {@code first} on. The circuit runs as its last one is set. */
    public void setInput(long hash, int first, int size) {
        for (int i = 0; i < size; i++) {
            interpreter.memory.write(module.sharedCell(), graph().input(first + i));
            interpreter.call(
                    module.exported("setInputSignal"), hash >>> Integer.SIZE, Integer.toUnsignedLong((int) hash), i);
        }
    }

    /** The value of each wire. */
    public int[] wires() {
        int count = Integers.known(interpreter.call(module.exported("getWitnessSize")));
        if (count < 1 || count > ((long) pages() << CellMemory.WASM_PAGE_BITS) / module.cellBytes()) {
            throw new NotSpecialised("it claims more wires than its memory holds");
        }
        int get = module.exported("getWitness");
        int[] wires = new int[count];
        for (int wire = 0; wire < count; wire++) {
            interpreter.call(get, wire);
            wires[wire] = interpreter.memory.read(module.sharedCell());
            if (wires[wire] == Values.UNDEFINED) {
                throw new NotSpecialised("a wire takes a variable that has no value");
            }
        }
        return wires;
    }

    public Graph graph() {
        return interpreter.graph;
    }

    /** The size that the module's memory has come to, in WebAssembly's pages. */
    public int pages() {
        return interpreter.memory.grow(0);
    }
}
