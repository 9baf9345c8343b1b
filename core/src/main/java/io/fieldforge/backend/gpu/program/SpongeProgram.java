package io.fieldforge.backend.gpu.program;

import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.internal.HostField;
import io.fieldforge.arithmetic.Permutation;
import io.fieldforge.backend.HashOps;
import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.codegen.internal.HashSource;
import io.fieldforge.driver.Span;
import io.fieldforge.formula.Rounds;

/** sponge.cl, for one permutation. */
public record SpongeProgram(PrimeField field, Rounds rounds) implements EngineProgram {
    public record AbsorbRows(Span out, long outStep, HashOps.Table in, Permutation.Mode mode)
            implements Launch<SpongeProgram> {}

    @Override
    public SourceBuilder source() {
        return ProgramSource.over(field)
                .define("WIDTH", rounds.width())
                .filling(HashSource.of(field, rounds))
                .files(
                        HashSource.takesSignedWords(field)
                                ? new String[] {"signed_words", "sponge"}
                                : new String[] {"sponge"});
    }

    @Override
    public void exercise(Trial trial) {
        int width = rounds.width();
        Span elements = trial.elements(field, 3 * width);
        Permutation permutation = new Permutation(HostField.of(field).arithmetic(), rounds);
        trial.record(
                "a sponge",
                elements,
                out -> trial.lane()
                        .hashes()
                        .absorb(
                                field,
                                permutation,
                                new Permutation.Mode(1, width - 1, width),
                                out,
                                width,
                                new HashOps.Table(elements, 3, width, 1, 3)));
    }
}
