package io.fieldforge.cli;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Domain;
import io.fieldforge.command.Arguments;
import io.fieldforge.command.VectorFiles;
import io.fieldforge.compute.PointVector;
import io.fieldforge.formats.InputFile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "ec-fft", description = "Transform points: output i is the sum of W^(i*j) times point j.")
final class PointFftCommand extends Subcommand {
    private static final double SECONDS_PER_MEGABYTE = 4;

    @Option(names = "--curve", paramLabel = "C", required = true, description = Arguments.CURVE)
    private String curveName;

    @Option(names = "--inverse", description = "Undo the transform.")
    private boolean inverse;

    @Option(names = "--root", paramLabel = "W", description = Arguments.ROOT)
    private @Nullable String unity;

    @Option(names = "--size", paramLabel = "N", description = "Pad with infinity to this power of two.")
    private @Nullable Long size;

    @Parameters(paramLabel = "FILE", description = "The points, or - for standard input.")
    private String name;

    @Mixin
    private VectorFiles files;

    @Override
    public void run() {
        Curve curve = Arguments.curve(curveName, root().streams());
        InputFile file = replaceableInput(name);
        inScope(Effort.reading(file, SECONDS_PER_MEGABYTE), scope -> {
            PointVector points = files.points(scope, curve, file);
            Domain domain = Arguments.domain(curve.scalarField(), size == null ? points.length() : size, unity, file);
            if (domain.size() < points.length()) {
                throw file.refusal("it has " + points.length() + " points, more than --size " + size);
            }
            PointVector padded = points.pad(domain.size());
            files.deliver(inverse ? padded.inverseFft(domain) : padded.fft(domain));
        });
    }
}
