package io.fieldforge.cli;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Point;
import io.fieldforge.cli.files.InputFile;
import io.fieldforge.cli.files.Items;
import io.fieldforge.compute.DeviceGroup;
import io.fieldforge.compute.Engine;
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

    @Mixin
    private VectorFiles files;

    @Override
    public void run() {
        Curve curve = Arguments.curve(curveName, root().streams());
        InputFile pointsFile = input(pointsName);
        InputFile scalarsFile = input(scalarsName);
        Point sum = root().inGroup(group -> files.withPoints(
                curve,
                pointsFile,
                points -> files.withElements(curve.scalarField(), scalarsFile, scalars -> {
                    long count = points.stream().mapToLong(Items::count).sum();
                    if (count != scalars.count()) {
                        throw scalarsFile.refusal("it has %s scalars, and %s has %s points"
                                .formatted(scalars.count(), pointsFile, count));
                    }
                    return points.stream()
                            .map(part -> msm(group, curve, part, scalars))
                            .reduce(curve.infinity(), Point::add);
                })));
        try (Engine java = Engine.open("cpu")) {
            files.deliver(java.scope().points(curve, List.of(sum)));
        }
    }

    private static Point msm(DeviceGroup group, Curve curve, Items points, Items scalars) {
        try {
            return group.msm(curve, points.bytes(), points.encoding(), scalars.beside(points), scalars.encoding());
        } catch (InvalidInputException e) {
            throw (e.reason().startsWith("scalars") ? scalars : points).refusal(e);
        }
    }
}
