package io.fieldforge.internal.backend.cpu.formulas;

import io.fieldforge.algebra.Field;
import io.fieldforge.internal.arithmetic.field.FieldArithmetic;
import io.fieldforge.internal.arithmetic.field.Packing;
import io.fieldforge.internal.arithmetic.field.Packing.Line;
import io.fieldforge.internal.arithmetic.field.Pairs;
import io.fieldforge.internal.arithmetic.field.Recipe;
import io.fieldforge.internal.arithmetic.field.RowArithmetic;
import io.fieldforge.internal.backend.FormulaJob;
import io.fieldforge.internal.backend.cpu.Elements;
import io.fieldforge.internal.backend.cpu.HostMemory;
import io.fieldforge.internal.backend.cpu.Loops;
import io.fieldforge.internal.compiler.ir.formula.Layout;
import io.fieldforge.internal.compiler.ir.formula.Node;
import io.fieldforge.internal.compiler.ir.formula.Stages;
import io.fieldforge.internal.compiler.ir.routine.Routine;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.compiler.ir.routine.Schedule;
import io.fieldforge.internal.values.HostField;
import io.fieldforge.spi.Workers;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;

/**
 * Runs a {@link FormulaJob} a block of rows at a time. A thread has a slot in its scratch array for each column, each result and each
 * value that passes between stages; all of them together stay in its cache.
 */
public final class CpuFormula {
    /** What keeps a stage's method under the size that HotSpot compiles. */
    private static final int CALLS_PER_STAGE = 160;

    /** The JIT would take longer over more methods than most jobs do. A longer formula runs the field's own loop for each operation. */
    private static final int MAX_STAGES = 8;

    /** Lanes keep values in registers, so their stages are long. One must still fit a method, in case the system refuses its code. */
    private static final int OPERATIONS_PER_LANE_STAGE = 1000;

    private static final int MAX_LANE_STAGES = 64;

    private static final int SCRATCH_WORDS = 16 << 10;

    /** Lanes outrun the memory, which serves each of many columns twice as fast in runs of 4 KiB as in runs of 1 KiB. Only long jobs repay this. */
    private static final int LONG_JOB_SCRATCH_WORDS = 64 << 10;

    private static final int LONG_JOB_ROWS = 1 << 16;

    /** A cache line between the slots keeps them out of one set of the cache, where a stage takes four times as long. */
    private static final int GAP_WORDS = 8;

    private static final int MIN_BLOCK_ROWS = 16;
    private static final int FEW_ROWS = 64;

    private final HostField host;
    private final FieldArithmetic f;
    private final Packing packing;
    private final RowArithmetic packed;
    private final FormulaJob job;
    private final List<FormulaJob.Input> varying;
    private final List<Pass> passes = new ArrayList<>();
    private final Rows uniforms;
    private final Rows totals;
    private final boolean printed;
    private final int slots;
    private final int blockRows;
    private final boolean inLanes;

    /** One loop over that many packed rows of a block. */
    private interface Pass {
        void run(int count, Rows[] scratch);
    }

    public CpuFormula(Field field, FormulaJob job) {
        this.host = HostField.of(field);
        this.f = host.arithmetic();
        this.packing = f.packing();
        this.packed = packing.arithmetic();
        this.job = job;
        varying = job.varying();
        uniforms = packing.uniform(job.uniforms().stream()
                .flatMapToLong(value -> LongStream.of(host.words(value)))
                .toArray());
        totals = f.rows((int) job.sums().length());
        Layout layout = job.layout();
        int degree = field.degree();
        inLanes = f.prime().words() == 1 && f.lanes() > 1;
        int perStage = Math.max(1, (inLanes ? OPERATIONS_PER_LANE_STAGE : CALLS_PER_STAGE) / (degree * degree));
        // In a one-word field's bytecode, a short loop for each operation beats a long one: HotSpot spills less, and
        // can vectorise.
        printed = (inLanes || f.prime().words() > 1)
                && job.formula().nodes().size() - job.inputs().size()
                        <= (inLanes ? MAX_LANE_STAGES : MAX_STAGES) * perStage;
        if (printed) {
            Stages plan = Stages.of(job.formula(), layout, perStage);
            slots = plan.slots();
            blockRows = blockRowsFor(slots);
            plan.stages().forEach(this::addPrinted);
        } else {
            Schedule schedule = Schedule.of(job.formula(), layout);
            int given = layout.extent(FormulaJob.SLOTS);
            slots = given + schedule.scratchSlots();
            blockRows = blockRowsFor(slots);
            schedule.instructions().forEach(instruction -> addInterpreted(instruction, schedule, given));
        }
    }

    public void run() {
        Workers.forRange(
                job.rows(),
                Math.max(blockRows, Loops.grain(f, job.formula().nodes().size() / 4)),
                this::runRange);
        Elements.of(f, job.sums()).store(0, (int) job.sums().length(), totals);
    }

    /** A few rows take small blocks, since clearing large ones would be most of their work. */
    private int blockRowsFor(int slotCount) {
        if (job.rows() <= FEW_ROWS) {
            return packing.perRow() * MIN_BLOCK_ROWS;
        }
        int words = inLanes && job.rows() >= LONG_JOB_ROWS ? LONG_JOB_SCRATCH_WORDS : SCRATCH_WORDS;
        return packing.perRow()
                * Math.clamp(
                        Integer.highestOneBit(Math.max(1, words / f.words() / slotCount)),
                        2 * MIN_BLOCK_ROWS,
                        Loops.blockRows(f));
    }

    /** The elements from one slot of a printed stage to the next. */
    private int slotStride() {
        return blockRows + (inLanes ? GAP_WORDS * packing.perRow() : 0);
    }

