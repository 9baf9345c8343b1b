package io.fieldforge.backend.gpu.program;

import io.fieldforge.backend.HashOps;
import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.codegen.internal.HashSource;
import io.fieldforge.digest.ByteFunction;
import io.fieldforge.driver.Span;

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
            trial.record("a hash", model, out -> trial.lane().hashes().digest(function, out, 1, messages, bytes));
        }
    }
}
