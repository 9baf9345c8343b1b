package io.fieldforge.internal.backend.gpu.formulas;

import io.fieldforge.algebra.Field;
import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.internal.arithmetic.field.HostDataflow;
import io.fieldforge.internal.backend.DataflowJob;
import io.fieldforge.internal.backend.gpu.program.EngineProgram;
import io.fieldforge.internal.backend.gpu.program.Launch;
import io.fieldforge.internal.backend.gpu.program.ProgramSource;
import io.fieldforge.internal.backend.gpu.program.Trial;
import io.fieldforge.internal.compiler.ir.dataflow.Dataflow;
import io.fieldforge.internal.compiler.ir.dataflow.Wire;
import io.fieldforge.internal.driver.LaunchQueue;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.internal.values.Wires;
import java.util.List;

/** dataflow.cl, for a prime field. It is the same for every dataflow, so a pairing takes no longer to compile than a few products. */
public record DataflowProgram(Field field) implements EngineProgram {
    /** One warp, whose barriers cost next to nothing. */
    static final int GROUP = 32;

    /** The operation of a thread that a step has no work for. */
    static final int IDLE = 0xffff;

    public record RunDataflow(
            Span out,
            Span first,
            Span second,
            Span constants,
            Span table,
            LaunchQueue.Local memory,
            long rows,
            int steps,
            int width,
            int firstInputs,
            int secondInputs,
            int outputs)
            implements Launch<DataflowProgram> {}

    @Override
    public SourceBuilder source() {
        return ProgramSource.over(field)
                .define(Dataflow.Op.class)
                .define("IDLE", IDLE)
                .files("dataflow");
    }

    @Override
    public int groupSize() {
        return GROUP;
    }

    @Override
    public void exercise(Trial trial) {
        HostDataflow everyOperation = Wires.dataflow(field, recorder -> {
            Wire a = recorder.input(2);
            Wire b = recorder.input(2);
            Wire mixed = a.mul(b)
                    .imaginary()
                    .add(a.real().square().mul(b.real()).inverse())
                    .sub(recorder.constant(Integer.MAX_VALUE));
            return recorder.finish(
                    1,
                    List.of(
                            mixed,
                            mixed.sign(),
                            mixed.add(b.real().isZero()),
                            a.real().square().isEqualTo(recorder.constant(1))));
        });
        int rows = GROUP + 1;
        Span first = trial.elements(field, 3 * rows);
        Span second = trial.elements(field, rows);
        trial.record(
                "a dataflow",
                trial.elements(field, 4 * rows),
                out -> trial.stream().field(field).run(new DataflowJob(everyOperation, rows, out, first, second)));
    }
}
