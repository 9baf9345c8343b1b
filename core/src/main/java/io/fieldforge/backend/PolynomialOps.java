package io.fieldforge.backend;

import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.driver.Span;
import java.util.List;

/** Transforms, evaluation and schoolbook products in one field. */
public abstract class PolynomialOps {
    protected final Lane lane;
    protected final Field field;

    /** What a pass multiplies the element at natural index i by: constant·ratioⁱ. */
    public record Scaling(FieldElement constant, FieldElement ratio) {
        public boolean isNone() {
            return constant.isOne() && ratio.isOne();
        }
    }

    protected PolynomialOps(Lane lane, Field field) {
        this.lane = lane;
        this.field = field;
    }

    /** The schoolbook product of each of {@code rows} rows of a with that of b. out is apart from both. */
    public abstract void convolve(Span out, Span a, Span b, long rows);

    /** The tiles for transforms of 2^logSize that fill {@code batch}. */
    protected abstract NttPass.Tiling tiling(int logSize, Span batch);

    /** Whether a first pass can read rows that are shorter than the domain, as if zeros followed. */
    protected abstract boolean padsOnLoad();

    protected abstract void nttPass(NttPass pass, Span out, Span in, Span twiddles, Scaling before, Scaling after);

    /** Writes {@code parts} summands of each value. Point i's polynomial starts at i·step. */
    protected abstract void evaluateParts(Span out, Span coefficients, long length, long step, Span points, long parts);

    /** Transforms each row as if zeros followed it, up to the domain's size. The input is in natural order, and apart from the output. */
    public final void paddedNtt(Span out, Span in, Transform transform) {
        if (padsOnLoad()) {
            ntt(out, in, transform);
            return;
        }
        long size = transform.domain().size();
        lane.moves().rearrange(out, in, Moves.Layout.columns(size / (out.length() / in.length()), 0, size));
        ntt(out, out, transform);
    }

    /** Transforms each row of the domain's size. */
    public final void ntt(Span out, Span in, Transform transform) {
        Domain domain = transform.domain();
        boolean inverse = transform.isInverse();
        if (domain.size() == 1 || in.length() == 0) {
            lane.copy(out, in);
            return;
        }
        List<NttPass> passes =
                NttPass.plan(domain.logSize(), tiling(domain.logSize(), out), transform.in(), transform.out());

        try (Workspace temporary = lane.workspace();
                TwiddleCache.Lease twiddles =
                        lane.backend().twiddles().lease(lane, transform.root(), domain.logSize(), in.itemBytes())) {
            Scaling none = new Scaling(field.one(), field.one());
            Scaling scaling = new Scaling(transform.scale(), transform.ratio());
            // A pass that reorders writes outside the tile that it read.
            boolean apart = passes.size() > 1
                    && (passes.getLast().reversedStore() || (passes.getFirst().reversedLoad() && out.equals(in)));
            Span work = apart ? temporary.like(out) : out;
            for (int i = 0; i < passes.size(); i++) {
                boolean first = i == 0;
                boolean last = i == passes.size() - 1;
                nttPass(
                        passes.get(i),
                        last ? out : work,
                        first ? in : work,
                        twiddles.table(),
                        first && !inverse ? scaling : none,
                        last && inverse ? scaling : none);
            }
        }
    }

    /** Evaluates at each point the polynomial of {@code length} coefficients that starts at the point's index · step. */
    public final void evaluate(Span out, Span coefficients, long length, long step, Span points) {
        long parts = lane.field(field).parts(points.length(), length / 2);
        lane.field(field)
                .inParts(out, parts, partial -> evaluateParts(partial, coefficients, length, step, points, parts));
    }
}
