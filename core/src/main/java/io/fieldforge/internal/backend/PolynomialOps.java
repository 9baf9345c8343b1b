package io.fieldforge.internal.backend;

import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.driver.Span;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Transforms, evaluation and schoolbook products in one field. */
public abstract class PolynomialOps {
    protected final DeviceStream stream;
    protected final Field field;

    /** What a pass multiplies the element at natural index i by: constant·ratioⁱ. */
    public record Scaling(FieldElement constant, FieldElement ratio) {
        public boolean isNone() {
            return constant.isOne() && ratio.isOne();
        }
    }

    /** A pass that is ready to run on some rows. */
    protected interface PreparedPass {
        void run(Span out, Span in);
    }

    protected PolynomialOps(DeviceStream stream, Field field) {
        this.stream = stream;
        this.field = field;
    }

    /** The schoolbook product of each of {@code rows} rows of a with that of b. out is apart from both. */
    public abstract void convolve(Span out, Span a, Span b, long rows);

    /** The tiles for transforms of 2^logSize that fill {@code batch}. */
    protected abstract NttPass.Tiling tiling(int logSize, Span batch);

    /** How many rows of a batch go through all passes before the next ones start. */
    protected abstract long rowsAtOnce(long rowBytes);

    /** The input's rows are 2^paddingBits times shorter than the output's. */
    protected abstract PreparedPass prepare(
            NttPass pass, int paddingBits, Span twiddles, Scaling before, Scaling after);

    /** A transform whose domain is in the prime field. Its twiddles never mix an extension's coefficients, so it takes a fraction of the products. */
    protected abstract void byCoefficients(Span out, Span in, Transform transform);

    /** Writes {@code parts} summands of each value. Point i's polynomial starts at i·step. */
    protected abstract void evaluateParts(Span out, Span coefficients, long length, long step, Span points, long parts);

    /**
     * Transforms each row of the domain's size. Rows of the input may be shorter by a power of two, as if zeros followed; then the input
     * is in natural order, and apart from the output.
     */
    public final void ntt(Span out, Span in, Transform transform) {
        if (transform.domain().size() == 1 || in.length() == 0) {
            stream.copy(out, in);
            return;
        }
        Optional<Transform> ofCoefficients = field.degree() > 1 ? transform.ofCoefficients() : Optional.empty();
        if (ofCoefficients.isPresent()) {
            byCoefficients(out, in, ofCoefficients.get());
        } else {
            inPasses(out, in, transform);
        }
    }

    /** The twiddles are in the domain's field. */
    protected final void inPasses(Span out, Span in, Transform transform) {
        Domain domain = transform.domain();
        boolean inverse = transform.isInverse();
        FieldElement one = domain.field().one();
        List<NttPass> passes =
                NttPass.plan(domain.logSize(), tiling(domain.logSize(), out), transform.in(), transform.out());

        try (Workspace temporary = stream.workspace();
                TwiddleCache.Lease twiddles = stream.backend()
                        .twiddles()
                        .lease(
                                stream,
                                transform.root(),
                                domain.logSize(),
                                domain.field().byteLength(Encoding.MONTGOMERY))) {
            Scaling none = new Scaling(one, one);
            Scaling scaling = new Scaling(transform.scale(), transform.ratio());
            int paddingBits = Long.numberOfTrailingZeros(out.length() / in.length());
            int last = passes.size() - 1;
            List<PreparedPass> prepared = IntStream.rangeClosed(0, last)
                    .mapToObj(i -> prepare(
                            passes.get(i),
                            i == 0 ? paddingBits : 0,
                            twiddles.table(),
                            i == 0 && !inverse ? scaling : none,
                            i == last && inverse ? scaling : none))
                    .toList();
            long rows = out.length() / domain.size();
            long step = Math.clamp(last == 0 ? rows : rowsAtOnce(out.bytes() / rows), 1, rows) * domain.size();
            // A pass that reorders writes outside the tile that it read.
            boolean apart = last > 0
                    && (passes.getLast().reversedStore() || (passes.getFirst().reversedLoad() && out.equals(in)));
            Span scratch = apart ? temporary.allocate(step, out.itemBytes()) : out;
            for (long first = 0; first < out.length(); first += step) {
                Span target = out.slice(first, Math.min(step, out.length() - first));
                Span source = in.slice(first >> paddingBits, target.length() >> paddingBits);
                Span work = apart ? scratch.slice(0, target.length()) : target;
                for (int i = 0; i <= last; i++) {
                    prepared.get(i).run(i == last ? target : work, i == 0 ? source : work);
                }
            }
        }
    }

    /** Evaluates at each point the polynomial of {@code length} coefficients that starts at the point's index · step. */
    public final void evaluate(Span out, Span coefficients, long length, long step, Span points) {
        long parts = stream.parts(points.length(), length / 2);
        stream.field(field)
                .inParts(out, parts, partial -> evaluateParts(partial, coefficients, length, step, points, parts));
    }
}
