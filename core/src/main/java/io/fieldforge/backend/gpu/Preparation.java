package io.fieldforge.backend.gpu;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.backend.gpu.program.BucketsProgram;
import io.fieldforge.backend.gpu.program.ConvertProgram;
import io.fieldforge.backend.gpu.program.EngineProgram;
import io.fieldforge.backend.gpu.program.MovesProgram;
import io.fieldforge.backend.gpu.program.NttProgram;
import io.fieldforge.backend.gpu.program.PointCheckProgram;
import io.fieldforge.backend.gpu.program.PointFftProgram;
import io.fieldforge.backend.gpu.program.PointsProgram;
import io.fieldforge.backend.gpu.program.PolynomialProgram;
import io.fieldforge.backend.gpu.program.SortProgram;
import io.fieldforge.backend.gpu.program.SumsProgram;
import io.fieldforge.backend.gpu.program.VectorProgram;
import io.fieldforge.driver.DeviceInfo;
import java.util.List;
import java.util.stream.Stream;

/** The programs that a kind of work needs, so that they can be compiled side by side. */
public final class Preparation {
    private Preparation() {}

    public static List<EngineProgram> ofVectors(Field field, DeviceInfo device) {
        return List.of(
                NttProgram.general(field, device.localBytes()),
                new VectorProgram(field),
                new PolynomialProgram(field),
                new ConvertProgram(field.primeField()),
                MovesProgram.forItems(field.byteLength(Encoding.MONTGOMERY)));
    }

    public static List<EngineProgram> ofMsm(Curve curve) {
        return Stream.concat(
                        ofEveryMsm(curve).stream(),
                        Stream.of(
                                new PointCheckProgram(curve),
                                new ConvertProgram(curve.baseField().primeField())))
                .toList();
    }

    public static List<EngineProgram> ofPointFft(Curve curve) {
        return List.of(
                new PointFftProgram(curve),
                new PointsProgram(curve),
                MovesProgram.forItems(curve.byteLength(Encoding.MONTGOMERY)));
    }

    /** The check of the sums needs the points' program too. */
    static List<EngineProgram> ofEveryMsm(Curve curve) {
        return List.of(
                new BucketsProgram(curve), new SumsProgram(curve), new SortProgram(curve), new PointsProgram(curve));
    }
}
