package io.fieldforge.internal.arithmetic.field;

import io.fieldforge.internal.compiler.ir.dataflow.Dataflow;
import io.fieldforge.internal.compiler.ir.dataflow.StepMachine;
import io.fieldforge.internal.compiler.ir.dataflow.Timetable;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.spi.Lazy;
import io.fieldforge.spi.Workers;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** A dataflow that runs on rows, by whichever machine is quickest for their number. A row is its inputs, or its outputs. Thread-safe. */
public final class HostDataflow {
    /** A host has room for this many slots in its first-level cache, with one row. */
    private static final int ROOMY_SLOTS = 256;

    /** A step in lanes takes as long as this many products do singly. */
    private static final double PRODUCTS_PER_LANE_STEP = 2.5;

    /** Across products, a step also transposes, and waits for the one before. */
    private static final double COST_ACROSS_PRODUCTS = 1.3;

    /** Ordering a dataflow for lanes takes as long as they save in about this many rows. A short process never gets there. */
    private static final int ROWS_BEFORE_LANES = 16;

    private final PrimeArithmetic field;
    private final Lazy<Dataflow> flow;
    private final Lazy<LinkedDataflow> singly;
    private final Lazy<LinkedDataflow> forFew;
    private final Lazy<Optional<LinkedDataflow>> forMany;
    private final Map<List<Integer>, Timetable> timetables = new ConcurrentHashMap<>();

    /** Threads may lose each other's updates, which only delays the lanes. */
    private int rowsUntilLanes = ROWS_BEFORE_LANES;

    /** The dataflow is recorded on first need. */
    public HostDataflow(PrimeArithmetic field, Supplier<Dataflow> record) {
        this.field = field;
        flow = new Lazy<>(record);
        StepMachines machines = field.machines();
        singly = new Lazy<>(() -> link(machines.single.get())
                .or(() -> link(Optional.of(machines.bytecode.get())))
                .orElseThrow());
        forFew = new Lazy<>(() -> link(machines.acrossProducts.get())
                .filter(linked -> (double) linked.heavySteps() * PRODUCTS_PER_LANE_STEP * COST_ACROSS_PRODUCTS
                        < flow().products())
                .orElseGet(singly::get));
        forMany = new Lazy<>(() -> link(machines.acrossRows.get()));
    }

    public Dataflow flow() {
        return flow.get();
    }

    /** As {@link Timetable#of}, for a device. It is kept. */
    public Timetable timetable(int width, int roomySlots) {
        return timetables.computeIfAbsent(List.of(width, roomySlots), _ -> Timetable.of(flow(), width, roomySlots));
    }

    /** One row. */
    public long[] apply(long[] inputs) {
        Rows outputs = Rows.allocate(1, flow().outputs() * field.words());
        run(1, outputs, Rows.of(inputs));
        return outputs.words();
    }

    /** As {@link #run}, on all threads. */
    public void runInParallel(int count, Rows out, Rows in) {
        int share = shareOfThread(count);
        Workers.forRange(Math.ceilDiv(count, share), 1, (from, to) -> {
            int first = (int) from * share;
            run((int) Math.min(count, to * share) - first, out.from(first), in.from(first));
        });
    }

    /** The rows that a thread should take together: as many as fill the lanes, unless that leaves threads idle. */
    public static int shareOfThread(long count) {
        return Math.clamp(Math.ceilDiv(count, Workers.threads()), 1, StepMachine.WIDTH);
    }

    /** The output may lie on the input. */
    public void run(int count, Rows out, Rows in) {
        int missing = rowsUntilLanes;
        if (missing > 0) {
            rowsUntilLanes = missing - count;
        }
        if (missing > count) {
            singly.get().run(count, out, in);
            return;
        }
        int inLanes = count > 1 && forMany.get().isPresent() ? rowsForLanes(count) : 0;
        if (inLanes > 0) {
            forMany.get().orElseThrow().run(inLanes, out, in);
        }
        if (inLanes < count) {
            forFew.get().run(count - inLanes, out.from(inLanes), in.from(inLanes));
        }
    }

    static Timetable timetable(StepMachine machine, Dataflow flow) {
        return Timetable.of(
                machine.prepared(flow), StepMachine.WIDTH / machine.rows(), machine.rows() == 1 ? ROOMY_SLOTS : 0);
    }

    /** Whole groups, and the last rows too if they are quicker in a group that is partly empty. */
    private int rowsForLanes(int count) {
        int rest = count % StepMachine.WIDTH;
        if (rest <= 1) {
            return count - rest;
        }
        double each = Math.min(
                flow().products() / PRODUCTS_PER_LANE_STEP,
                (double) forFew.get().heavySteps() * COST_ACROSS_PRODUCTS);
        return rest * each > (double) forMany.get().orElseThrow().heavySteps() ? count : count - rest;
    }

    private Optional<LinkedDataflow> link(Optional<StepMachine> machine) {
        return machine.flatMap(chosen -> LinkedDataflow.of(field, chosen, timetable(chosen, flow())));
    }
}
