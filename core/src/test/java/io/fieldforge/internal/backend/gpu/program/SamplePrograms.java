package io.fieldforge.internal.backend.gpu.program;

import io.fieldforge.algebra.Bls12377;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.internal.arithmetic.digest.ByteFunction;
import io.fieldforge.internal.backend.MsmJob;
import io.fieldforge.internal.backend.gpu.formulas.DataflowProgram;
import io.fieldforge.internal.backend.gpu.formulas.FormulaProgram;
import io.fieldforge.internal.backend.gpu.hashes.DigestProgram;
import io.fieldforge.internal.backend.gpu.hashes.SpongeProgram;
import io.fieldforge.internal.backend.gpu.integers.IntegersProgram;
import io.fieldforge.internal.backend.gpu.integers.MatmulProgram;
import io.fieldforge.internal.backend.gpu.moves.MovesProgram;
import io.fieldforge.internal.backend.gpu.msm.BucketsProgram;
import io.fieldforge.internal.backend.gpu.msm.ChainsProgram;
import io.fieldforge.internal.backend.gpu.msm.EdwardsProgram;
import io.fieldforge.internal.backend.gpu.msm.SortProgram;
import io.fieldforge.internal.backend.gpu.msm.SumsProgram;
import io.fieldforge.internal.backend.gpu.ntt.NttProgram;
import io.fieldforge.internal.backend.gpu.ntt.PointFftProgram;
import io.fieldforge.internal.compiler.ir.formula.FieldType;
import io.fieldforge.internal.compiler.ir.formula.Formula;
import io.fieldforge.internal.compiler.ir.formula.Rounds;
import java.math.BigInteger;
import java.util.List;

/** One of each kind of program. */
public final class SamplePrograms {
    private SamplePrograms() {}

    public static List<EngineProgram> on(Curve curve) {
        PrimeField scalars = curve.scalarField();
        return List.of(
                MovesProgram.forItems(Integer.BYTES),
                new IntegersProgram(),
                new MatmulProgram(Integer.BYTES, EngineProgram.LIGHT_GROUP),
                new ConvertProgram(scalars),
                new VectorProgram(scalars),
                new DataflowProgram(scalars),
                new PolynomialProgram(scalars),
                new FormulaProgram(
                        scalars,
                        Formula.of(
                                new FieldType.Prime(scalars.modulus()),
                                3,
                                in -> List.of(in.get(0).mul(in.get(1)).add(in.get(2)))),
                        List.of(
                                new FormulaProgram.Column(0, 2, 0),
                                new FormulaProgram.Value(0),
                                new FormulaProgram.DomainPoint()),
                        List.of(new FormulaProgram.Sum(0))),
                NttProgram.general(scalars, scalars, Integer.MAX_VALUE),
                NttProgram.general(SmallFields.KOALA_BEAR_4, SmallFields.KOALA_BEAR, Integer.MAX_VALUE),
                new SpongeProgram(
                        scalars,
                        new Rounds(
                                2,
                                List.of(new Rounds.Phase(
                                        Formula.of(
                                                new FieldType.Prime(scalars.modulus()),
                                                3,
                                                in -> List.of(
                                                        in.get(1),
                                                        in.get(0).add(in.get(2)).square())),
                                        List.of(List.of(BigInteger.TWO)))))),
                new DigestProgram(ByteFunction.KECCAK_256),
                new DigestProgram(ByteFunction.SHA_256),
                new SortProgram(curve),
                new ChainsProgram(curve, EngineProgram.HEAVY_GROUP),
                new BucketsProgram(curve, MsmJob.Form.AFFINE),
                new SumsProgram(curve, MsmJob.Form.AFFINE),
                new EdwardsProgram(Bls12377.G1),
                new BucketsProgram(Bls12377.G1, MsmJob.Form.EDWARDS),
                new SumsProgram(Bls12377.G1, MsmJob.Form.EDWARDS),
                new PointsProgram(curve),
                new PointCheckProgram(curve),
                new PointFftProgram(curve));
    }
}
