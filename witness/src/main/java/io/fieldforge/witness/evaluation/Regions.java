package io.fieldforge.witness.evaluation;

import io.fieldforge.witness.graph.Graph;
import io.fieldforge.witness.graph.Region;
import io.fieldforge.witness.graph.Values;
import io.fieldforge.witness.lifting.Ints;
import java.util.Collection;
import java.util.List;
import java.util.stream.LongStream;

/** Adds a region to the graph, with the state that it starts from. */
record Regions(Interpreter interpreter) {
    /**
     * @param given the addresses of the cells and integers that it may read
     * @param results the cells that it may change
     * @param keepsOld whether they must keep their values for the inputs that do not run it
     */
    void add(Frame frame, int exit, int condition, Collection<Integer> given, List<Integer> results, boolean keepsOld) {
        CellMemory memory = interpreter.memory;
        Graph graph = interpreter.graph;
        Ints locals = new Ints();
        LongStream.of(frame.locals)
                .forEach(local ->
                        locals.add(Integers.isKnown(local) ? 1 : 0).add(Integers.isKnown(local) ? (int) local : 0));
        Ints words = new Ints().add(CellMemory.STACK_POINTER).add(memory.stackPointer());
        Ints inputs = new Ints();
        Ints values = new Ints();
        for (int address : given) {
            if (memory.isCell(address)) {
                if (memory.read(address) != Values.UNDEFINED && !memory.isConstant(address)) {
                    inputs.add(address);
                    values.add(memory.read(address));
                }
            } else if (memory.isKnown(address)) {
                words.add(address).add((int) memory.load(address, Integer.BYTES));
            }
        }
        int[] outputs = results.stream().mapToInt(Integer::intValue).toArray();
        Region region = new Region(frame.function, exit, locals.toArray(), words.toArray(), inputs.toArray(), outputs);
        int[] computed = graph.run(condition, region, values.toArray());
        for (int i = 0; i < outputs.length; i++) {
            int old = memory.read(outputs[i]);
            memory.write(outputs[i], keepsOld ? graph.select(condition, computed[i], old) : computed[i]);
        }
        memory.forgetFreeStack();
    }
}
