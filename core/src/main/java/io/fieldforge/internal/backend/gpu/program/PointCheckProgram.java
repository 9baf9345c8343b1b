package io.fieldforge.internal.backend.gpu.program;

import io.fieldforge.algebra.Curve;
import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.internal.arithmetic.field.SignRule;
import io.fieldforge.internal.backend.PointOps;
import io.fieldforge.internal.driver.Buffer;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.internal.values.PointChecks;
import io.fieldforge.internal.values.PointMarker;
import java.util.List;
import java.util.stream.IntStream;

/** point_check.cl. */
public record PointCheckProgram(Curve curve) implements EngineProgram {

    public record CompletePoints(
            Buffer firstBad, Span points, Span markers, int count, SignRule signRule, PointChecks checks)
            implements Launch<PointCheckProgram> {}

    @Override
    public SourceBuilder source() {
        return ProgramSource.over(curve)
                .define(PointMarker.class)
                .define(SignRule.class)
                .define(PointChecks.class)
                .files("point_check");
    }

    @Override
    public void exercise(Trial trial) {
        PointOps ops = trial.stream().curve(curve);
        Span points = trial.points(curve, 5);
        Span markers = markers(
                trial,
                PointMarker.SIGN_SET,
                PointMarker.SIGN_CLEAR,
                PointMarker.EXPLICIT,
                PointMarker.UNFLAGGED,
                PointMarker.UNFLAGGED);
        trial.record("decompression", points, out -> {
            trial.stream().copy(out, points);
            trial.record(
                    "the check of good points", ops.complete(out, markers, SignRule.MAGNITUDE, PointChecks.SUBGROUP));
        });
        // Half of all x are on no point, and most points of a curve with a cofactor are outside the subgroup.
        for (PointMarker marker :
                List.of(PointMarker.EXPLICIT, PointMarker.SIGN_SET, PointMarker.SIGN_CLEAR, PointMarker.SIGN_SET)) {
            Span coordinates = trial.upload(
                    curve.baseField(),
                    List.of(trial.element(curve.baseField()), curve.baseField().one()));
            Span point = new Span(coordinates.buffer(), 0, 1, points.itemBytes());
            trial.record(
                    "the check of a random point",
                    ops.complete(point, markers(trial, marker), SignRule.PARITY, PointChecks.SUBGROUP));
        }
    }

    private static Span markers(Trial trial, PointMarker... markers) {
        byte[] codes = new byte[markers.length];
        IntStream.range(0, codes.length).forEach(i -> codes[i] = markers[i].code());
        return trial.upload(codes, 1);
    }
}
