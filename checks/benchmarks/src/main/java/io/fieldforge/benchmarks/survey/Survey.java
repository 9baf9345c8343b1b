package io.fieldforge.benchmarks.survey;

import io.fieldforge.algebra.Field;
import io.fieldforge.compute.Device;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.Scope;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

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

    private Survey(String device, Pattern calls) {
        this.device = device;
        this.calls = calls;
    }

    public static void main(String[] arguments) {
        Pattern samples = Pattern.compile(arguments.length > 1 ? arguments[1] : "");
        Survey survey = new Survey(arguments[0], Pattern.compile(arguments.length > 2 ? arguments[2] : ""));
        System.out.printf(
                "%-32s %-30s %9s %10s %10s %7s%n", "sample", "call", "first, ms", "best, ms", "bound, ms", "ratio");
        for (Family family : Family.all(Device.named(survey.device))) {
            for (Size size : family.sizes()) {
                String sample = String.join("/", family.name(), family.subject(), size.toString());
                if (samples.matcher(sample).find()) {
                    survey.take(sample, family, size);
                }
            }
        }
        System.out.println("\nThe worst ratios of calls that are not tiny:");
        survey.lines.stream()
                .filter(line -> !line.sample.endsWith(Size.TINY.toString()))
                .sorted(Comparator.comparingDouble(Line::ratio).reversed())
                .limit(WORST)
                .forEach(System.out::println);
        System.exit(survey.lines.stream().allMatch(Line::verified) ? 0 : 1);
    }

    /** Bases and tables belong to an engine, so each sample has one of its own. */
    private void take(String sample, Family family, Size size) {
        try (Engine engine = Engine.open(device);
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
