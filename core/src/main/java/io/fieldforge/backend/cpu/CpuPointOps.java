package io.fieldforge.backend.cpu;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.fieldforge.DeviceException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.internal.PointMarker;
import io.fieldforge.algebra.internal.Representation;
import io.fieldforge.arithmetic.Affine;
import io.fieldforge.arithmetic.CurveModel;
import io.fieldforge.arithmetic.Endomorphism;
import io.fieldforge.arithmetic.FieldArithmetic;
import io.fieldforge.arithmetic.GroupLaw;
import io.fieldforge.arithmetic.Jacobian;
import io.fieldforge.arithmetic.PointMultiplier;
import io.fieldforge.arithmetic.PrimeArithmetic;
import io.fieldforge.arithmetic.ScalarSplit;
import io.fieldforge.arithmetic.SignRule;
import io.fieldforge.backend.FieldOps;
import io.fieldforge.backend.Lane;
import io.fieldforge.backend.MemoryBudget;
import io.fieldforge.backend.Moves;
import io.fieldforge.backend.MsmJob;
import io.fieldforge.backend.MsmPlan;
import io.fieldforge.backend.PointChecks;
import io.fieldforge.backend.PointOps;
import io.fieldforge.backend.Workspace;
import io.fieldforge.driver.Span;
import io.fieldforge.runtime.Workers;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;

final class CpuPointOps extends PointOps {
    /** Points that share one inversion. */
    private static final int BLOCK = 128;
    /** Scalar multiplications that are worth waking a thread for. */
    private static final int HEAVY_GRAIN = 2;
    /** Two batched affine additions, and the moves between them. */
    private static final double BUCKET_COST = 2.6;

    private static final int HEAP_SHARE = 4;

    private final CurveModel model;
    private final FieldArithmetic f;

    /** One thread's scratch space. */
    private record Tools(GroupLaw law, PointMultiplier multiplier, Affine affine, Jacobian jacobian, long[] scalar) {
        Tools(CurveModel model) {
            this(
                    new GroupLaw(model),
                    new PointMultiplier(model),
                    new Affine(model.field()),
                    new Jacobian(model.field()),
                    model.scalars().element());
        }
    }

    private interface Producer {
        void compute(Jacobian result, long index, Tools tools);
    }

    CpuPointOps(Lane lane, Curve curve) {
        super(lane, curve);
        model = Representation.host().model(curve);
        f = model.field();
    }

    @Override
    public long complete(Span points, Span markers, SignRule signRule, PointChecks checks) {
        MemorySegment memory = HostMemory.of(points);
        MemorySegment marks = HostMemory.of(markers);
        AtomicLong firstBad = new AtomicLong(points.length());
        Workers.forRange(points.length(), HEAVY_GRAIN, (from, to) -> {
            Tools tools = new Tools(model);
            Affine point = tools.affine;
            for (long i = from; i < Math.min(to, firstBad.get()); i++) {
                point.load(f, memory, i);
                PointMarker marker = PointMarker.values()[marks.get(JAVA_BYTE, i)];
                boolean onCurve = switch (marker) {
                    case INFINITY -> true;
                    case MALFORMED -> false;
                    case EXPLICIT -> checks == PointChecks.NONE || model.isOnCurve(point);
                    case SIGN_CLEAR, SIGN_SET -> model.recoverY(point, marker == PointMarker.SIGN_SET, signRule);
                };
                if (!onCurve
                        || (checks == PointChecks.SUBGROUP
                                && marker != PointMarker.INFINITY
                                && !tools.multiplier.isInSubgroup(point))) {
                    firstBad.accumulateAndGet(i, Math::min);
                }
                point.store(f, memory, i);
            }
        });
        return firstBad.get() == points.length() ? -1 : firstBad.get();
    }

    @Override
    public void combine(FieldOps.Operation operation, Span out, Span a, Span b) {
        boolean subtract = operation == FieldOps.Operation.SUBTRACT;
        produce(out, BLOCK, (sum, i, tools) -> {
            sum.set(f, load(a, i, tools));
            tools.law.add(sum, load(b, i, tools), subtract);
        });
    }

    @Override
    public void scale(Span out, Span points, Span scalars) {
        Elements factors = new Elements(model.scalars(), scalars);
        produce(out, HEAVY_GRAIN, (product, i, tools) -> {
            product.set(f, load(points, i, tools));
            tools.multiplier.multiply(product, factors.getCyclic(i, tools.scalar));
        });
    }

    @Override
    public void shift(Span out, Span points, int count) {
        produce(out, BLOCK, (product, i, tools) -> {
            product.set(f, load(points, i, tools));
            for (int bit = 0; bit < count; bit++) {
                tools.law.twice(product);
            }
        });
    }

    @Override
    public void sumByteMultiples(Span out, Span table, Span scalars) {
        PrimeArithmetic field = model.scalars();
        Elements factors = new Elements(field, scalars);
        produce(out, BLOCK, (sum, i, tools) -> {
            long[] words = new long[field.words()];
            field.toInteger(tools.scalar, factors.get(i, tools.scalar));
            field.toWords(words, 0, tools.scalar);
            sum.setInfinity();
            for (int window = 0; window < table.length() >> Byte.SIZE; window++) {
                long digit = words[window / Long.BYTES] >>> (window % Long.BYTES * Byte.SIZE) & 0xff;
                tools.law.add(sum, load(table, (window << Byte.SIZE) + digit, tools), false);
            }
        });
    }

