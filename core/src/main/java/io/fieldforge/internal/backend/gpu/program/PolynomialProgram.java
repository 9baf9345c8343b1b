package io.fieldforge.internal.backend.gpu.program;

import io.fieldforge.algebra.Field;
import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.internal.backend.PolynomialOps;
import io.fieldforge.internal.driver.Span;

/** polynomial.cl. */
public record PolynomialProgram(Field field) implements EngineProgram {

    public record Convolve(Span out, Span a, Span b, long count, long aLength, long bLength)
            implements Launch<PolynomialProgram> {}

    public record EvaluateParts(
            Span out, Span coefficients, Span points, long count, long length, long step, long parts)
            implements Launch<PolynomialProgram> {}

    @Override
    public SourceBuilder source() {
        return ProgramSource.over(field).files("polynomial");
    }

    @Override
    public void exercise(Trial trial) {
        PolynomialOps ops = trial.stream().polynomials(field);
        Span a = trial.elements(field, 20);
        trial.record("a product", a.slice(0, 18), out -> ops.convolve(out, a.slice(0, 12), a.from(12), 2));
        trial.record("evaluation", a.slice(0, 3), out -> ops.evaluate(out, a, 6, 5, a.from(17)));
        Span points = trial.elements(field, 33);
        trial.record("one polynomial at many points", points, out -> ops.evaluate(out, a, 20, 0, points));
    }
}
