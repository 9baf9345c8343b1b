package io.fieldforge.backend.gpu;

import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.backend.NttPass;
import io.fieldforge.backend.PolynomialOps;
import io.fieldforge.backend.Workspace;
import io.fieldforge.driver.LaunchQueue;
import io.fieldforge.driver.Span;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

final class GpuPolynomialOps extends PolynomialOps {
    /** The least that OpenCL 1.2 promises. */
    private static final int NARROW_TILE_BYTES = 32 << 10;

    /** Long products want many small groups: at 2^24 on an H100, this is 6% faster than twice the size. */
    private static final int WIDE_TILE_BYTES = 16 << 10;

    /** From here on, a transform repays the second that a kernel of its own shape takes to compile. */
    private static final int MIN_SPECIALISED_LENGTH = 1 << 19;

    private static final int SCALE_BY_NOTHING = 0;
    private static final int SCALE_BY_CONSTANT = 1;
    private static final int SCALE_BY_POWERS = 2;

    private final GpuLane gpu;
    private final Kernels kernels;

    GpuPolynomialOps(GpuLane lane, Field field) {
        super(lane, field);
        gpu = lane;
        kernels = new Kernels(lane, KernelFile.of("polynomial", field), Kernels.HEAVY);
    }

    static int logTile(Field field, int localBytes) {
        int elements = Math.min(isNarrow(field) ? NARROW_TILE_BYTES : WIDE_TILE_BYTES, localBytes)
                / field.byteLength(Encoding.MONTGOMERY);
        return Integer.numberOfTrailingZeros(Integer.highestOneBit(elements));
    }

    @Override
    public void convolve(Span out, Span a, Span b, long rows) {
        kernels.run("convolve", out.length(), out, a, b, out.length(), a.length() / rows, b.length() / rows);
    }

    @Override
    public void fold(Span out, Span a, FieldElement point, boolean adjacent) {
        kernels.run("fold", out.length(), out, a, out.length(), point, adjacent);
    }

    @Override
    protected int logTile(long length) {
        return logTile(field, gpu.info().localBytes());
    }

    @Override
    protected void nttPass(NttPass pass, Span out, Span in, Span twiddles, Scaling before, Scaling after) {
        List<Integer> shape = List.of(
                pass.logSize(),
                pass.rowShift(),
                pass.rowBits(),
                pass.columnShift(),
                pass.columnBits(),
                pass.reversedLoad() ? 1 : 0,
                pass.reversedStore() ? 1 : 0,
                mode(before),
                mode(after));
        int groupSize = Kernels.groupSize(gpu, isNarrow(field) ? Kernels.LIGHT : Kernels.HEAVY);
        Kernels ntt = new Kernels(
                gpu,
                KernelFile.ntt(
                        field,
                        logTile(in.length()),
                        groupSize,
                        in.length() < MIN_SPECIALISED_LENGTH ? List.of() : shape),
                groupSize);
        // A transform scales on one side at most.
        Scaling scaling = mode(before) == SCALE_BY_NOTHING ? after : before;
        ntt.run(
                "ntt_pass",
                pass.tiles(in.length()) * ntt.groupSize(),
                out,
                in,
                twiddles,
                new LaunchQueue.Local(in.itemBytes() << logTile(in.length())),
                in.length(),
                Structs.of(shape.stream().mapToInt(Integer::intValue)),
                scaling.constant(),
                Objects.requireNonNullElse(scaling.powers(), twiddles),
                scaling.lowBits());
    }

    @Override
    protected void evaluateParts(Span out, Span coefficients, long length, long step, Span points, long parts) {
        kernels.run("evaluate_parts", out.length(), out, coefficients, points, out.length(), length, step, parts);
    }

    /** One for each group. */
    @Override
    protected long roundPartCount(long pairs) {
        return Math.ceilDiv(Math.min(pairs, lane.backend().parallelism()), kernels.groupSize());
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
            List<Object> arguments = new ArrayList<>(round.tables());
            Collections.addAll(
                    arguments,
                    round.folded(),
                    out,
                    weights,
                    round.pairs(),
                    parts,
                    Objects.requireNonNullElse(round.challenge(), field.zero()),
                    round.challenge() != null,
                    round.adjacent(),
                    round.skipsOne());
            new Kernels(
                            gpu,
                            KernelFile.sumcheck(
                                    field, round.terms(), round.tables().size()),
                            Kernels.HEAVY)
                    .run("sumcheck_round", parts * kernels.groupSize(), arguments.toArray());
        }
    }

    private static int mode(Scaling scaling) {
        if (scaling.powers() != null) {
            return SCALE_BY_POWERS;
        }
        return scaling.constant().isOne() ? SCALE_BY_NOTHING : SCALE_BY_CONSTANT;
    }

    private static boolean isNarrow(Field field) {
        return field.byteLength(Encoding.MONTGOMERY) <= Long.BYTES;
    }
}
