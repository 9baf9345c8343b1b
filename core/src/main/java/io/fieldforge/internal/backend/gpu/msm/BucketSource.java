package io.fieldforge.internal.backend.gpu.msm;

import io.fieldforge.algebra.Curve;
import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.internal.backend.MsmJob;
import io.fieldforge.internal.backend.gpu.program.ProgramSource;
import io.fieldforge.internal.compiler.target.kernel.CurveFormulas;
import io.fieldforge.internal.compiler.target.kernel.TeamPrinter;

/** The files that define a base, a bucket and their sums, for each form of bases. */
final class BucketSource {
    private BucketSource() {}

    /** Those files, and then {@code kernels}. */
    static SourceBuilder of(ProgramSource source, Curve curve, MsmJob.Form form, String kernels) {
        source.define("TEAM", TeamPrinter.TEAM);
        return switch (form) {
            case AFFINE -> source.files("team", "msm_list", "xyzz", "bucket_teams", kernels);
            case EDWARDS ->
                source.filling(CurveFormulas.inEdwardsForm(curve))
                        .files("team", "msm_list", "edwards", "bucket_teams", kernels);
        };
    }
}
