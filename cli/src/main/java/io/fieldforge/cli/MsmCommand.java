package io.fieldforge.cli;

import io.fieldforge.algebra.Curve;
import io.fieldforge.cli.files.InputFile;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PointVector;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "msm", description = "Sum each point times its scalar.")
final class MsmCommand extends Subcommand {
    @Option(names = "--curve", paramLabel = "C", required = true, description = Arguments.CURVE)
    private String curveName;

    @Parameters(index = "0", paramLabel = "POINTS")
    private String pointsName;

    @Parameters(index = "1", paramLabel = "SCALARS")
    private String scalarsName;

    @Mixin private VectorFiles files;

    @Override
    public void run() {
        Curve curve = Arguments.curve(curveName, root().streams());
        InputFile pointsFile = input(pointsName);
        InputFile scalarsFile = input(scalarsName);
        inScope(scope -> {
            PointVector points = files.points(scope, curve, pointsFile);
            FieldVector scalars = files.elements(scope, curve.scalarField(), scalarsFile);
            if (points.length() != scalars.length()) {
                throw scalarsFile.refusal("it has %s scalars, and %s has %s points".formatted(scalars.length(), pointsFile, points.length()));
            }
            files.deliver(scope.points(curve, List.of(points.msm(scalars))));
        });
    }
}
