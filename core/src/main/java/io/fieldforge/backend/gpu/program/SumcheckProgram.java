package io.fieldforge.backend.gpu.program;

import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.backend.PolynomialOps;
import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.driver.Span;
import java.util.List;

public record SumcheckProgram(Field field, List<PolynomialOps.Term> terms, int tables) implements EngineProgram {
    public record SumcheckRound(
            List<Span> tables,
            Span folded,
            Span out,
            Span weights,
            long pairs,
            long parts,
            FieldElement challenge,
            boolean folds,
            boolean adjacent,
            boolean skipsOne)
            implements Launch<SumcheckProgram> {}

    @Override
    public SourceBuilder source() {
        return ProgramSource.over(field)
                .define("X", "\n" + SumcheckSource.macros(terms, tables))
                .files("sumcheck");
    }

    @Override
    public void exercise(Trial trial) {}
}
