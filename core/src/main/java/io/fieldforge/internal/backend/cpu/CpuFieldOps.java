package io.fieldforge.internal.backend.cpu;

import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.arithmetic.field.FieldArithmetic;
import io.fieldforge.internal.arithmetic.field.Recipe;
import io.fieldforge.internal.backend.DeviceStream;
import io.fieldforge.internal.backend.FieldOps;
import io.fieldforge.internal.backend.FormulaJob;
import io.fieldforge.internal.backend.Signedness;
import io.fieldforge.internal.backend.cpu.formulas.CpuFormula;
import io.fieldforge.internal.compiler.ir.routine.Routine;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.internal.values.HostField;
import io.fieldforge.internal.values.IntegerForm;
import io.fieldforge.spi.Workers;
import org.jspecify.annotations.Nullable;

final class CpuFieldOps extends FieldOps {
    private final HostField host;
    private final FieldArithmetic f;
    private final CpuConversions conversions;

    CpuFieldOps(DeviceStream stream, Field field) {
        super(stream, field);
        host = HostField.of(field);
        f = host.arithmetic();
        conversions = new CpuConversions(f.prime());
    }

    @Override
    public void combine(Operation operation, Span out, Span a, Span b) {
        Routine routine = f.routine(recipeOf(operation));
        Elements right = elements(b);
        map("combine", out, a, (first, count, x, y) -> routine.run(count, x, x, right.loadCyclic(first, count, y)));
    }

    @Override
    public void affine(Span out, Span a, FieldElement scale, FieldElement shift) {
        Rows factor = host.row(scale);
        Rows addend = host.row(shift);
        if (scale.isOne()) {
            map("affine", out, a, (_, count, x, _) -> f.add(count, x, x, addend));
        } else if (shift.isZero()) {
            map("affine", out, a, (_, count, x, _) -> f.multiply(count, x, x, factor));
        } else {
            map("affine", out, a, (_, count, x, _) -> f.multiplyAdd(count, x, x, factor, addend));
        }
    }

    @Override
    public void addScaled(Span out, Span a, Span b, FieldElement scale) {
        Elements right = elements(b);
        Rows factor = host.row(scale);
        map(
                "add_scaled",
                out,
                a,
                (first, count, x, y) -> f.multiplyAdd(count, x, right.load(first, count, y), factor, x));
    }

    @Override
    public void invert(Span out, Span a) {
        map("invert", out, a, (_, count, x, _) -> f.invertAll(count, x));
    }

