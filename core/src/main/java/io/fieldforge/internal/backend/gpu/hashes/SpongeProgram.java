package io.fieldforge.internal.backend.gpu.hashes;

import io.fieldforge.algebra.PrimeField;
import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.internal.arithmetic.field.Permutation;
import io.fieldforge.internal.backend.HashOps;
import io.fieldforge.internal.backend.gpu.program.EngineProgram;
import io.fieldforge.internal.backend.gpu.program.Launch;
import io.fieldforge.internal.backend.gpu.program.ProgramSource;
import io.fieldforge.internal.backend.gpu.program.Trial;
import io.fieldforge.internal.compiler.ir.formula.Rounds;
import io.fieldforge.internal.compiler.target.kernel.HashSource;
import io.fieldforge.internal.driver.Span;
import io.fieldforge.internal.values.HostField;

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
                out -> trial.stream()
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
