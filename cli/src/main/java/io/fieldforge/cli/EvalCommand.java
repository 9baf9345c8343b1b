package io.fieldforge.cli;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Field;
import io.fieldforge.command.Arguments;
import io.fieldforge.command.VectorFiles;
import io.fieldforge.compute.Evaluation;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.formats.InputFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "eval", description = "Evaluate an expression in each row of some columns.")
final class EvalCommand extends Subcommand {
    private static final double SECONDS_PER_MEGABYTE = 0.01;

    private static final String DOMAIN_POINT = "x";

    @Option(names = "--field", paramLabel = "F", required = true, description = Arguments.FIELD)
    private String fieldName;

    @Parameters(
            index = "0",
            paramLabel = "EXPRESSION",
            description =
                    "Names, integers, + - * ^ and brackets. a[k] is a, k rows further on. x, if it has no value, is the row's root of unity.")
    private String text;

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "NAME=FILE",
            description = "A column, with a value for each row.")
    private List<String> columns = new ArrayList<>();

    @Option(names = "--set", paramLabel = "NAME=VALUE", description = "A value that is the same in every row.")
    private List<String> parameters = new ArrayList<>();

    @Mixin
    private VectorFiles files;

    @Override
    public void run() {
        Field field = Arguments.field(fieldName);
        Expression expression = Expression.parse(text);
        Set<String> given = new LinkedHashSet<>();
        Map<String, String> paths = byName(columns, "NAME=FILE", given);
        Evaluation evaluation = Evaluation.of(List.of(expression));
        byName(parameters, "NAME=VALUE", given)
                .forEach((name, value) -> evaluation.with(name, Arguments.element("--set " + name, field, value)));
        boolean needsDomain = checkNames(expression.names(), given);
        // One file may serve several names, and standard input can be read only once.
        Map<String, InputFile> inputs = new LinkedHashMap<>();
        paths.values().forEach(path -> inputs.computeIfAbsent(path, this::input));
        inScope(Effort.reading(inputs.values().iterator().next(), SECONDS_PER_MEGABYTE), scope -> {
            Map<String, FieldVector> vectors = new HashMap<>();
            inputs.forEach((path, file) -> vectors.put(path, files.elements(scope, field, file)));
            paths.forEach((name, path) -> evaluation.with(name, Objects.requireNonNull(vectors.get(path))));
            if (needsDomain) {
                evaluation.over(domain(field, vectors.values().iterator().next().length()));
            }
            files.deliver(evaluation.evaluate());
        });
    }

    private static Map<String, String> byName(List<String> assignments, String form, Set<String> given) {
        Map<String, String> values = new LinkedHashMap<>();
        for (String assignment : assignments) {
            String[] sides = assignment.split("=", 2);
            if (sides.length < 2 || sides[0].isBlank() || sides[1].isEmpty()) {
                throw new InvalidInputException("expected " + form + ", but got '" + assignment + "'");
            }
            if (!given.add(sides[0].strip())) {
                throw new InvalidInputException("'" + sides[0] + "' is given twice");
            }
            values.put(sides[0].strip(), sides[1]);
        }
        return values;
    }

    /** Refuses a wrong name before any file is read. Returns whether the domain's point is used. */
    private static boolean checkNames(List<String> used, Set<String> given) {
        Set<String> unused = new LinkedHashSet<>(given);
        for (String name : used) {
            if (!unused.remove(name) && !name.equals(DOMAIN_POINT)) {
                throw new InvalidInputException(
                        "'%1$s' has no value; give %1$s=FILE or --set %1$s=VALUE".formatted(name));
            }
        }
        if (!unused.isEmpty()) {
            throw new InvalidInputException(
                    "the expression has no name '" + unused.iterator().next() + "'");
        }
        return used.size() > given.size();
    }

    private static Domain domain(Field field, long rows) {
        try {
            return Domain.of(field, rows);
        } catch (InvalidInputException e) {
            throw new InvalidInputException("x has no value, so it is the row's root of unity, but " + e.getMessage());
        }
    }
}
