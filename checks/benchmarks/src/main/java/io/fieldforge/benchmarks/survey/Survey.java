package io.fieldforge.benchmarks.survey;

import io.fieldforge.algebra.Field;
import io.fieldforge.compute.Device;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.Scope;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Times every public operation, and sets it against its bound. Usage: Survey DEVICE [SAMPLES [CALLS]], where the last two are regular
 * expressions that are looked for in "family/subject/size" and in the name of a call.
 *
 * <p>A result counts as verified if its first and last runs agree; and, off the CPU, if the Java back end gives it too. Commands
 * run the {@code fieldforge} of the PATH, and count as verified if they succeed: each that proves is followed by one that checks its file.
 */
public final class Survey {
    private static final int WORST = 20;

    private final String device;
    private final Pattern calls;
    private final @Nullable EmptyCache cold;
    private final Map<Field, Rates> rates = new HashMap<>();
    private final List<Line> lines = new ArrayList<>();

    /** Times are in nanoseconds. */
    record Line(String sample, String call, double first, double best, double bound, boolean verified) {
        double ratio() {
            return best / bound;
        }

        @Override
        public String toString() {
            return String.format(
                    Locale.ROOT,
                    "%-32s %-30s %9.1f %10.3f %10.3f %7.1f  %s",
                    sample,
                    call,
                    first / 1e6,
                    best / 1e6,
                    bound / 1e6,
                    ratio(),
                    verified ? "verified" : "WRONG");
        }
    }

    private Survey(String device, Pattern calls, @Nullable EmptyCache cold) {
        this.device = device;
        this.cold = cold;
        this.calls = calls;
    }

    public static void main(String[] arguments) throws IOException {
        Pattern samples = Pattern.compile(arguments.length > 1 ? arguments[1] : "");
        Pattern calls = Pattern.compile(arguments.length > 2 ? arguments[2] : "");
        boolean verified;
        try (EmptyCache cold = Boolean.getBoolean("survey.cold") ? new EmptyCache() : null) {
            verified = new Survey(arguments[0], calls, cold).takeAll(samples);
        }
        System.exit(verified ? 0 : 1);
    }

    /** Returns whether every result was verified. */
    private boolean takeAll(Pattern samples) {
        System.out.printf(
                "%-32s %-30s %9s %10s %10s %7s%n", "sample", "call", "first, ms", "best, ms", "bound, ms", "ratio");
        for (Family family : Family.all(Device.named(device))) {
            for (Size size : family.sizes()) {
                String sample = String.join("/", family.name(), family.subject(), size.toString());
                if (samples.matcher(sample).find()) {
                    take(sample, family, size);
                }
            }
        }
        System.out.println("\nThe worst ratios of calls that can fill a device:");
        lines.stream()
                .filter(line ->
                        !line.sample.endsWith(Size.TINY.toString()) && !line.sample.endsWith(Size.MIDDLING.toString()))
                .sorted(Comparator.comparingDouble(Line::ratio).reversed())
                .limit(WORST)
                .forEach(System.out::println);
        return lines.stream().allMatch(Line::verified);
    }

    /** Bases and tables belong to an engine, so each sample has one of its own. */
    private void take(String sample, Family family, Size size) {
        try (Engine engine = cold == null ? Engine.open(device) : cold.open(device);
                Scope scope = engine.scope();
                Engine java = Engine.open("cpu");
                Scope reference = java.scope()) {
            Rates limits = rates.computeIfAbsent(
                    family.field(),
                    field -> Rates.measure(scope, field, engine.device().isGpu() ? 1 << 24 : 1 << 20));
            List<Row> rows = family.on(scope, size);
            boolean compares = engine.device().kind() != Device.Kind.CPU
                    && !family.name().equals("command")
                    && !Boolean.getBoolean("survey.alone");
            List<Row> twins = compares ? family.on(reference, size) : List.of();
            for (int i = 0; i < rows.size(); i++) {
                Row row = rows.get(i);
                if (calls.matcher(row.name()).find()) {
                    if (cold != null) {
                        cold.startAnew(engine);
                    }
                    Timing timing = Timing.of(scope, row, Timing.PERIOD);
                    boolean verified = timing.isSteady()
                            && (!compares || timing.result().equals(Timing.resultOf(reference, twins.get(i))));
                    report(new Line(
                            sample,
                            row.name(),
                            timing.firstNanos(),
                            timing.bestNanos(),
                            limits.bound(row.cost()),
                            verified));
                }
            }
        }
    }

    private void report(Line line) {
        lines.add(line);
        System.out.println(line);
    }
}
