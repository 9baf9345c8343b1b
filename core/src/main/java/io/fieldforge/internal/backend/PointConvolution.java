package io.fieldforge.internal.backend;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Field;
import io.fieldforge.internal.driver.Span;
import java.util.Comparator;
import java.util.stream.Stream;

/** Cyclic convolutions of rows of points with fixed scalars, by the method that suits the batch and the device. */
public final class PointConvolution {
    /** Above this, FFTs need fewer multiplications than the other methods, and those would need much memory. */
    private static final int MAX_LOG_SIZE_WITHOUT_FFT = 9;

    // Costs are in scalar multiplications.
    private static final double MSM_TERM = 0.4;
    private static final double MSM_LATENCY = 0.7;
    private static final double SUM_LATENCY = 0.12;
    private static final double PRODUCT_WITH_ITS_SUMS = 1.12;

    /** Two affine points and one Jacobian are about this many affine ones, and the smaller levels take as much again. */
    private static final int POINTS_FOR_A_PRODUCT = 7;

    private final DeviceStream stream;
    private final Curve curve;
    private final PointOps points;
    private final Domain domain;
    private final Field field;

    /** From the most work and the least latency to the least work on long rows. */
    public enum Method {
        /** One batch of MSMs with the circulant matrix. */
        MATRIX,
        /** See {@link ToomCook}. */
        TOOM_COOK,
        /** Two FFTs, whose stages run one after another. */
        FFT
    }

    public PointConvolution(DeviceStream stream, Curve curve, Domain domain) {
        this.stream = stream;
        this.curve = curve;
        this.points = stream.curve(curve);
        this.domain = domain;
        this.field = domain.field();
    }

    /** The quickest method on a device that runs {@code atOnce} scalar multiplications in the time of one. */
    static Method choose(int logSize, long rows, int atOnce) {
        return logSize > MAX_LOG_SIZE_WITHOUT_FFT
                ? Method.FFT
                : Stream.of(Method.values())
                        .min(Comparator.comparingDouble(method -> time(method, logSize, (double) rows / atOnce)))
                        .orElseThrow();
    }

    private static double time(Method method, int logSize, double load) {
        double size = 1 << logSize;
        return switch (method) {
            case MATRIX -> MSM_LATENCY + MSM_TERM * load * size * size;
            case TOOM_COOK ->
                SUM_LATENCY * logSize + Math.max(1, PRODUCT_WITH_ITS_SUMS * load * (double) ToomCook.products(logSize));
            case FFT -> Math.max(2 * logSize - 1, load * (size * (logSize - 1) + 2));
        };
    }

    /** The output does not overlap the input. */
    public void run(Span out, Span in, Span taps) {
        long rows = in.length() / domain.size();
        if (rows == 0) {
            return;
        }
        switch (ForcedPlan.current().convolution().orElseGet(() -> methodFor(rows, in.itemBytes()))) {
            case MATRIX -> byMatrix(out, in, taps, rows);
            case TOOM_COOK -> byToomCook(out, in, taps, rows);
            case FFT -> new PointTransforms(stream, curve, domain).convolve(out, in, taps);
        }
    }

    private Method methodFor(long rows, int pointBytes) {
        Method quickest = choose(domain.logSize(), rows, stream.backend().saturation());
        boolean fits = quickest != Method.TOOM_COOK
                || rows * ToomCook.products(domain.logSize()) * POINTS_FOR_A_PRODUCT * pointBytes
                        <= stream.backend().budget().available();
        return fits ? quickest : Method.FFT;
    }

    private void byMatrix(Span out, Span in, Span taps, long rows) {
        long size = domain.size();
        try (Workspace temporary = stream.workspace()) {
            Span twice = temporary.allocate(2 * size, taps.itemBytes());
            stream.moves().rearrange(twice, taps, Moves.Layout.repeating(size));
            // Scalar (i, row, j) is taps[i − j], so the MSMs come out by output index, then by row.
            Span matrix = temporary.allocate(size * in.length(), taps.itemBytes());
            stream.moves().rearrange(matrix, twice, Moves.Layout.circulant(size, rows));
            Span sums = temporary.like(in);
            points.msm(sums, new MsmJob(in, MsmJob.Table.NONE, rows, 0, matrix, in.length(), size));
            stream.moves().rearrange(out, sums, Moves.Layout.transposing(size, rows));
        }
    }

    /** The rows are interleaved meanwhile, so that neighbouring threads do the same. */
    private void byToomCook(Span out, Span in, Span taps, long rows) {
        ToomCook plan = ToomCook.of(domain.logSize());
        try (Workspace temporary = stream.workspace()) {
            Span work = temporary.like(in);
            stream.moves().rearrange(work, in, Moves.Layout.transposing(rows, domain.size()));
            for (ToomCook.Level level : plan.levels()) {
                work = mixed(level.spread(), work, rows, temporary);
            }
            points.scale(work, work, scalarsOf(plan, taps, temporary), rows);
            for (ToomCook.Level level : plan.levels().reversed()) {
                work = mixed(level.gather(), work, rows, temporary);
            }
            stream.moves().rearrange(out, work, Moves.Layout.transposing(domain.size(), rows));
        }
    }

    private Span mixed(IntegerMatrix matrix, Span in, long rows, Workspace temporary) {
        Span out = temporary.allocate(matrix.height() * rows, in.itemBytes());
        points.mix(out, matrix, in);
        return out;
    }

    private Span scalarsOf(ToomCook plan, Span taps, Workspace temporary) {
        FieldOps ops = stream.field(field);
        Span diagonals = temporary.like(taps);
        ops.affine(
                diagonals,
                taps,
                field.element(ToomCook.DENOMINATOR).pow(plan.levels().size()).inverse(),
                field.zero());
        for (ToomCook.Level level : plan.levels()) {
            IntegerMatrix.Uploaded matrix = level.diagonals().upload(stream, temporary);
            Span weights = temporary.allocate(matrix.weights().length(), taps.itemBytes());
            ops.fromIntegers(weights, matrix.weights(), Signedness.SIGNED);
            Span smaller = temporary.allocate(level.diagonals().height(), taps.itemBytes());
            ops.sparseProduct(smaller, matrix.rowStarts(), matrix.columns(), weights, diagonals);
            diagonals = smaller;
        }
        return diagonals;
    }
}
