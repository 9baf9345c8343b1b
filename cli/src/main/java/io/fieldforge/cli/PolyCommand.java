package io.fieldforge.cli;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.command.Arguments;
import io.fieldforge.command.VectorFiles;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.formats.InputFile;
import io.fieldforge.poly.Polynomial;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "poly", description = "Compute with polynomials, given as coefficients, lowest first.")
final class PolyCommand extends Subcommand {
    private static final double SECONDS_PER_MEGABYTE = 0.05;

    enum Operation {
        ADD,
        SUB,
        MUL,
        DIV,
        REM,
        EVAL
    }

    @Parameters(index = "0", paramLabel = "add|sub|mul|div|rem|eval")
    private Operation operation;

    @Parameters(index = "1", paramLabel = "A")
    private String first;

    @Parameters(index = "2", paramLabel = "B", arity = "0..1", description = "For all but eval.")
    private @Nullable String second;

    @Option(names = "--field", paramLabel = "F", required = true, description = Arguments.FIELD)
    private String fieldName;

    @Option(names = "--at", paramLabel = "X", description = "For eval: the point.")
    private @Nullable String point;

    @Mixin
    private VectorFiles files;

    @Override
    public void run() {
        Field field = Arguments.field(fieldName);
        if (operation == Operation.EVAL && point != null && second == null) {
            List<FieldElement> at = List.of(Arguments.element("--at", field, point));
            InputFile file = input(first);
            inScope(
                    Effort.reading(file, SECONDS_PER_MEGABYTE),
                    scope -> files.deliver(read(scope, field, file).evaluate(scope.vector(field, at))));
        } else if (operation != Operation.EVAL && point == null && second != null) {
            InputFile other = replaceableInput(second);
            InputFile file = replaceableInput(first);
            inScope(
                    Effort.reading(file, SECONDS_PER_MEGABYTE),
                    scope -> files.deliver(
                            printed(combine(read(scope, field, file), read(scope, field, other), other), scope),
                            expected -> printed(Polynomial.of(expected), scope)));
        } else {
            throw new InvalidInputException("eval takes --at X and one file; the other operations take two files");
        }
    }

    private Polynomial combine(Polynomial a, Polynomial b, InputFile fileOfB) {
        if ((operation == Operation.DIV || operation == Operation.REM) && b.isZero()) {
            throw fileOfB.refusal("division by the zero polynomial");
        }
        return switch (operation) {
            case ADD -> a.add(b);
            case SUB -> a.sub(b);
            case MUL -> a.mul(b);
            case DIV -> a.divide(b).quotient();
            case REM -> a.divide(b).remainder();
            case EVAL -> throw new AssertionError("eval has one operand");
        };
    }

    private Polynomial read(Scope scope, Field field, InputFile file) {
        try (FieldVector coefficients = files.elements(scope, field, file)) {
            if (coefficients.length() == 0) {
                throw file.refusal("it has no coefficients; the zero polynomial is one 0");
            }
            return Polynomial.of(coefficients);
        }
    }

    private static FieldVector printed(Polynomial polynomial, Scope scope) {
        return polynomial.isZero() ? scope.zeros(polynomial.field(), 1) : polynomial.toVector(scope);
    }
}
