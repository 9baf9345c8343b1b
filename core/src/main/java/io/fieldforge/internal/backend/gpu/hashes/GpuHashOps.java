package io.fieldforge.internal.backend.gpu.hashes;

import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.internal.arithmetic.digest.ByteFunction;
import io.fieldforge.internal.arithmetic.field.Permutation;
import io.fieldforge.internal.backend.HashOps;
import io.fieldforge.internal.backend.gpu.GpuStream;
import io.fieldforge.internal.driver.Span;

public record GpuHashOps(GpuStream stream) implements HashOps {
    /** A block of either hash costs about as much as this many products of the field that stands in for it below. */
    private static final int PRODUCTS_PER_BLOCK = 16;

    private static final int BLOCK_BYTES = 64;

    @Override
    public void absorb(
            PrimeField field, Permutation permutation, Permutation.Mode mode, Span out, long outStep, Table in) {
        SpongeProgram program = new SpongeProgram(field, permutation.rounds());
        long products = permutation.rounds().phases().stream()
                .mapToLong(phase ->
                        (long) phase.round().products() * phase.constants().size())
                .sum();
        stream.inParts(
                in.rows(),
                field,
                products * Math.ceilDiv(in.columns(), mode.rate()),
                (first, count) -> stream.launch(
                        program,
                        count,
                        new SpongeProgram.AbsorbRows(
                                out.from(first * outStep), outStep, in.slice(first, count), mode)));
    }

    @Override
    public void digest(ByteFunction function, Span out, long outStep, Table in, long bytes) {
        int itemWords = in.items().itemBytes() / Integer.BYTES;
        stream.inParts(in.rows(), Bn254.FR, PRODUCTS_PER_BLOCK * (bytes / BLOCK_BYTES + 1), (first, count) -> {
            Table part = in.slice(first, count);
            stream.launch(
                    new DigestProgram(function),
                    count,
                    new DigestProgram.DigestRows(
                            out.from(first * outStep).split(Integer.BYTES),
                            outStep,
                            part.on(part.items().split(Integer.BYTES)),
                            itemWords,
                            bytes));
        });
    }
}
