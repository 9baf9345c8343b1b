package io.fieldforge.backend.gpu;

import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.backend.NttPass;
import io.fieldforge.backend.PolynomialOps;
import io.fieldforge.backend.Workspace;
import io.fieldforge.backend.gpu.program.NttProgram;
import io.fieldforge.backend.gpu.program.PolynomialProgram;
import io.fieldforge.backend.gpu.program.SumcheckProgram;
import io.fieldforge.backend.gpu.program.SumcheckSource;
import io.fieldforge.driver.Span;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Objects;

final class GpuPolynomialOps extends PolynomialOps {
    /** From here on, a transform repays the second that a kernel of its own shape takes to compile. */
    private static final int MIN_SPECIALISED_LENGTH = 1 << 19;

    private final GpuLane gpu;
    private final PolynomialProgram program;
    private final NttProgram generalNtt;

    GpuPolynomialOps(GpuLane lane, Field field) {
        super(lane, field);
        gpu = lane;
        program = new PolynomialProgram(field);
        generalNtt = NttProgram.general(field, lane.info().localBytes());
    }

    @Override
    public void convolve(Span out, Span a, Span b, long rows) {
        gpu.launch(
                program,
                out.length(),
                new PolynomialProgram.Convolve(out, a, b, out.length(), a.length() / rows, b.length() / rows));
    }

    @Override
    public void fold(Span out, Span a, FieldElement point, boolean adjacent) {
        gpu.launch(program, out.length(), new PolynomialProgram.Fold(out, a, out.length(), point, adjacent));
    }

    @Override
    protected int logTile(long length) {
        return generalNtt.logTile();
    }

    @Override
    protected void nttPass(NttPass pass, Span out, Span in, Span twiddles, Scaling before, Scaling after) {
        NttProgram.PassShape shape = new NttProgram.PassShape(
                pass.logSize(),
                pass.rowShift(),
                pass.rowBits(),
                pass.columnShift(),
                pass.columnBits(),
                pass.reversedLoad(),
                pass.reversedStore(),
                kindOf(before),
                kindOf(after));
        NttProgram chosen =
                in.length() >= MIN_SPECIALISED_LENGTH && hasRoomToCheck(shape) ? generalNtt.serving(shape) : generalNtt;
        NttProgram ntt = gpu.fitted(chosen, chosen::withGroupSize);
        // A transform scales on one side at most.
        Scaling scaling = shape.scaleBefore() == NttProgram.ScaleBy.NOTHING ? after : before;
        Span powers = Objects.requireNonNullElse(scaling.powers(), twiddles);
        gpu.launch(
                ntt,
                pass.tiles(in.length()) * ntt.groupSize(),
                new NttProgram.NttPass(
                        out,
                        in,
                        twiddles,
                        ntt.tile(),
                        in.length(),
                        shape,
                        scaling.constant(),
                        powers,
                        scaling.lowBits()));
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

    @Override
    protected long roundPartCount(long pairs) {
        return Math.ceilDiv(Math.min(pairs, lane.backend().parallelism()), 128);
    }

    @Override
    protected void roundParts(Span out, Round round, long parts) {
        try (Workspace temporary = lane.workspace()) {
            Span weights = temporary.allocate(round.terms().size(), out.itemBytes());
            ByteBuffer bytes = ByteBuffer.allocate((int) weights.bytes());
            round.terms().forEach(term -> bytes.put(term.weight().toBytes(Encoding.MONTGOMERY)));
            if (!round.terms().stream().allMatch(term -> SumcheckSource.isUnit(term.weight()))) {
                lane.upload(weights, MemorySegment.ofBuffer(bytes.flip()));
            }
            gpu.launch(
                    new SumcheckProgram(field, round.terms(), round.tables().size()),
                    parts * 128,
                    new SumcheckProgram.SumcheckRound(
                            round.tables(),
                            round.folded(),
                            out,
                            weights,
                            round.pairs(),
                            parts,
                            Objects.requireNonNullElse(round.challenge(), field.zero()),
                            round.challenge() != null,
                            round.adjacent(),
                            round.skipsOne()));
        }
    }

    private boolean hasRoomToCheck(NttProgram.PassShape shape) {
        return gpu.gpu().isLoaded(generalNtt.serving(shape))
                || generalNtt.checkBytes(shape) <= lane.backend().budget().available();
    }

    private static NttProgram.ScaleBy kindOf(Scaling scaling) {
        if (scaling.powers() != null) {
            return NttProgram.ScaleBy.POWERS;
        }
        return scaling.constant().isOne() ? NttProgram.ScaleBy.NOTHING : NttProgram.ScaleBy.CONSTANT;
    }
}
