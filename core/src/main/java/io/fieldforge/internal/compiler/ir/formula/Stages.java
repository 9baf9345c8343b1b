package io.fieldforge.internal.compiler.ir.formula;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * A long formula, cut into short ones that run one after another, since a JIT compiles only short methods and a GPU's thread has
 * few registers. Values pass from stage to stage in slots of operand 0, which are used again once their value is dead.
 *
 * @param slots how many elements of operand 0 a row takes, those of the given layout included
 */
public record Stages(List<Stage> stages, int slots) {
    private static final int MAX_RECENT = 64;

    /** Cutting a formula takes longer than running it on a few rows. */
    private static final Map<Request, Stages> RECENT = new ConcurrentHashMap<>();

    private record Request(Formula formula, Layout layout, int mostOperations) {}

    /** A formula, and where its values are. */
    public record Stage(Formula formula, Layout layout) {}

    /** Cuts after every {@code mostOperations}. No result may lie on an input. */
    public static Stages of(Formula formula, Layout layout, int mostOperations) {
        Request request = new Request(formula, layout, mostOperations);
        Stages known = RECENT.get(request);
        if (known == null) {
            known = new Cutter(formula, layout).cut(mostOperations);
            if (RECENT.size() >= MAX_RECENT) {
                RECENT.clear();
            }
            RECENT.put(request, known);
        }
        return known;
    }

    private static final class Cutter {
        private final Formula formula;
        private final Layout layout;
        private final int[] lastReaders;
        private final Map<Integer, List<Layout.Place>> resultPlaces = new HashMap<>();
        private final Map<Integer, Layout.Place> carried = new HashMap<>();
        private final Queue<Integer> freeSlots = new PriorityQueue<>();
        private int slots;

        Cutter(Formula formula, Layout layout) {
            this.formula = formula;
            this.layout = layout;
            this.lastReaders = formula.lastReaders();
            this.slots = layout.extent(0);
            for (int i = 0; i < formula.outputs().size(); i++) {
                resultPlaces
                        .computeIfAbsent(formula.outputs().get(i), _ -> new ArrayList<>())
                        .add(layout.outputs().get(i));
            }
        }

        Stages cut(int mostOperations) {
            List<Stage> stages = new ArrayList<>();
            int from = 0;
            int work = 0;
            for (int node = 0; node < lastReaders.length; node++) {
                work += (formula.nodes().get(node) instanceof Node.Operation ? 1 : 0)
                        + resultPlaces.getOrDefault(node, List.of()).size();
                if (work >= mostOperations || node + 1 == lastReaders.length) {
                    stages.add(stage(from, node + 1));
                    from = node + 1;
                    work = 0;
                }
            }
            return new Stages(stages, slots);
        }

        private Stage stage(int from, int to) {
            FormulaBuilder builder = new FormulaBuilder(formula.type());
            Map<Integer, Term> terms = new HashMap<>();
            List<Layout.Place> inputs = new ArrayList<>();
            Function<Integer, Term> term = node -> terms.computeIfAbsent(node, _ -> {
                if (formula.nodes().get(node) instanceof Node.Constant(BigInteger value)) {
                    return builder.constant(value);
                }
                inputs.add(placeOf(node));
                return builder.input();
            });
            List<Term> results = new ArrayList<>();
            List<Layout.Place> outputs = new ArrayList<>();
            for (int node = from; node < to; node++) {
                List<Layout.Place> places = resultPlaces.getOrDefault(node, List.of());
                if (formula.nodes().get(node) instanceof Node.Operation(Node.Op op, List<Integer> operands)) {
                    terms.put(
                            node, builder.apply(op, operands.stream().map(term).toList()));
                    places = places.isEmpty() && lastReaders[node] >= to ? List.of(carry(node)) : places;
                }
                for (Layout.Place place : places) {
                    results.add(term.apply(node));
                    outputs.add(place);
                }
            }
            release(terms.keySet(), to);
            return new Stage(builder.build(results), new Layout(inputs, outputs));
        }

        /** Where a value of an earlier stage is. */
        private Layout.Place placeOf(int node) {
            if (formula.nodes().get(node) instanceof Node.Input(int index)) {
                return layout.inputs().get(index);
            }
            List<Layout.Place> places = resultPlaces.get(node);
            return places != null ? places.getFirst() : Objects.requireNonNull(carried.get(node));
        }

        private Layout.Place carry(int node) {
            Layout.Place slot = new Layout.Place(0, freeSlots.isEmpty() ? slots++ : freeSlots.remove());
            carried.put(node, slot);
            return slot;
        }

        private void release(Set<Integer> used, int stageEnd) {
            for (int node : used) {
                Layout.Place slot = lastReaders[node] < stageEnd ? carried.remove(node) : null;
                if (slot != null) {
                    freeSlots.add(slot.offset());
                }
            }
        }
    }
}
