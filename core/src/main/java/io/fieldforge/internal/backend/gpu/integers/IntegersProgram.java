package io.fieldforge.internal.backend.gpu.integers;

import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.internal.backend.IntegerOps;
import io.fieldforge.internal.backend.gpu.program.EngineProgram;
import io.fieldforge.internal.backend.gpu.program.IntegerWords;
import io.fieldforge.internal.backend.gpu.program.Launch;
import io.fieldforge.internal.backend.gpu.program.ProgramSource;
import io.fieldforge.internal.backend.gpu.program.Trial;
import io.fieldforge.internal.driver.Span;

/** integers.cl. */
public record IntegersProgram() implements EngineProgram {
    public record CombineIntegers(
            IntegerWords out, IntegerWords a, IntegerWords b, long count, long bLength, IntegerOps.Operation operation)
            implements Launch<IntegersProgram> {}

    public record LookUp(Span out, IntegerWords table, IntegerWords indices, long count)
            implements Launch<IntegersProgram> {}

    public record SplitWords(Span out, Span words, long count) implements Launch<IntegersProgram> {}

    public record ReduceIntegers(
            IntegerWords out, IntegerWords a, long count, long rowLength, long parts, IntegerOps.Reduction reduction)
            implements Launch<IntegersProgram> {}

    public record Extremes(Span out, IntegerWords a, long count) implements Launch<IntegersProgram> {}

    @Override
    public int groupSize() {
        return LIGHT_GROUP;
    }

    @Override
    public SourceBuilder source() {
        return ProgramSource.withoutArithmetic()
                .define("MAX_GROUP_SIZE", LIGHT_GROUP)
                .define(IntegerOps.Operation.class)
                .define(IntegerOps.Reduction.class)
                .files("integer_words", "integers");
    }

    @Override
    public void exercise(Trial trial) {
        IntegerOps ops = trial.stream().integers();
        Span ints = trial.randomBytes(600, Integer.BYTES);
        Span longs = trial.randomBytes(600, Long.BYTES);
        for (IntegerOps.Operation operation : IntegerOps.Operation.values()) {
            trial.record("integers' " + operation, longs, out -> ops.combine(operation, out, ints, trial.longs(21)));
        }
        for (IntegerOps.Reduction reduction : IntegerOps.Reduction.values()) {
            trial.record("a row's " + reduction, longs.slice(0, 6), out -> ops.reduce(reduction, out, ints, 100));
        }
        trial.record("a table's entries", ints.slice(0, 3), out -> ops.lookUp(out, ints, trial.longs(599, 0, 7)));
        trial.record("the halves of words", ints, out -> ops.splitWords(out, ints.slice(0, 300)));
        trial.record("the extremes", ops.extremes(longs));
    }
}