    /** Each stage is two passes over affine points: the products, then the sums and differences. */
    @Override
    public void fft(Span out, Span in, int logSize, Span twiddles) {
        Elements table = new Elements(model.scalars(), twiddles);
        long indexMask = (1L << logSize) - 1;
        try (Workspace temporary = lane.workspace()) {
            Span scaled = temporary.like(in);
            for (int bit = logSize - 1; bit >= 0; bit--) {
                Span source = bit == logSize - 1 ? in : out;
                long half = 1L << bit;
                int blockShift = bit + 1;
                produce(scaled, HEAVY_GRAIN, (point, i, tools) -> {
                    point.set(f, load(source, i, tools));
                    if ((i & half) != 0) {
                        tools.multiplier.multiply(point, table.get((i & indexMask) >> blockShift, tools.scalar));
                    }
                });
                produce(out, BLOCK, (point, i, tools) -> {
                    point.set(f, load(scaled, i & ~half, tools));
                    tools.law.add(point, load(scaled, i | half, tools), (i & half) != 0);
                });
            }
        }
    }

    @Override
    protected long mostDigits() {
        return Long.MAX_VALUE;
    }

    /** The work is on the heap, which other calls and the caller's own data share. */
    @Override
    protected long mostWorkspace() {
        return Runtime.getRuntime().maxMemory() / HEAP_SHARE;
    }

    @Override
    public double bucketCost() {
        return BUCKET_COST;
    }

    /** Split scalars have a plan of their own, which may be wider. */
    @Override
    protected long workspaceBytes(MsmJob job, MsmPlan plan) {
        long bytes = CpuMsm.heapBytes(model, job, plan);
        return canSplit(job) ? splitBytes(job) + 2 * bytes : bytes;
    }

    @Override
    protected void msmPiece(Span out, MsmJob job) {
        Jacobian[] sums = msmRows(job);
        produce(out, BLOCK, (point, row, _) -> point.set(f, sums[(int) row]));
    }

    @Override
    protected Point msmPiece(MsmJob job) {
        return Representation.host()
                .point(curve, new GroupLaw(model).normalize(lane.result("msm", () -> msmRows(job))[0]));
    }

    /** The heap that the work takes counts against the budget while it runs. */
    private Jacobian[] msmRows(MsmJob job) {
        MemoryBudget budget = lane.backend().budget();
        long bytes = CpuMsm.heapBytes(model, job, plan(job, curve.scalarField().bits() - 1));
        budget.reserve(bytes);
        try (Workspace temporary = lane.workspace()) {
            CpuMsm whole = new CpuMsm(model, job);
            if (!canSplit(job) || !isWorthSplitting(whole.bits()) || splitBytes(job) > budget.available()) {
                return whole.run(plan(job, whole.bits()));
            }
            MsmJob halved = split(job, temporary);
            CpuMsm msm = new CpuMsm(model, halved);
            return msm.run(plan(halved, msm.bits()));
        } catch (OutOfMemoryError e) {
            throw new DeviceException(
                    "out of host memory: an MSM needs about " + bytes
                            + " bytes of heap; raise -Xmx, or lower the memory budget",
                    e);
        } finally {
            budget.release(bytes);
        }
    }

    @Override
    protected void splitTerms(Span halves, Span scalars, Span pairs, Span bases) {
        Endomorphism map = Objects.requireNonNull(model.endomorphism());
        ScalarSplit split = new ScalarSplit(model.scalars(), map);
        Elements source = new Elements(model.scalars(), scalars);
        Elements target = new Elements(model.scalars(), halves);
        Loops.forEach(model.scalars(), scalars.length(), BLOCK, (i, first, second) -> {
            model.scalars().toInteger(first, source.get(i, first));
            split.split(first, second);
            model.scalars().fromInteger(first, first);
            model.scalars().fromInteger(second, second);
            target.set(2 * i, first);
            target.set(2 * i + 1, second);
        });
        lane.moves().rearrange(pairs, bases, Moves.Layout.stuttering(2));
        Elements coordinates = new Elements(f, pairs.split(f.bytes()));
        Loops.forEach(f, bases.length(), Loops.GRAIN, (i, x, _) -> {
            f.mul(x, coordinates.get(4 * i + 2, x), map.beta());
            coordinates.set(4 * i + 2, x);
        });
    }

    /** Point {@code index} of a span that repeats without end. */
    private Affine load(Span points, long index, Tools tools) {
        tools.affine.load(f, HostMemory.of(points), index % points.length());
        return tools.affine;
    }

    /** Computes each point of out, and normalises them a block at a time. */
    private void produce(Span out, long grain, Producer producer) {
        MemorySegment target = HostMemory.of(out);
        Workers.forRange(out.length(), grain, (from, to) -> {
            Tools tools = new Tools(model);
            Jacobian[] results = Jacobian.array(f, (int) Math.min(BLOCK, to - from));
            Affine[] normalized = Affine.array(f, results.length);
            for (long first = from; first < to; first += BLOCK) {
                int count = (int) Math.min(BLOCK, to - first);
                for (int i = 0; i < count; i++) {
                    producer.compute(results[i], first + i, tools);
                }
                tools.law.normalize(normalized, results, count);
                for (int i = 0; i < count; i++) {
                    normalized[i].store(f, target, first + i);
                }
            }
        });
    }
}