    @Override
    public void powers(Span out, FieldElement start, FieldElement ratio) {
        Elements target = elements(out);
        stream.step(
                "powers",
                () -> Workers.forRange(out.length(), Loops.grain(f, 1), (from, to) -> {
                    int rows = (int) Math.min(Loops.blockRows(f), to - from);
                    Rows block = f.rows(rows);
                    Rows leap = host.row(ratio.pow(rows));
                    f.powers(rows, block, host.words(start.mul(ratio.pow(from))), host.words(ratio));
                    target.store(from, rows, block);
                    for (long first = from + rows; first < to; first += rows) {
                        int count = (int) Math.min(rows, to - first);
                        f.multiply(count, block, block, leap);
                        target.store(first, count, block);
                    }
                }));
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
    public long toLongs(Span longs, Span a) {
        return stream.result("to_longs", () -> conversions.toLongs(longs, a));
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
        SparseProduct product = new SparseProduct(f, rowStarts, columns, elements(values), elements(x));
        stream.step("sparse_product", () -> product.run(elements(out)));
    }

    @Override
    protected void reduceParts(Operation operation, Span out, Span a, Span b, long rowLength, long parts) {
        Elements target = elements(out);
        Elements left = elements(a);
        Elements right = elements(b);
        long share = Math.ceilDiv(rowLength, parts);
        int rows = Math.clamp(share, 1, Loops.blockRows(f));
        Recipe joining = recipeOf(operation);
        stream.step(
                "reduce_parts",
                () -> Workers.forRange(out.length(), Loops.grain(f, share), (from, to) -> {
                    Rows totals = f.rows(rows);
                    Rows x = f.rows(rows);
                    Rows y = f.rows(rows);
                    for (long part = from; part < to; part++) {
                        long start = part / parts * rowLength + part % parts * share;
                        long length = Math.clamp(rowLength - part % parts * share, 0, share);
                        totals.set(0, identity(operation));
                        for (long done = 0; done < length; done += rows) {
                            int count = (int) Math.min(rows, length - done);
                            Rows terms = left.load(start + done, count, done == 0 ? totals : x);
                            if (operation == Operation.MULTIPLY_ADD) {
                                f.multiply(count, terms, terms, right.loadCyclic(start + done, count, y));
                            }
                            f.routine(joining).run(done == 0 ? 0 : count, totals, totals, terms);
                        }
                        f.fold(joining, (int) Math.min(rows, length), totals);
                        target.store(part, 1, totals);
                    }
                }));
    }

    /** A task takes some columns of one block. If those are all columns, it takes many rows at a time, which lie together. */
    @Override
    protected void scanBlocks(Scan scan, Span out, Span a, long blockRows, @Nullable Span carries) {
        Elements target = elements(out);
        Elements source = elements(a);
        long columns = scan.columns();
        int width = (int) Math.min(columns, Loops.blockRows(f));
        int chunk = width == columns ? (int) Math.min(blockRows, Loops.blockRows(f) / width) * width : width;
        long strips = Math.ceilDiv(columns, width);
        long tasks = Math.ceilDiv(a.length(), blockRows * columns) * strips;
        stream.step(
                "scan_blocks",
                () -> Workers.forRange(tasks, Loops.grain(f, blockRows * width), (from, to) -> {
                    // The running values of the row before, and then those of the chunk.
                    Rows running = f.rows(width + chunk);
                    Rows x = f.rows(chunk);
                    for (long task = from; task < to; task++) {
                        long block = task / strips;
                        long column = task % strips * width;
                        int own = (int) Math.min(width, columns - column);
                        running.setAll(own, Rows.of(identity(scan.operation())), f.words());
                        if (carries != null && block > 0) {
                            elements(carries).load((block - 1) * columns + column, own, running);
                        }
                        long end = Math.min(a.length(), (block + 1) * blockRows * columns);
                        for (long j = block * blockRows * columns + column;
                                j < end;
                                j += width == columns ? chunk : columns) {
                            int count = (int) Math.min(width == columns ? chunk : own, end - j);
                            boolean backward = scan.direction() == Direction.BACKWARD;
                            long first = backward ? a.length() - j - count : j;
                            source.load(first, count, x);
                            Rows inOrder = backward ? x.reversed(count) : x;
                            scanStep(scan, count, running, own, inOrder);
                            if (carries != null) {
                                inOrder.setAll(count, running.from(own), f.words());
                                target.store(first, count, x);
                            }
                            running.set(0, running, count, own * f.words());
                        }
                        if (carries == null) {
                            target.store(block * columns + column, own, running);
                        }
                    }
                }));
    }

    private void scanStep(Scan scan, int count, Rows running, int distance, Rows x) {
        if (scan.operation() == Operation.MULTIPLY_ADD) {
            f.multiplyAdd(count, running.from(distance), running, host.row(scan.factor()), x);
        } else {
            f.routine(recipeOf(scan.operation())).run(count, running.from(distance), running, x);
        }
    }

    /** Runs the body on each block of a, which it gets and changes as x, and writes the results to out. */
    private void map(String name, Span out, Span a, Loops.Body body) {
        Elements target = elements(out);
        Elements source = elements(a);
        stream.step(
                name,
                () -> Loops.inBlocks(f, out.length(), (first, count, x, y) -> {
                    body.run(first, count, source.load(first, count, x), y);
                    target.store(first, count, x);
                }));
    }

    /** For MULTIPLY_ADD, the caller has multiplied already. */
    private static Recipe recipeOf(Operation operation) {
        return switch (operation) {
            case ADD, MULTIPLY_ADD -> Recipe.ADD;
            case SUBTRACT -> Recipe.SUBTRACT;
            case MULTIPLY -> Recipe.MULTIPLY;
        };
    }

    private long[] identity(Operation operation) {
        return operation == Operation.MULTIPLY ? f.one() : f.zero();
    }

    private Elements elements(Span span) {
        return Elements.of(f, span);
    }
}
