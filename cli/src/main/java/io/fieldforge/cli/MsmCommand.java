package io.fieldforge.cli;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Point;
import io.fieldforge.command.Arguments;
import io.fieldforge.command.VectorFiles;
import io.fieldforge.formats.InputFile;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "msm", description = "Sum each point times its scalar.")
final class MsmCommand extends Subcommand {
    private static final double SECONDS_PER_MEGABYTE = 0.5;

    @Option(names = "--curve", paramLabel = "C", required = true, description = Arguments.CURVE)
    private String curveName;

    @Parameters(index = "0", paramLabel = "POINTS")
    private String pointsName;

    @Parameters(index = "1", paramLabel = "SCALARS")
    private String scalarsName;

    @Mixin
    private VectorFiles files;

    @Override
    public void run() {
        Curve curve = Arguments.curve(curveName, root().streams());
        InputFile pointsFile = input(pointsName);
        InputFile scalarsFile = input(scalarsName);
        files.deliver(this.<Point>inGroup(
                Effort.reading(pointsFile, SECONDS_PER_MEGABYTE),
                group -> files.sumOfParts(
                        curve,
                        pointsFile,
                        scalarsFile,
                        (points, scalars) ->
                                group.msm(curve, points.bytes(), points.encoding(), scalars, Encoding.BIG_ENDIAN))));
    }
}
