package io.fieldforge.backend.gpu;

import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.backend.FieldOps;
import io.fieldforge.driver.Span;
import org.jspecify.annotations.Nullable;

final class GpuFieldOps extends FieldOps {
    /** Elements that share one inversion, or one exponentiation, at least. */
    private static final int SHARED_RUN = 16;

    private final Kernels vector;
    private final Kernels convert;

    GpuFieldOps(GpuLane lane, Field field) {
        super(lane, field);
        vector = new Kernels(lane, KernelFile.of("vector", field), Kernels.HEAVY);
        convert = new Kernels(lane, KernelFile.of("convert", field), Kernels.HEAVY);
    }

    @Override
    public void combine(Operation operation, Span out, Span a, Span b) {
        vector.run("combine", out.length(), out, a, b, out.length(), b.length(), operation);
    }

    @Override
    public void affine(Span out, Span a, FieldElement scale, FieldElement shift) {
        vector.run("affine", out.length(), out, a, out.length(), scale, shift);
    }

    @Override
    public void addScaled(Span out, Span a, Span b, FieldElement scale) {
        vector.run("add_scaled", out.length(), out, a, b, out.length(), scale);
    }

    @Override
    public void invert(Span out, Span a) {
        long threads = vector.strided(out.length(), SHARED_RUN);
        vector.run("invert", threads, out, a, out.length(), threads);
    }

    @Override
    public void powers(Span out, FieldElement first, FieldElement ratio) {
        long threads = vector.strided(out.length(), SHARED_RUN);
        vector.run("powers", threads, out, out.length(), threads, first, ratio, ratio.pow(threads));
    }

    @Override
    public void random(Span out, long seed) {
        convert.run("fill_random", out.length(), out, out.length(), seed);
    }

    @Override
    public void fromLongs(Span out, Span longs) {
        convert.run("from_longs", out.length(), out, longs, out.length());
    }

    @Override
    public long toLongs(Span longs, Span a) {
        return convert.first(
                a.length(),
                (bad, from, count) -> convert.run("to_longs", count, bad, longs.from(from), a.from(from), count));
    }

    @Override
    public long decode(Span values, boolean bigEndian, boolean montgomery) {
        return convert.first(
                values.length(),
                (bad, from, count) ->
                        convert.run("decode", count, bad, values.from(from), count, bigEndian, montgomery));
    }

    @Override
    public void encode(Span out, Span a, boolean bigEndian, boolean montgomery) {
        convert.run("encode", out.length(), out, a, out.length(), bigEndian, montgomery);
    }

    @Override
    public boolean keepsPackedMontgomery() {
        return true;
    }

    @Override
    public void sparseProduct(Span out, Span rowStarts, Span columns, Span values, Span x) {
        vector.run("sparse_product", out.length(), out, rowStarts, columns, values, x, out.length());
    }

    @Override
    protected void reduceParts(Operation operation, Span out, Span a, Span b, long rowLength, long parts) {
        vector.run("reduce_parts", out.length(), out, a, b, out.length(), b.length(), rowLength, parts, operation);
    }

    @Override
    protected void scanBlocks(Scan scan, Span out, Span a, long blockRows, @Nullable Span carries) {
        long runs = Math.ceilDiv(a.length(), blockRows * scan.columns()) * scan.columns();
        vector.run(
                "scan_blocks",
                runs,
                out,
                a,
                carries == null ? a : carries,
                runs,
                a.length(),
                scan.columns(),
                blockRows,
                scan.operation(),
                scan.factor(),
                scan.backwards(),
                carries != null);
    }
}
