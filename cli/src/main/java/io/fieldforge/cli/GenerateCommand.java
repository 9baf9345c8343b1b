package io.fieldforge.cli;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.codegen.LimbWidth;
import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.codegen.Target;
import io.fieldforge.command.Arguments;
import io.fieldforge.command.Destination;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "generate",
        description = "Print self-contained kernel source. The options that add something may repeat.")
final class GenerateCommand extends Subcommand {
    @Option(names = "--field", paramLabel = "[NAME=]F", description = "Add a field's arithmetic, under NAME if given.")
    private List<String> fields = new ArrayList<>();

    @Option(names = "--curve", paramLabel = "[NAME=]C", description = "Add a curve's arithmetic, under NAME if given.")
    private List<String> curves = new ArrayList<>();

    @Option(names = "--fft", paramLabel = "F", description = "Add F_radix_fft and F_mul_by_field.")
    private List<String> ffts = new ArrayList<>();

    @Option(names = "--msm", paramLabel = "C", description = "Add P_multiexp.")
    private List<String> msms = new ArrayList<>();

    @Option(names = "--ec-fft", paramLabel = "C", description = "Add P_radix_fft and P_mul_by_field.")
    private List<String> pointFfts = new ArrayList<>();

    @Option(names = "--append", paramLabel = "FILE", description = "Add your own source at the end.")
    private List<String> appended = new ArrayList<>();

    @Option(names = "--target", paramLabel = "cuda|opencl", required = true)
    private Target target;

    @Option(names = "--limbs", paramLabel = "32|64", description = "The bits of a limb; 32 by default.")
    private int limbBits = 32;

    @ArgGroup(exclusive = false)
    private @Nullable Fatbin fatbin;

    @Mixin
    private Destination destination;

    @Override
    public void run() {
        root().requireNamedDevice();
        if (limbBits != 32 && limbBits != 64) {
            throw new InvalidInputException("--limbs is 32 or 64, not " + limbBits);
        }
        if (fatbin != null && target != Target.CUDA) {
            throw new InvalidInputException("--fatbin needs --target cuda");
        }
        String source = builder().build(target, limbBits == 32 ? LimbWidth.BITS_32 : LimbWidth.BITS_64);
        if (fatbin != null) {
            fatbin.compile(source, root().streams(), destination.names());
        }
        if (fatbin == null || !destination.names().isEmpty()) {
            destination.deliverText(source);
        }
    }

    private SourceBuilder builder() {
        SourceBuilder builder = new SourceBuilder();
        Function<String, Curve> curve = text -> Arguments.curve(text, root().streams());
        fields.forEach(text -> addNamed(text, Arguments::field, SourceBuilder::nameOf, builder::addField));
        curves.forEach(text -> addNamed(text, curve, SourceBuilder::nameOf, builder::addCurve));
        ffts.stream().map(Arguments::field).forEach(builder::addFft);
        msms.stream().map(curve).forEach(builder::addMsm);
        pointFfts.stream().map(curve).forEach(builder::addPointFft);
        appended.forEach(file -> builder.append(file, input(file).text()));
        return builder;
    }

    private static <T> void addNamed(
            String text, Function<String, T> parse, Function<T, String> ownName, BiConsumer<String, T> add) {
        int equals = text.indexOf('=');
        T subject = parse.apply(text.substring(equals + 1));
        add.accept(equals < 0 ? ownName.apply(subject) : text.substring(0, equals), subject);
    }
}
