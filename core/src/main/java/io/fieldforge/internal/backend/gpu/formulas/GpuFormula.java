package io.fieldforge.internal.backend.gpu.formulas;

import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.backend.FieldOps;
import io.fieldforge.internal.backend.FormulaJob;
import io.fieldforge.internal.backend.MemoryBudget;
import io.fieldforge.internal.backend.Moves;
import io.fieldforge.internal.backend.Workspace;
import io.fieldforge.internal.backend.gpu.GpuStream;
import io.fieldforge.internal.backend.gpu.PowerTable;
import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.formula.Stages;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.internal.values.ElementCodec;
import io.fieldforge.spi.Workers;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Runs a {@link FormulaJob}. Most are one kernel, which reads the columns where they are. One that is too long for that, or has more
 * operands than a kernel can take, goes a chunk of rows at a time through scratch memory, in stages.
 */
public final class GpuFormula {
    /** Compile time grows faster than a kernel's length. */
    private static final int MAX_STAGE_OPERATIONS = 768;

    /** An operation on one word is a few instructions, against hundreds for a wide one. */
    private static final int MAX_WHOLE_OPERATIONS_ON_A_WORD = 2048;

    /** Each sum takes registers throughout. */
    private static final int MAX_SUMS = 12;

    private static final int MAX_SUMS_OF_A_WORD = 64;

    /** What the parameters beside the operands take. */
    private static final int FIXED_PARAMETER_BYTES = 96;

    private static final long MAX_SCRATCH_BYTES = 1L << 28;

    /** The bytes of a chunk's column, for each thread that the device runs at once. Shorter ones are all launches and no work. */
    private static final int CHUNK_BYTES_PER_THREAD = 64;

    private final GpuStream stream;
    private final Field field;
    private final FormulaJob job;
    private final Workspace temporary;
    private final FieldOps ops;
    private final int elementBytes;

    public GpuFormula(GpuStream stream, Field field, FormulaJob job, Workspace temporary) {
        this.stream = stream;
        this.field = field;
        this.job = job;
        this.temporary = temporary;
        ops = stream.field(field);
        elementBytes = field.byteLength(Encoding.MONTGOMERY);
    }

    public void run() {
        long parameterBytes = FIXED_PARAMETER_BYTES + 2L * Long.BYTES * job.keptResults();
        for (FormulaJob.Input input : job.inputs()) {
            parameterBytes += input instanceof FormulaJob.Column column
                    ? Long.BYTES * (column.shift() == 0 ? 2 : 3)
                    : elementBytes;
        }
        int operations = job.formula().nodes().size() - job.inputs().size();
        boolean isWord = elementBytes == Integer.BYTES;
        if (parameterBytes <= stream.info().parameterBytes()
                && operations <= (isWord ? MAX_WHOLE_OPERATIONS_ON_A_WORD : MAX_STAGE_OPERATIONS)
                && job.sums().length() <= (isWord ? MAX_SUMS_OF_A_WORD : MAX_SUMS)) {
            runWhole();
        } else {
            runInStages();
        }
    }

    private void runWhole() {
        List<Span> vectors = new ArrayList<>();
        List<Long> shifts = new ArrayList<>();
        List<FieldElement> values = new ArrayList<>();
        List<FormulaProgram.Source> sources = new ArrayList<>();
        PowerTable table = PowerTable.unused(job.sums());
        for (FormulaJob.Input input : job.inputs()) {
            switch (input) {
                case FormulaJob.Column(Span elements, int stride, long shift) ->
                    sources.add(new FormulaProgram.Column(
                            append(vectors, elements), stride, shift == 0 ? -1 : append(shifts, shift)));
                case FormulaJob.Uniform(FieldElement value) ->
                    sources.add(new FormulaProgram.Value(append(values, value)));
                case FormulaJob.DomainPoint(Domain domain) -> {
                    table = PowerTable.of(stream, temporary, domain.shift(), domain.root(), domain.logSize());
                    sources.add(new FormulaProgram.DomainPoint());
                }
            }
        }
        List<FormulaProgram.Sink> sinks = new ArrayList<>();
        for (Span target : job.targets()) {
            for (int k = 0; k < job.targetWidth(); k++) {
                sinks.add(new FormulaProgram.Strided(append(vectors, target.from(k)), job.targetWidth()));
            }
        }
        IntStream.range(0, (int) job.sums().length())
                .mapToObj(FormulaProgram.Sum::new)
                .forEach(sinks::add);
        launch(
                new FormulaProgram(field, job.formula(), sources, sinks),
                new FormulaProgram.Operands(vectors, shifts, values),
                table);
    }

