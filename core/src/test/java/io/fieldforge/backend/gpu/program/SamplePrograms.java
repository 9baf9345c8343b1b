package io.fieldforge.backend.gpu.program;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.PrimeField;
import java.util.List;

/** One of each kind of program. */
public final class SamplePrograms {
    private SamplePrograms() {}

    public static List<EngineProgram> on(Curve curve) {
        PrimeField scalars = curve.scalarField();
        return List.of(
                MovesProgram.forItems(Integer.BYTES),
                new ConvertProgram(scalars),
                new VectorProgram(scalars),
                new PolynomialProgram(scalars),
                NttProgram.general(scalars, Integer.MAX_VALUE),
                new SortProgram(curve),
                new PairsProgram(curve, EngineProgram.HEAVY_GROUP),
                new BucketsProgram(curve),
                new PointsProgram(curve),
                new PointCheckProgram(curve),
                new PointFftProgram(curve));
    }
}
