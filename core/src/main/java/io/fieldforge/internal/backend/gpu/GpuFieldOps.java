package io.fieldforge.internal.backend.gpu;

import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.backend.DataflowJob;
import io.fieldforge.internal.backend.FieldOps;
import io.fieldforge.internal.backend.FormulaJob;
import io.fieldforge.internal.backend.Signedness;
import io.fieldforge.internal.backend.Workspace;
import io.fieldforge.internal.backend.gpu.formulas.GpuDataflow;
import io.fieldforge.internal.backend.gpu.formulas.GpuFormula;
import io.fieldforge.internal.backend.gpu.program.ConvertProgram;
import io.fieldforge.internal.backend.gpu.program.IntegerWords;
import io.fieldforge.internal.backend.gpu.program.VectorProgram;
import io.fieldforge.internal.driver.Buffer;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.internal.values.IntegerForm;
import org.jspecify.annotations.Nullable;

final class GpuFieldOps extends FieldOps {
    /** Elements that share one inversion, or one exponentiation, at least. */
    private static final int SHARED_RUN = 16;

    /** The small levels of a scan wait for one thread's steps, so their blocks are short. */
    private static final int MIN_STAGED_ROWS = 8;

    /** With longer blocks, a long scan has too few waves of threads to keep the device full to the end. */
    private static final int MAX_STAGED_BLOCK_BYTES = 1 << 10;

    private final GpuStream gpu;
    private final VectorProgram vector;
    private final ConvertProgram convert;

    GpuFieldOps(GpuStream stream, Field field) {
        super(stream, field);
        gpu = stream;
        vector = new VectorProgram(field);
        convert = new ConvertProgram(field);
    }

    @Override
    public void combine(Operation operation, Span out, Span a, Span b) {
        gpu.launch(vector, out.length(), new VectorProgram.Combine(out, a, b, out.length(), b.length(), operation));
    }

    @Override
    public void outer(Span out, Span a, Span b) {
        gpu.launch(vector, out.length(), new VectorProgram.Outer(out, a, b, out.length(), b.length()));
    }

    @Override
    public void affine(Span out, Span a, FieldElement scale, FieldElement shift) {
        gpu.launch(vector, out.length(), new VectorProgram.Affine(out, a, out.length(), scale, shift));
    }

    @Override
    public void addScaled(Span out, Span a, Span b, FieldElement scale) {
        gpu.launch(vector, out.length(), new VectorProgram.AddScaled(out, a, b, out.length(), scale));
    }

    @Override
    public void invertOrZero(Span out, Span a) {
        try (Workspace temporary = stream.workspace()) {
            invert(temporary.zeroed(1, Integer.BYTES).buffer(), out, a);
        }
    }

    @Override
    public long invert(Span out, Span a) {
        return gpu.first(a.length(), (zero, from, count) -> invert(zero, out.slice(from, count), a.slice(from, count)));
    }

    /** An inversion takes as long as the products of 18 elements, so a thread takes many once the device is full. */
    private void invert(Buffer firstZero, Span out, Span a) {
        long threads = Math.max(
                gpu.strided(out.length(), 4 * SHARED_RUN),
                Math.min(Math.ceilDiv(out.length(), SHARED_RUN), gpu.gpu().parallelism()));
        gpu.launch(vector, threads, new VectorProgram.Invert(firstZero, out, a, out.length(), threads));
    }

    @Override
    public void powers(Span out, FieldElement first, FieldElement ratio) {
        long threads = gpu.strided(out.length(), SHARED_RUN);
        gpu.launch(
                vector,
                threads,
                new VectorProgram.Powers(out, out.length(), threads, first, ratio, ratio.pow(threads)));
    }

    @Override
    public void random(Span out, long seed) {
        gpu.launch(convert, out.length(), new ConvertProgram.FillRandom(out, out.length(), seed));
    }