    /** Without sums, each row has a thread. With them, one wave of threads takes all rows, so that few summands are left. */
    private void launch(FormulaProgram program, FormulaProgram.Operands operands, PowerTable table) {
        int groupSize = stream.groupSize(program);
        long groups = Math.ceilDiv(Math.min(job.rows(), stream.backend().parallelism()), groupSize);
        Consumer<Span> launches = summands -> stream.inParts(
                job.rows(),
                field,
                job.formula().products(),
                (first, count) -> stream.launch(
                        program,
                        job.sums().length() == 0 ? count : groups * groupSize,
                        new FormulaProgram.EvaluateRows(
                                operands,
                                summands,
                                table.entries(),
                                table.lowBits(),
                                first,
                                first + count,
                                job.rows())));
        ops.inParts(job.sums(), job.sums().length() == 0 ? 1 : groups, launches);
    }

    private void runInStages() {
        Layout layout = job.layout();
        Stages plan = Stages.of(job.formula(), layout, MAX_STAGE_OPERATIONS);
        List<FormulaProgram> programs =
                plan.stages().stream().map(this::programOf).toList();
        Workers.forEach(programs.size(), stage -> stream.gpu().program(programs.get((int) stage)));
        MemoryBudget budget = stream.backend().budget();
        long room = Math.min(Math.min(MAX_SCRATCH_BYTES, budget.largestBuffer()), budget.available() / 2)
                / elementBytes
                / plan.slots();
        long chunk = Math.clamp(
                Math.min(
                        room,
                        (long) Math.max(2, CHUNK_BYTES_PER_THREAD / elementBytes)
                                * stream.backend().parallelism()),
                1,
                job.rows());
        Span scratch = temporary.allocate(plan.slots() * chunk, elementBytes);
        Span uniforms = upload(job.uniforms());
        Span chunkSums = temporary.like(job.sums());
        List<FormulaJob.Input> varying = job.varying();
        stream.zero(job.sums());
        for (long first = 0; first < job.rows(); first += chunk) {
            long rows = Math.min(chunk, job.rows() - first);
            for (int slot = 0; slot < varying.size(); slot++) {
                load(scratch.slice(slot * rows, rows), varying.get(slot), first);
            }
            FormulaProgram.Operands operands =
                    new FormulaProgram.Operands(List.of(uniforms, scratch), List.of(), List.of());
            programs.forEach(program -> stream.launch(
                    program, rows, new FormulaProgram.EvaluateRows(operands, scratch, scratch, 0, 0, rows, rows)));
            Span results = scratch.from(varying.size() * rows);
            long each = job.targetWidth() * rows;
            for (int i = 0; i < job.targets().size(); i++) {
                interleave(job.targets().get(i).slice(first * job.targetWidth(), each), results.slice(i * each, each));
            }
            Span summed = results.slice(job.keptResults() * rows, chunkSums.length() * rows);
            ops.reduce(FieldOps.Operation.ADD, chunkSums, summed, summed);
            ops.combine(FieldOps.Operation.ADD, job.sums(), job.sums(), chunkSums);
        }
    }

    /** Vector 0 holds the uniform values, and vector 1 the slots, which every stage writes. */
    private FormulaProgram programOf(Stages.Stage stage) {
        List<FormulaProgram.Source> sources = stage.layout().inputs().stream()
                .<FormulaProgram.Source>map(place -> place.operand() == FormulaJob.UNIFORMS
                        ? new FormulaProgram.Element(0, place.offset())
                        : new FormulaProgram.Slot(1, place.offset()))
                .toList();
        List<FormulaProgram.Sink> sinks = stage.layout().outputs().stream()
                .<FormulaProgram.Sink>map(place -> new FormulaProgram.Slot(1, place.offset()))
                .toList();
        return new FormulaProgram(field, stage.formula(), sources, sinks);
    }

    private void load(Span slot, FormulaJob.Input input, long first) {
        if (input instanceof FormulaJob.DomainPoint(Domain domain)) {
            ops.powers(slot, domain.element(first), domain.root());
        } else if (input instanceof FormulaJob.Column(Span elements, int stride, long shift)) {
            long start = (first + shift) % job.rows();
            long beforeWrap = Math.min(slot.length(), job.rows() - start);
            gather(slot.slice(0, beforeWrap), elements.from(start * stride), stride);
            gather(slot.from(beforeWrap), elements, stride);
        }
    }

    private void gather(Span out, Span elements, int stride) {
        if (stride == 1) {
            stream.copy(out, elements.slice(0, out.length()));
        } else {
            stream.moves().rearrange(out, elements, Moves.Layout.strided(stride));
        }
    }

    private void interleave(Span target, Span slots) {
        if (job.targetWidth() == 1) {
            stream.copy(target, slots);
        } else {
            stream.moves()
                    .rearrange(
                            target,
                            slots,
                            Moves.Layout.transposing(job.targetWidth(), slots.length() / job.targetWidth()));
        }
    }

    private Span upload(List<FieldElement> values) {
        Span span = temporary.allocate(values.size(), elementBytes);
        stream.upload(span, MemorySegment.ofArray(new ElementCodec(field, Encoding.MONTGOMERY).packAll(values)));
        return span;
    }

    /** Returns the item's index. */
    private static <T> int append(List<T> list, T item) {
        list.add(item);
        return list.size() - 1;
    }
}
