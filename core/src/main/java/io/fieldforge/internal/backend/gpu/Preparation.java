package io.fieldforge.internal.backend.gpu;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.internal.backend.MsmJob;
import io.fieldforge.internal.backend.gpu.moves.MovesProgram;
import io.fieldforge.internal.backend.gpu.msm.BucketsProgram;
import io.fieldforge.internal.backend.gpu.msm.ChainsProgram;
import io.fieldforge.internal.backend.gpu.msm.EdwardsProgram;
import io.fieldforge.internal.backend.gpu.msm.MsmShape;
import io.fieldforge.internal.backend.gpu.msm.SortProgram;
import io.fieldforge.internal.backend.gpu.msm.SumsProgram;
import io.fieldforge.internal.backend.gpu.ntt.NttProgram;
import io.fieldforge.internal.backend.gpu.ntt.PointFftProgram;
import io.fieldforge.internal.backend.gpu.program.ConvertProgram;
import io.fieldforge.internal.backend.gpu.program.EngineProgram;
import io.fieldforge.internal.backend.gpu.program.PointCheckProgram;
import io.fieldforge.internal.backend.gpu.program.PointsProgram;
import io.fieldforge.internal.backend.gpu.program.PolynomialProgram;
import io.fieldforge.internal.backend.gpu.program.VectorProgram;
import io.fieldforge.internal.driver.DeviceInfo;
import java.util.List;
import java.util.stream.Stream;

/** The programs that a kind of work needs, so that they can be compiled side by side. */
public final class Preparation {
    private Preparation() {}

    public static List<EngineProgram> ofVectors(Field field, DeviceInfo device) {
        return List.of(
                NttProgram.general(field, field.primeField(), device.localBytes()),
                new VectorProgram(field),
                new VectorProgram(field.primeField()),
                new PolynomialProgram(field),
                new ConvertProgram(field.primeField()),
                MovesProgram.forItems(field.byteLength(Encoding.MONTGOMERY)));
    }

    public static List<EngineProgram> ofMsm(Curve curve) {
        return Stream.of(ofEveryMsm(curve, MsmJob.Form.AFFINE), ofLongMsm(curve, MsmJob.Form.AFFINE), ofDecoding(curve))
                .flatMap(List::stream)
                .toList();
    }

    public static List<EngineProgram> ofPointFft(Curve curve) {
        return Stream.concat(ofEveryPointFft(curve).stream(), ofDecoding(curve).stream())
                .toList();
    }

    /** The check of the sums needs the points' program too, and that of the sort runs an affine MSM. */
    static List<EngineProgram> ofEveryMsm(Curve curve, MsmJob.Form form) {
        List<EngineProgram> affine = List.of(
                new BucketsProgram(curve, MsmJob.Form.AFFINE),
                new SumsProgram(curve, MsmJob.Form.AFFINE),
                new SortProgram(curve),
                new PointsProgram(curve));
        return switch (form) {
            case AFFINE -> affine;
            case EDWARDS ->
                Stream.concat(
                                Stream.of(
                                        new EdwardsProgram(curve),
                                        new BucketsProgram(curve, form),
                                        new SumsProgram(curve, form)),
                                affine.stream())
                        .toList();
        };
    }

    /** What a long MSM needs besides. */
    static List<EngineProgram> ofLongMsm(Curve curve, MsmJob.Form form) {
        return MsmShape.addsAffinely(curve, form)
                ? List.of(new ChainsProgram(curve, EngineProgram.HEAVY_GROUP))
                : List.of();
    }

    static List<EngineProgram> ofEveryPointFft(Curve curve) {
        return List.of(
                new PointFftProgram(curve),
                new PointsProgram(curve),
                new VectorProgram(curve.scalarField()),
                MovesProgram.forItems(curve.byteLength(Encoding.MONTGOMERY)));
    }

    /** Of points and of their scalars. */
    private static List<EngineProgram> ofDecoding(Curve curve) {
        return List.of(
                new PointCheckProgram(curve),
                new ConvertProgram(curve.baseField().primeField()),
                new ConvertProgram(curve.scalarField()));
    }
}
