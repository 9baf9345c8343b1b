package io.fieldforge.internal.backend.gpu.ntt;

import io.fieldforge.algebra.Curve;
import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.internal.backend.PointOps;
import io.fieldforge.internal.backend.gpu.program.EngineProgram;
import io.fieldforge.internal.backend.gpu.program.Launch;
import io.fieldforge.internal.backend.gpu.program.Occupancy;
import io.fieldforge.internal.backend.gpu.program.ProgramSource;
import io.fieldforge.internal.backend.gpu.program.Trial;
import io.fieldforge.internal.driver.Span;

/** point_fft.cl. */
public record PointFftProgram(Curve curve) implements EngineProgram {
    /** From this many butterflies with one twiddle on, a warp takes sliding windows. */
    private static final int WARP = 32;

    public record LiftPoints(Span out, Span points, long count, long pointsLength) implements Launch<PointFftProgram> {}

    public record ScalePoints(Span points, Span scalars, long first, long count, long scalarsLength, long run)
            implements Launch<PointFftProgram> {}

    public record FftStage(Span points, Span twiddles, long first, long count, long rows, int logSize, int bit)
            implements Launch<PointFftProgram> {}

    @Override
    public SourceBuilder source() {
        return ProgramSource.over(curve)
                .define("MIN_GROUPS", groupsPerUnit())
                .define("WARP", WARP)
                .files("point_fft");
    }

    @Override
    public int groupsPerUnit() {
        return Occupancy.ofPointFormulas(curve);
    }

    @Override
    public void exercise(Trial trial) {
        PointOps ops = trial.stream().curve(curve);
        Span points = trial.points(curve, 4);
        Span scalars = trial.elements(curve.scalarField(), 4);
        trial.record("multiples", points, out -> ops.scale(out, points, scalars));
        trial.record("a point FFT", points, out -> ops.fft(out, points, 2, scalars.from(1)));
        // Infinity costs nothing to multiply, so it fills the warp.
        Span rows = trial.temporary().zeroed(2L * WARP, points.itemBytes());
        trial.stream().copy(rows.slice(0, 2), points.slice(0, 2));
        trial.record("a batch of point FFTs", rows, out -> ops.fft(out, rows, 1, scalars.from(3)));
    }
}
