package io.fieldforge.internal.backend.gpu.program;

import io.fieldforge.algebra.Curve;
import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.internal.backend.FieldOps;
import io.fieldforge.internal.backend.IntegerMatrix;
import io.fieldforge.internal.backend.PointOps;
import io.fieldforge.internal.driver.Span;
import java.util.List;

/** points.cl. */
public record PointsProgram(Curve curve) implements EngineProgram {

    public record NormalizePoints(Span out, Span in, long count, long threads) implements Launch<PointsProgram> {}

    public record AddPoints(Span out, Span a, Span b, long count, long bLength, FieldOps.Operation operation)
            implements Launch<PointsProgram> {}

    public record MixPoints(Span out, IntegerMatrix.Uploaded matrix, Span points, long count, long width, int bits)
            implements Launch<PointsProgram> {}

    public record ShiftPoints(Span out, Span points, long count, int bits) implements Launch<PointsProgram> {}

    public record SumByteMultiples(Span out, Span table, Span scalars, long count) implements Launch<PointsProgram> {}

    @Override
    public SourceBuilder source() {
        return ProgramSource.over(curve).define(FieldOps.Operation.class).files("points");
    }

    @Override
    public void exercise(Trial trial) {
        PointOps ops = trial.stream().curve(curve);

        Span points = trial.points(curve, 7);
        trial.record(
                "sums of points",
                points.from(1),
                out -> ops.combine(FieldOps.Operation.ADD, out, points.from(1), points));
        trial.record(
                "differences of points",
                points,
                out -> ops.combine(FieldOps.Operation.SUBTRACT, out, points, points.slice(2, 1)));
        trial.record("doublings", points, out -> ops.shift(out, points, 2));
        IntegerMatrix matrix = new IntegerMatrix(List.of(
                List.of(new IntegerMatrix.Entry(0, 3), new IntegerMatrix.Entry(2, -2)),
                List.of(new IntegerMatrix.Entry(1, -1))));
        trial.record("weighted sums", points.slice(0, 4), out -> ops.mix(out, matrix, points));
        Span table = trial.points(curve, Math.ceilDiv(curve.scalarField().bits(), Byte.SIZE) << Byte.SIZE);
        Span scalars = trial.elements(curve.scalarField(), 3);
        trial.record("sums from a table", points.slice(0, 3), out -> ops.sumByteMultiples(out, table, scalars));
    }
}
