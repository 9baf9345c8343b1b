package io.fieldforge.internal.backend.cpu;

import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.arithmetic.field.FieldArithmetic;
import io.fieldforge.internal.arithmetic.field.HostDataflow;
import io.fieldforge.internal.backend.DataflowJob;
import io.fieldforge.internal.backend.DeviceStream;
import io.fieldforge.internal.backend.FieldOps;
import io.fieldforge.internal.backend.FormulaJob;
import io.fieldforge.internal.backend.Moves;
import io.fieldforge.internal.backend.Signedness;
import io.fieldforge.internal.backend.Workspace;
import io.fieldforge.internal.backend.cpu.formulas.CpuFormula;
import io.fieldforge.internal.backend.cpu.integers.RowCombination;
import io.fieldforge.internal.backend.cpu.vectors.ElementWise;
import io.fieldforge.internal.backend.cpu.vectors.Inverses;
import io.fieldforge.internal.backend.cpu.vectors.Reductions;
import io.fieldforge.internal.backend.cpu.vectors.Scans;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.internal.values.HostField;
import io.fieldforge.internal.values.IntegerForm;
import io.fieldforge.spi.Workers;
import org.jspecify.annotations.Nullable;

final class CpuFieldOps extends FieldOps {
    /** A second operand that repeats is first written out to this length, so that a block takes few copies. */
    private static final int MIN_PERIOD = 1024;

    private final FieldArithmetic f;
    private final CpuConversions conversions;
    private final ElementWise elementWise;

    CpuFieldOps(DeviceStream stream, Field field) {
        super(stream, field);
        f = HostField.of(field).arithmetic();
        conversions = new CpuConversions(f.prime());
        elementWise = new ElementWise(field);
    }

    @Override
    public void combine(Operation operation, Span out, Span a, Span b) {
        if (b.length() >= MIN_PERIOD || out.length() <= MIN_PERIOD) {
            stream.step("combine", () -> elementWise.combine(operation, out, a, b));
            return;
        }
        try (Workspace temporary = stream.workspace()) {
            Span repeated = temporary.allocate(Math.ceilDiv(MIN_PERIOD, b.length()) * b.length(), b.itemBytes());
            stream.moves().rearrange(repeated, b, Moves.Layout.repeating(b.length()));
            combine(operation, out, a, repeated);
        }
    }

    @Override
    public void outer(Span out, Span a, Span b) {
        if (b.length() >= MIN_PERIOD) {
            stream.step("outer", () -> elementWise.outer(out, a, b));
        } else if (out.length() > 0) {
            stream.moves().rearrange(out, a, Moves.Layout.repeatingRows(1, b.length()));
            combine(Operation.MULTIPLY, out, out, b);
        }
    }

    @Override
    public void affine(Span out, Span a, FieldElement scale, FieldElement shift) {
        if (field.degree() == 1 || !scale.isOne() || out.length() <= MIN_PERIOD) {
            stream.step("affine", () -> elementWise.affine(out, a, scale, shift));
            return;
        }
        // As a vector that repeats, the shift is added to the coefficients where they lie.
        try (Workspace temporary = stream.workspace()) {
            Span addend = temporary.allocate(1, out.itemBytes());
            powers(addend, shift, shift);
            combine(Operation.ADD, out, a, addend);
        }
    }

    @Override
    public void addScaled(Span out, Span a, Span b, FieldElement scale) {
        if (scale.isOne() || scale.neg().isOne()) {
            combine(scale.isOne() ? Operation.ADD : Operation.SUBTRACT, out, a, b);
        } else {
            stream.step("add_scaled", () -> elementWise.addScaled(out, a, b, scale));
        }
    }

    @Override
    public long invert(Span out, Span a) {
        return stream.result("invert", () -> new Inverses(field, a.length()).run(out, a));
    }