    private void addPrinted(Stages.Stage stage) {
        UnaryOperator<List<Layout.Place>> spread = places -> places.stream()
                .map(place -> place.operand() == FormulaJob.SLOTS
                        ? new Layout.Place(FormulaJob.SLOTS, packing.rowsFor(place.offset() * slotStride()))
                        : place)
                .toList();
        Routine routine = packed.routine(new Stages.Stage(
                stage.formula(),
                new Layout(
                        spread.apply(stage.layout().inputs()),
                        spread.apply(stage.layout().outputs()))));
        // The rows past the count hold elements too, so filling the last lanes does no harm.
        int lanes = packed.lanes();
        passes.add((count, scratch) -> routine.run((count + lanes - 1) & -lanes, scratch[0], uniforms));
    }

    private void addInterpreted(Schedule.Instruction instruction, Schedule schedule, int givenSlots) {
        Function<Layout.Place, Function<Rows[], Rows>> finder = place -> switch (place.operand()) {
            case FormulaJob.SLOTS -> scratch -> scratch[place.offset()];
            case Schedule.SCRATCH -> scratch -> scratch[givenSlots + place.offset()];
            case FormulaJob.UNIFORMS -> _ -> uniforms.skip(place.offset() * f.words());
            default -> {
                Rows constant = packing.uniform(f.valueOf(schedule.constants().get(place.offset())));
                yield _ -> constant;
            }
        };
        Function<Rows[], Rows> target = finder.apply(instruction.target());
        Function<Rows[], Rows> a = finder.apply(instruction.sources().getFirst());
        Function<Rows[], Rows> b = finder.apply(instruction.sources().getLast());
        Node.Op op = instruction.op();
        if (op == null) {
            passes.add((count, scratch) -> target.apply(scratch).setAll(count, a.apply(scratch), f.words()));
            return;
        }
        Routine routine = packed.routine(
                switch (op) {
                    case ADD -> Recipe.ADD;
                    case SUBTRACT -> Recipe.SUBTRACT;
                    case MULTIPLY -> Recipe.MULTIPLY;
                    case SQUARE -> Recipe.SQUARE;
                    case NEGATE, SUM_OF_PRODUCTS -> throw new IllegalArgumentException("this schedule has no " + op);
                });
        passes.add((count, scratch) -> routine.run(count, target.apply(scratch), a.apply(scratch), b.apply(scratch)));
    }

    private void runRange(long from, long to) {
        // A printed stage finds its slots at fixed distances in one array.
        Rows joined = packing.block(printed ? slots * slotStride() : 0);
        Rows[] scratch = new Rows[slots];
        Arrays.setAll(
                scratch,
                slot -> printed ? joined.from(packing.rowsFor(slot * slotStride())) : packing.block(blockRows));
        // Each sum has a running total for each row of a block.
        int sumCount = (int) job.sums().length();
        Rows sums = packing.block(sumCount * slotStride());
        List<MemorySegment> targets = job.targets().stream().map(HostMemory::of).toList();
        List<BlockReader> readers = BlockReader.of(host, packing, job, scratch, blockRows, from);
        int width = job.targetWidth();
        Rows interleaved = packing.block(width == 1 ? 0 : width * blockRows);
        for (long first = from; first < to; first += blockRows) {
            int count = (int) Math.min(blockRows, to - first);
            for (BlockReader reader : readers) {
                reader.read(first, count);
            }
            passes.forEach(pass -> pass.run(packing.rowsFor(count), scratch));
            int slot = varying.size();
            for (MemorySegment target : targets) {
                store(target, first, count, scratch, slot, interleaved);
                slot += width;
            }
            if (printed && count == blockRows && sumCount > 0) {
                packed.add(packing.rowsFor(sumCount * slotStride()), sums, sums, scratch[slot]);
            } else {
                for (int i = 0; i < sumCount; i++) {
                    accumulate(count, sums.from(packing.rowsFor(i * slotStride())), scratch[slot + i]);
                }
            }
        }
        for (int i = 0; i < sumCount; i++) {
            addUp((int) Math.min(blockRows, to - from), sums.from(packing.rowsFor(i * slotStride())), totals.from(i));
        }
    }

    /** The coefficients of a result have the slots from {@code slot} on, and are joined on their way to the target. */
    private void store(MemorySegment target, long first, int count, Rows[] scratch, int slot, Rows interleaved) {
        int width = job.targetWidth();
        if (width == 1) {
            packing.store(target, first, count, scratch[slot]);
        } else if (printed && packing instanceof Pairs pairs) {
            pairs.storeColumns(
                    target,
                    first * width,
                    count,
                    new Line(scratch[slot], 0, slotStride()),
                    new Line(interleaved, 0, width));
        } else {
            for (int k = 0; k < width; k++) {
                packing.copy(count, new Line(interleaved, k, width), Line.of(scratch[slot + k]));
            }
            packing.store(target, first * width, count * width, interleaved);
        }
    }

    private void accumulate(int count, Rows sums, Rows terms) {
        // The last row may have room for one more element, which is no term.
        packing.copy(count % packing.perRow(), new Line(terms, count, 1), Line.of(Rows.of(f.zero())));
        packed.add(packing.rowsFor(count), sums, sums, terms);
    }

    private void addUp(int count, Rows sums, Rows total) {
        packed.fold(Recipe.ADD, packing.rowsFor(count), sums);
        Rows parts = f.rows(packing.perRow());
        packing.copy(packing.perRow(), packing.unpacked(parts), Line.of(sums));
        synchronized (totals) {
            f.add(packing.perRow(), total.repeat(0), total.repeat(0), parts);
        }
    }
}