    @Override
    public void fromIntegers(Span out, Span integers, Signedness signedness) {
        gpu.launch(
                convert,
                out.length(),
                new ConvertProgram.FromIntegers(out, IntegerWords.of(integers), out.length(), signedness));
    }

    @Override
    public long toIntegers(Span integers, Span a) {
        return gpu.first(
                a.length(),
                (bad, from, count) -> gpu.launch(
                        convert,
                        count,
                        new ConvertProgram.ToIntegers(bad, IntegerWords.of(integers.from(from)), a.from(from), count)));
    }

    @Override
    public long decode(Span values, IntegerForm form) {
        return gpu.first(
                values.length(),
                (bad, from, count) ->
                        gpu.launch(convert, count, new ConvertProgram.Decode(bad, values.from(from), count, form)));
    }

    @Override
    public void encode(Span out, Span a, IntegerForm form) {
        gpu.launch(convert, out.length(), new ConvertProgram.Encode(out, a, out.length(), form));
    }

    @Override
    public long countValues(Span counts, Span a) {
        return gpu.first(a.length(), (bad, from, count) -> {
            int threads = Math.min(count, gpu.gpu().parallelism());
            gpu.launch(
                    convert,
                    threads,
                    new ConvertProgram.CountValues(
                            bad, counts.split(Integer.BYTES), a.from(from), count, (int) counts.length(), threads));
        });
    }

    @Override
    public void evaluate(FormulaJob job) {
        try (Workspace temporary = stream.workspace()) {
            new GpuFormula(gpu, field, job, temporary).run();
        }
    }

    @Override
    public void run(DataflowJob job) {
        new GpuDataflow(gpu, field).run(job);
    }

    @Override
    public void sparseProduct(Span out, Span rowStarts, Span columns, Span values, Span x) {
        gpu.launch(
                vector,
                out.length(),
                new VectorProgram.SparseProduct(out, rowStarts, columns, values, x, out.length()));
    }

    @Override
    protected void combineRowsInParts(Span out, Span integers, Span weights, long rowLength, long parts) {
        gpu.launch(
                convert,
                out.length(),
                new ConvertProgram.CombineRows(
                        out, IntegerWords.of(integers), weights, out.length(), weights.length(), rowLength, parts));
    }

    @Override
    protected void reduceParts(Operation operation, Span out, Span a, Span b, long rowLength, long parts) {
        gpu.launch(
                vector,
                out.length(),
                new VectorProgram.ReduceParts(out, a, b, out.length(), rowLength, parts, operation));
    }

    @Override
    protected long blockRows(Scan scan, long rows, int itemBytes) {
        if (!isStaged(scan, itemBytes)) {
            return super.blockRows(scan, rows, itemBytes);
        }
        int step = Math.max(MIN_STAGED_ROWS, vector.staged());
        long steps = Math.ceilDiv(rows, step * Math.max(1, gpu.strided(rows, step)));
        return (long) step * Math.clamp(steps, 1, MAX_STAGED_BLOCK_BYTES / (step * itemBytes));
    }

    @Override
    protected void scanBlocks(Scan scan, Span out, Span a, long blockRows, @Nullable Span carries) {
        long runs = Math.ceilDiv(a.length(), blockRows * scan.columns()) * scan.columns();
        if (isStaged(scan, a.itemBytes())) {
            gpu.launch(
                    vector,
                    runs,
                    new VectorProgram.ScanRuns(
                            out, a, carries == null ? a : carries, carries != null, runs, a.length(), blockRows, scan));
            return;
        }
        gpu.launch(
                vector,
                runs,
                new VectorProgram.ScanBlocks(
                        out, a, carries == null ? a : carries, carries != null, runs, a.length(), blockRows, scan));
    }

    private static boolean isStaged(Scan scan, int itemBytes) {
        return scan.columns() == 1 && itemBytes <= VectorProgram.MAX_STAGED_BYTES;
    }
}
