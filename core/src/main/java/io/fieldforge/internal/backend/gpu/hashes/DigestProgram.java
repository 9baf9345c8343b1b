package io.fieldforge.internal.backend.gpu.hashes;

import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.internal.arithmetic.digest.ByteFunction;
import io.fieldforge.internal.backend.HashOps;
import io.fieldforge.internal.backend.gpu.program.EngineProgram;
import io.fieldforge.internal.backend.gpu.program.Launch;
import io.fieldforge.internal.backend.gpu.program.ProgramSource;
import io.fieldforge.internal.backend.gpu.program.Trial;
import io.fieldforge.internal.compiler.target.kernel.HashSource;
import io.fieldforge.internal.driver.Span;

/** keccak.cl or sha256.cl. */
public record DigestProgram(ByteFunction function) implements EngineProgram {
    /** Both spans are of 32-bit words. The steps count digests, and items of {@code itemWords}. */
    public record DigestRows(Span out, long outStep, HashOps.Table in, int itemWords, long bytes)
            implements Launch<DigestProgram> {}

    @Override
    public SourceBuilder source() {
        return ProgramSource.withoutArithmetic()
                .filling(HashSource.of(function))
                .files("message", function == ByteFunction.KECCAK_256 ? "keccak" : "sha256");
    }

    @Override
    public void exercise(Trial trial) {
        HashOps.Table messages = HashOps.Table.ofRows(trial.randomBytes(60, Long.BYTES), 20);
        Span model = trial.temporary().allocate(messages.rows(), ByteFunction.DIGEST_BYTES);
        for (int bytes : new int[] {3, 56, 135, 160}) {
            trial.record("a hash", model, out -> trial.stream().hashes().digest(function, out, 1, messages, bytes));
        }
    }
}
