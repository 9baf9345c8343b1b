package io.fieldforge.internal.backend.gpu.integers;

import io.fieldforge.algebra.SmallFields;
import io.fieldforge.internal.backend.IntegerOps;
import io.fieldforge.internal.backend.Workspace;
import io.fieldforge.internal.backend.gpu.GpuStream;
import io.fieldforge.internal.backend.gpu.program.EngineProgram;
import io.fieldforge.internal.backend.gpu.program.IntegerWords;
import io.fieldforge.internal.driver.Span;
import java.lang.foreign.ValueLayout;
import java.util.LongSummaryStatistics;
import java.util.stream.LongStream;

public final class GpuIntegerOps extends IntegerOps {
    private static final IntegersProgram PROGRAM = new IntegersProgram();

    /** Items that one thread of a search for the extremes takes at least. */
    private static final int SEARCH_RUN = 16;

    private final GpuStream gpu;

    public GpuIntegerOps(GpuStream stream) {
        super(stream);
        gpu = stream;
    }

    @Override
    public void combine(Operation operation, Span out, Span a, Span b) {
        gpu.launch(
                PROGRAM,
                out.length(),
                new IntegersProgram.CombineIntegers(
                        IntegerWords.of(out),
                        IntegerWords.of(a),
                        IntegerWords.of(b),
                        out.length(),
                        b.length(),
                        operation));
    }

    @Override
    public void lookUp(Span out, Span table, Span indices) {
        gpu.launch(
                PROGRAM,
                out.length(),
                new IntegersProgram.LookUp(
                        out.split(Integer.BYTES), IntegerWords.of(table), IntegerWords.of(indices), out.length()));
    }

    @Override
    public void splitWords(Span out, Span words) {
        gpu.launch(PROGRAM, words.length(), new IntegersProgram.SplitWords(out, words, words.length()));
    }

    @Override
    public Extremes extremes(Span a) {
        long threads = gpu.strided(a.length(), SEARCH_RUN);
        try (Workspace temporary = stream.workspace()) {
            Span ofGroups = temporary.allocate(2 * Math.ceilDiv(threads, gpu.groupSize(PROGRAM)), Long.BYTES);
            gpu.launch(PROGRAM, threads, new IntegersProgram.Extremes(ofGroups, IntegerWords.of(a), a.length()));
            LongSummaryStatistics all = LongStream.of(
                            stream.download(ofGroups).toArray(ValueLayout.JAVA_LONG_UNALIGNED))
                    .summaryStatistics();
            return new Extremes(all.getMin(), all.getMax());
        }
    }

    @Override
    public void matmul(Span out, Span a, Span b, MatrixSizes sizes) {
        MatmulProgram program = gpu.fitted(
                new MatmulProgram(a.itemBytes(), EngineProgram.LIGHT_GROUP),
                threads -> new MatmulProgram(a.itemBytes(), threads));
        // A product of two integers takes about as long as one in a field of one word.
        gpu.inParts(
                out.length() / sizes.rows() / sizes.columns() * program.tiles(sizes),
                SmallFields.BABY_BEAR,
                program.entriesOfTile() * sizes.inner(),
                (first, count) -> gpu.launch(
                        program,
                        count * program.groupSize(),
                        new MatmulProgram.Matmul(IntegerWords.of(out), a, b, sizes, first)));
    }

    @Override
    protected void reduceParts(Reduction reduction, Span out, Span a, long rowLength, long parts) {
        gpu.launch(
                PROGRAM,
                out.length(),
                new IntegersProgram.ReduceIntegers(
                        IntegerWords.of(out), IntegerWords.of(a), out.length(), rowLength, parts, reduction));
    }
}
