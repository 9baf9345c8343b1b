package io.fieldforge.spark.command;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.command.Arguments;
import io.fieldforge.command.VectorFiles;
import io.fieldforge.formats.InputFile;
import io.fieldforge.spark.internal.DistributedMsm;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "msm", description = "Sum each point times its scalar.")
final class MsmCommand extends Job {
    @Option(names = "--curve", paramLabel = "C", required = true, description = Arguments.CURVE)
    private String curveName;

    @Parameters(index = "0", paramLabel = "POINTS")
    private String pointsName;

    @Parameters(index = "1", paramLabel = "SCALARS")
    private String scalarsName;

    @Mixin
    private VectorFiles files;

    @Override
    void execute() {
        Curve curve = Arguments.curve(curveName, root().streams());
        int scalarBytes = curve.scalarField().byteLength(Encoding.BIG_ENDIAN);
        InputFile pointsFile = root().streams().input(pointsName);
        InputFile scalarsFile = root().streams().input(scalarsName);
        if (!files.isBinary() && !Parquet.isNamedBy(pointsName) && !Parquet.isNamedBy(scalarsName)) {
            files.deliver(files.sumOfParts(
                    curve,
                    pointsFile,
                    scalarsFile,
                    (points, scalars) -> new DistributedMsm(
                                    curve, blocksOf(points.bytes(), points.each()), points.encoding(), points.count())
                            .msm(blocksOf(scalars, scalarBytes))));
            return;
        }
        list(List.of(pointsName, scalarsName));
        Vector points = vector(pointsName, curve.byteLength(Encoding.BIG_ENDIAN));
        Vector scalars = vector(scalarsName, scalarBytes);
        VectorFiles.requireEqualCounts(pointsFile, points.length(), scalarsFile, scalars.length());
        files.deliver(
                new DistributedMsm(curve, points.blocks(), Encoding.BIG_ENDIAN, points.length()).msm(scalars.blocks()));
    }
}
