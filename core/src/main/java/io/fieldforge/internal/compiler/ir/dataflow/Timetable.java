package io.fieldforge.internal.compiler.ir.dataflow;

import java.util.List;

/**
 * A dataflow as steps on numbered slots. The operations of a step do not touch each other's results, so lanes or threads can take them side by
 * side. Slot 0 is always zero. An operation is {@link #ENTRY} numbers: its {@link Dataflow.Op}, the slot of its result, and those of its four
 * operands. An input or a constant has its number in the place of the first operand, and an output in that of the result.
 */
public record Timetable(Dataflow flow, int slots, List<Step> steps) {
    public static final int ENTRY = 2 + Dataflow.OPERANDS;

    /**
     * Some operations.
     *
     * @param op ADD for any that are light; for products, the most general of them, which computes the others too
     */
    public record Step(Dataflow.Op op, int[] entries) {
        public int size() {
            return entries.length / ENTRY;
        }
    }

    /**
     * Orders a dataflow.
     *
     * @param width the most operations in a step
     * @param roomySlots while fewer are in use, a step is filled with work from however far ahead
     */
    public static Timetable of(Dataflow flow, int width, int roomySlots) {
        return new Scheduler(flow, width, roomySlots).run();
    }

    /** The steps that are not light. */
    public long heavySteps() {
        return steps.stream().filter(step -> !step.op.isLight()).count();
    }

    /** The time of all steps, where one of single products takes 1. */
    public double cost(double ofLight, double ofSumOfProducts) {
        double cost = 0;
        for (Step step : steps) {
            cost += step.op.isLight() ? ofLight : step.op == Dataflow.Op.SUM_OF_PRODUCTS ? ofSumOfProducts : 1;
        }
        return cost;
    }
}
