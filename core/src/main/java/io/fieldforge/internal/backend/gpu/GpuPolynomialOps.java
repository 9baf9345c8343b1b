package io.fieldforge.internal.backend.gpu;

import io.fieldforge.algebra.Field;
import io.fieldforge.internal.backend.NttPass;
import io.fieldforge.internal.backend.PolynomialOps;
import io.fieldforge.internal.backend.Transform;
import io.fieldforge.internal.backend.Workspace;
import io.fieldforge.internal.backend.gpu.ntt.NttProgram;
import io.fieldforge.internal.backend.gpu.program.PolynomialProgram;
import io.fieldforge.internal.driver.Span;

final class GpuPolynomialOps extends PolynomialOps {
    /** From here on, a kernel of its own shape makes a transform quicker. No call waits for one: the general kernel serves meanwhile. */
    private static final int MIN_SPECIALISED_LENGTH = 1 << 19;

    private final GpuStream gpu;
    private final PolynomialProgram program;
    private final NttProgram generalNtt;

    GpuPolynomialOps(GpuStream stream, Field field) {
        this(stream, field, field);
    }

    private GpuPolynomialOps(GpuStream stream, Field field, Field twiddles) {
        super(stream, field);
        gpu = stream;
        program = new PolynomialProgram(field);
        generalNtt = NttProgram.general(field, twiddles, stream.info().localBytes());
    }

    @Override
    public void convolve(Span out, Span a, Span b, long rows) {
        gpu.launch(
                program,
                out.length(),
                new PolynomialProgram.Convolve(out, a, b, out.length(), a.length() / rows, b.length() / rows));
    }

    @Override
    protected void byCoefficients(Span out, Span in, Transform transform) {
        new GpuPolynomialOps(gpu, field, field.primeField()).inPasses(out, in, transform);
    }

    @Override
    protected NttPass.Tiling tiling(int logSize, Span batch) {
        return batch.length() < MIN_SPECIALISED_LENGTH && generalNtt.logTile() > NttProgram.LOG_SHORT_TILE
                ? NttPass.Tiling.inCache(logSize, NttProgram.LOG_SHORT_TILE)
                : NttPass.Tiling.fewestPasses(logSize, generalNtt.logTile(), batch.itemBytes());
    }

    @Override
    protected long rowsAtOnce(long rowBytes) {
        return Long.MAX_VALUE;
    }

    @Override
    protected PreparedPass prepare(NttPass pass, int paddingBits, Span twiddles, Scaling before, Scaling after) {
        NttProgram.PassShape shape = new NttProgram.PassShape(
                pass.logSize(),
                pass.rowShift(),
                pass.rowBits(),
                pass.columnShift(),
                pass.columnBits(),
                paddingBits,
                pass.reversedLoad(),
                pass.reversedStore(),
                kindOf(before),
                kindOf(after));
        // A transform scales on one side at most.
        Scaling scaling = before.isNone() ? after : before;
        return (out, in) -> launch(shape, pass, out, in, twiddles, scaling);
    }

    private void launch(NttProgram.PassShape shape, NttPass pass, Span out, Span in, Span twiddles, Scaling scaling) {
        NttProgram chosen =
                out.length() >= MIN_SPECIALISED_LENGTH && hasOwnKernel(shape) ? generalNtt.serving(shape) : generalNtt;
        NttProgram ntt = gpu.fitted(chosen, chosen::withGroupSize);
        try (Workspace temporary = stream.workspace()) {
            PowerTable powers = scaling.ratio().isOne()
                    ? PowerTable.unused(twiddles)
                    : PowerTable.of(stream, temporary, scaling.constant(), scaling.ratio(), pass.logSize());
            gpu.launch(
                    ntt,
                    pass.tiles(out.length()) * ntt.groupSize(),
                    new NttProgram.NttPass(
                            out,
                            in,
                            twiddles,
                            ntt.tile(),
                            out.length(),
                            shape,
                            scaling.constant(),
                            powers.entries(),
                            powers.lowBits()));
        }
    }

    @Override
    protected void evaluateParts(Span out, Span coefficients, long length, long step, Span points, long parts) {
        gpu.inParts(
                points.length(),
                field,
                length,
                (first, count) -> gpu.launch(
                        program,
                        count * parts,
                        new PolynomialProgram.EvaluateParts(
                                out.from(first * parts),
                                coefficients.from(first * step),
                                points.from(first),
                                count * parts,
                                length,
                                step,
                                parts)));
    }

    private boolean hasOwnKernel(NttProgram.PassShape shape) {
        return gpu.gpu()
                .upgrades(
                        generalNtt.serving(shape),
                        () -> generalNtt.checkBytes(shape)
                                <= stream.backend().budget().available());
    }

    private static NttProgram.ScaleBy kindOf(Scaling scaling) {
        if (!scaling.ratio().isOne()) {
            return NttProgram.ScaleBy.POWERS;
        }
        return scaling.constant().isOne() ? NttProgram.ScaleBy.NOTHING : NttProgram.ScaleBy.CONSTANT;
    }
}
