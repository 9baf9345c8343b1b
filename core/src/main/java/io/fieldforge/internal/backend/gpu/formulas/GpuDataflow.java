package io.fieldforge.internal.backend.gpu.formulas;

import io.fieldforge.DeviceException;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.internal.backend.DataflowJob;
import io.fieldforge.internal.backend.Workspace;
import io.fieldforge.internal.backend.gpu.GpuStream;
import io.fieldforge.internal.compiler.ir.dataflow.Timetable;
import io.fieldforge.internal.driver.LaunchQueue;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.internal.values.ElementCodec;
import java.lang.foreign.MemorySegment;

/**
 * Runs a dataflow with a team of threads for each row. A wide team finishes a row sooner, and needs less local memory for each thread. A narrow
 * one leaves fewer threads idle.
 */
public final class GpuDataflow {
    /** The 16-bit numbers in an entry of the kernel's table. */
    private static final int ENTRY = 8;

    /** While a row has fewer slots than this for each thread of its team, its steps are filled from far ahead. */
    private static final int ROOMY_SLOTS_PER_THREAD = 8;

    /** A light step, and a sum of two products, in products. */
    private static final double LIGHT_COST = 0.3;

    private static final double SUM_COST = 1.5;

    /** A step mostly waits for the one before, so a multiprocessor takes this many warps in the time of one. */
    private static final double WARPS_TO_FILL = 16;

    private final GpuStream gpu;
    private final Field field;
    private final DataflowProgram program;
    private final int bytes;

    public GpuDataflow(GpuStream gpu, Field field) {
        this.gpu = gpu;
        this.field = field;
        program = new DataflowProgram(field);
        bytes = field.byteLength(Encoding.MONTGOMERY);
    }

    public void run(DataflowJob job) {
        int width = quickestWidth(job);
        Timetable timetable = timetable(job, width);
        LaunchQueue.Local memory = new LaunchQueue.Local(localBytes(timetable, width));
        byte[] values = new ElementCodec(field, Encoding.MONTGOMERY)
                .packAll(timetable.flow().constants().stream()
                        .map(field::element)
                        .toList());
        try (Workspace temporary = gpu.workspace()) {
            Span constants = temporary.allocate(values.length / bytes, bytes);
            Span table = temporary.allocate((timetable.steps().size() + 1L) * width, ENTRY * Character.BYTES);
            gpu.upload(constants, MemorySegment.ofArray(values));
            gpu.upload(table, MemorySegment.ofArray(table(timetable, width)));
            gpu.inParts(job.rows(), field, 2L * timetable.flow().products(), (from, count) -> {
                DataflowJob part = job.slice(from, count);
                gpu.launch(
                        program,
                        count * width,
                        new DataflowProgram.RunDataflow(
                                part.out(),
                                part.first(),
                                part.second(),
                                constants,
                                table,
                                memory,
                                count,
                                timetable.steps().size(),
                                width,
                                job.share(job.first()),
                                job.share(job.second()),
                                job.share(job.out())));
            });
        }
    }

    /** Teams are halved for as long as that fits, and seems quicker. */
    private int quickestWidth(DataflowJob job) {
        int width = gpu.groupSize(program);
        if (localBytes(timetable(job, width), width) > gpu.info().localBytes()) {
            throw new DeviceException(
                    gpu.info().name() + " has too little local memory for this formula over " + field);
        }
        while (width > 1
                && job.rows() * width > (long) gpu.info().computeUnits() * gpu.groupSize(program)
                && time(job, width / 2) < time(job, width)) {
            width /= 2;
        }
        return width;
    }

    private double time(DataflowJob job, int width) {
        Timetable timetable = timetable(job, width);
        int resident = gpu.info().localBytes() / localBytes(timetable, width);
        if (resident == 0) {
            return Double.POSITIVE_INFINITY;
        }
        double products = timetable.cost(LIGHT_COST, SUM_COST);
        double warps = Math.ceilDiv(
                job.rows() * width, (long) gpu.groupSize(program) * gpu.info().computeUnits());
        return products * Math.max(1, warps / Math.min(resident, WARPS_TO_FILL));
    }

    private int localBytes(Timetable timetable, int width) {
        return timetable.slots() * (gpu.groupSize(program) / width) * bytes;
    }

    private static Timetable timetable(DataflowJob job, int width) {
        return job.flow().timetable(width, ROOMY_SLOTS_PER_THREAD * width);
    }

    private static char[] table(Timetable timetable, int width) {
        char[] table = new char[(timetable.steps().size() + 1) * width * ENTRY];
        int at = 0;
        for (Timetable.Step step : timetable.steps()) {
            for (int member = 0; member < width; member++, at += ENTRY) {
                table[at] = (char) step.op().ordinal();
                table[at + 1] = DataflowProgram.IDLE;
                for (int k = 0; member < step.size() && k < Timetable.ENTRY; k++) {
                    table[at + 1 + k] = (char) step.entries()[member * Timetable.ENTRY + k];
                }
            }
        }
        return table;
    }
}