    @Override
    public void run(DataflowJob job) {
        int firstWords = job.share(job.first()) * f.words();
        int secondWords = job.share(job.second()) * f.words();
        int share = HostDataflow.shareOfThread(job.rows());
        stream.step(
                "run_dataflow",
                () -> Workers.forRange(Math.ceilDiv(job.rows(), share), 1, (from, to) -> {
                    for (long row = from * share; row < Math.min(job.rows(), to * share); row += share) {
                        DataflowJob part = job.slice(row, Math.min(share, job.rows() - row));
                        int rows = (int) part.rows();
                        Rows in = Rows.allocate(rows, firstWords + secondWords);
                        in.setAll(rows, loaded(part.first(), firstWords), firstWords);
                        in.skip(firstWords).setAll(rows, loaded(part.second(), secondWords), secondWords);
                        Rows out = f.rows((int) part.out().length());
                        job.flow().run(rows, out.every(job.share(job.out())), in);
                        Elements.of(f, part.out()).store(0, (int) part.out().length(), out);
                    }
                }));
    }

    private Rows loaded(Span elements, int rowWords) {
        int count = (int) elements.length();
        return new Rows(Elements.of(f, elements).load(0, count, f.rows(count)).words(), 0, rowWords);
    }

    @Override
    public void invertOrZero(Span out, Span a) {
        invert(out, a);
    }

    @Override
    public void powers(Span out, FieldElement start, FieldElement ratio) {
        stream.step("powers", () -> elementWise.powers(out, start, ratio));
    }

    @Override
    public void random(Span out, long seed) {
        stream.step("fill_random", () -> conversions.random(out, seed));
    }

    @Override
    public void fromIntegers(Span out, Span longs, Signedness signedness) {
        stream.step("from_integers", () -> conversions.fromIntegers(out, longs, signedness));
    }

    @Override
    public long toIntegers(Span integers, Span a) {
        return stream.result("to_integers", () -> conversions.toIntegers(integers, a));
    }

    @Override
    public long decode(Span values, IntegerForm form) {
        return stream.result("decode", () -> conversions.decode(values, form));
    }

    @Override
    public void encode(Span out, Span a, IntegerForm form) {
        stream.step("encode", () -> conversions.encode(out, a, form));
    }

    @Override
    public long countValues(Span counts, Span a) {
        return stream.result("count_values", () -> conversions.countValues(counts, a));
    }

    @Override
    public void evaluate(FormulaJob job) {
        stream.step("evaluate_rows", () -> new CpuFormula(field, job).run());
    }

    @Override
    public void sparseProduct(Span out, Span rowStarts, Span columns, Span values, Span x) {
        SparseProduct product = new SparseProduct(f, rowStarts, columns, elements(values), x);
        stream.step("sparse_product", () -> product.run(elements(out)));
    }

    @Override
    protected void combineRowsInParts(Span out, Span integers, Span weights, long rowLength, long parts) {
        stream.step("combine_rows", () -> new RowCombination(f.prime(), integers, weights, rowLength, parts).run(out));
    }

    @Override
    protected void reduceParts(Operation operation, Span out, Span a, Span b, long rowLength, long parts) {
        stream.step("reduce_parts", () -> new Reductions(field, operation, a, b).run(out, rowLength, parts));
    }

    @Override
    protected void scanBlocks(Scan scan, Span out, Span a, long blockRows, @Nullable Span carries) {
        if (scan.operation() == Operation.MULTIPLY_ADD && scan.factor().isOne()) {
            Scan plain = new Scan(Operation.ADD, scan.factor(), scan.columns(), scan.direction());
            scanBlocks(plain, out, a, blockRows, carries);
            return;
        }
        if (field.degree() > 1 && scan.operation() == Operation.ADD && scan.direction() == Direction.FORWARD) {
            // Each coefficient is a column of its own, and needs no plane. Backwards, the carries would have them in
            // reverse.
            int bytes = a.itemBytes() / field.degree();
            Field prime = field.primeField();
            new CpuFieldOps(stream, prime)
                    .scanBlocks(
                            new Scan(Operation.ADD, prime.one(), scan.columns() * field.degree(), scan.direction()),
                            out.split(bytes),
                            a.split(bytes),
                            blockRows,
                            carries == null ? null : carries.split(bytes));
            return;
        }
        stream.step("scan_blocks", () -> new Scans(field, scan, out, a, carries).run(blockRows));
    }

    private Elements elements(Span span) {
        return Elements.of(f, span);
    }
}
