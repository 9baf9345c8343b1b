package io.fieldforge.internal.backend.gpu.program;

import io.fieldforge.algebra.Field;
import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.internal.backend.FieldOps;
import io.fieldforge.internal.backend.Signedness;
import io.fieldforge.internal.driver.Buffer;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.internal.values.IntegerForm;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.LongStream;

/** convert.cl, for a prime field. */
public record ConvertProgram(Field field) implements EngineProgram {

    public record Decode(Buffer firstBad, Span values, int count, IntegerForm form) implements Launch<ConvertProgram> {}

    public record Encode(Span out, Span a, long count, IntegerForm form) implements Launch<ConvertProgram> {}

    public record FromIntegers(Span out, IntegerWords integers, long count, Signedness signedness)
            implements Launch<ConvertProgram> {}

    public record ToIntegers(Buffer firstBad, IntegerWords integers, Span a, int count)
            implements Launch<ConvertProgram> {}

    public record CombineRows(
            Span out, IntegerWords integers, Span weights, long count, long rows, long rowLength, long parts)
            implements Launch<ConvertProgram> {}

    public record CountValues(Buffer firstBad, Span counts, Span a, int count, int bins, int threads)
            implements Launch<ConvertProgram> {}

    public record FillRandom(Span out, long count, long seed) implements Launch<ConvertProgram> {}

    @Override
    public SourceBuilder source() {
        return ProgramSource.over(field)
                .define(IntegerForm.class)
                .define(Signedness.class)
                .files("integer_words", "convert");
    }

    @Override
    public void exercise(Trial trial) {
        FieldOps ops = trial.stream().field(field);
        Span a = trial.elements(field, 6);
        Span longs = trial.longs(0, 1, -1, 12_345, Long.MIN_VALUE, Long.MAX_VALUE);
        for (IntegerForm form : IntegerForm.values()) {
            trial.record("encoding", a, out -> ops.encode(out, a, form));
            trial.record("decoding", a, out -> {
                ops.encode(out, a, form);
                byte[] tooLarge = new byte[a.itemBytes()];
                Arrays.fill(tooLarge, (byte) -1);
                trial.stream().upload(out.slice(4, 1), MemorySegment.ofArray(tooLarge));
                trial.record("the range check", ops.decode(out, form));
            });
        }
        trial.record(
                "reading ints",
                a,
                out -> ops.fromIntegers(out, longs.split(Integer.BYTES).slice(0, out.length()), Signedness.SIGNED));
        for (Signedness signedness : Signedness.values()) {
            trial.record("reading longs", a, out -> ops.fromIntegers(out, longs, signedness));
        }
        trial.record(
                "writing ints",
                longs.split(Integer.BYTES).slice(0, a.length()),
                out -> trial.record("the range of ints", ops.toIntegers(out, a)));
        trial.record("writing longs", longs, out -> trial.record("the range of longs", ops.toIntegers(out, a)));
        trial.record("a weighted sum of rows", a.slice(0, 2), out -> ops.combineRows(out, longs, a.from(3), 2));
        Span small = trial.upload(
                field, LongStream.of(1, 0, 1, -1, 2).mapToObj(field::element).toList());
        trial.record(
                "a histogram",
                longs.slice(0, 2),
                out -> trial.record("the range of a histogram", ops.countValues(out, small)));
        trial.record("random elements", a, out -> ops.random(out, 7));
    }
}
