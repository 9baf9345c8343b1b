package io.fieldforge.backend;

import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.driver.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Transforms, evaluation, products and sumcheck rounds in one field. */
public abstract class PolynomialOps {
    protected final Lane lane;
    protected final Field field;

    /**
     * What a pass multiplies by: {@code constant} alone, or at natural index i, powers[i mod 2^lowBits] times
     * powers[2^lowBits + i / 2^lowBits].
     */
    public record Scaling(FieldElement constant, @Nullable Span powers, int lowBits) {}

    /** One weighted product of tables, given by their indices. */
    public record Term(FieldElement weight, List<Integer> factors) {}

    /**
     * One round of sumcheck. If there is a {@code challenge}, the tables are first folded with it into {@code folded},
     * one after another.
     *
     * @param adjacent whether a variable pairs neighbours, or the two halves of a table
     * @param skipsOne whether to leave the value at 1 zero, as it follows from a known sum
     */
    public record Round(
            List<Term> terms,
            List<Span> tables,
            boolean adjacent,
            boolean skipsOne,
            @Nullable FieldElement challenge,
            Span folded) {
        public int degree() {
            return terms.stream().mapToInt(term -> term.factors().size()).max().orElse(0);
        }

        public long pairs() {
            return tables.getFirst().length() / (challenge == null ? 2 : 4);
        }
    }

    protected PolynomialOps(Lane lane, Field field) {
        this.lane = lane;
        this.field = field;
    }

    /** The schoolbook product of each of {@code rows} rows of a with that of b. out is apart from both. */
    public abstract void convolve(Span out, Span a, Span b, long rows);

    /** low + point·(high − low) over pairs of neighbours, or of the two halves. out is apart from a. */
    public abstract void fold(Span out, Span a, FieldElement point, boolean adjacent);

    /** log₂ of the number of elements in a tile, for transforms of that many in all. */
    protected abstract int logTile(long length);

    protected abstract void nttPass(NttPass pass, Span out, Span in, Span twiddles, Scaling before, Scaling after);

    /** Writes {@code parts} summands of each value. Point i's polynomial starts at i·step. */
    protected abstract void evaluateParts(Span out, Span coefficients, long length, long step, Span points, long parts);

    /** Into how many parts to cut a round of sumcheck. */
    protected abstract long roundPartCount(long pairs);

    /** Writes {@code parts} summands of the round polynomial's value at each of 0..degree. */
    protected abstract void roundParts(Span out, Round round, long parts);

    /** Transforms each row of the domain's size. */
    public final void ntt(Span out, Span in, Transform transform) {
        Domain domain = transform.domain();
        boolean inverse = transform.isInverse();
        if (domain.size() == 1 || in.length() == 0) {
            lane.copy(out, in);
            return;
        }
        List<NttPass> passes =
                NttPass.plan(domain.logSize(), logTile(in.length()), in.itemBytes(), transform.in(), transform.out());

        try (Workspace temporary = lane.workspace();
                TwiddleCache.Lease twiddles =
                        lane.backend().twiddles().lease(lane, transform.root(), domain.logSize(), in.itemBytes())) {
            Scaling none = new Scaling(field.one(), null, 0);
            Scaling scaling = scaling(temporary, transform.scale(), transform.ratio(), domain, in);
            // A pass that reorders writes outside the tile that it read.
            boolean apart = passes.size() > 1
                    && (passes.getLast().reversedStore() || (passes.getFirst().reversedLoad() && out.equals(in)));
            Span work = apart ? temporary.like(in) : out;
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

    /** Writes the round polynomial's values at 0..degree. */
    public final void sumcheckRound(Span out, Round round) {
        long parts = roundPartCount(round.pairs());
        lane.field(field).inParts(out, parts, partial -> roundParts(partial, round, parts));
    }

    private Scaling scaling(Workspace temporary, FieldElement constant, FieldElement ratio, Domain domain, Span data) {
        if (ratio.isOne()) {
            return new Scaling(constant, null, 0);
        }
        int lowBits = domain.logSize() / 2;
        long low = 1L << lowBits;
        Span powers = temporary.allocate(low + (domain.size() >> lowBits), data.itemBytes());
        lane.field(field).powers(powers.slice(0, low), field.one(), ratio);
        lane.field(field).powers(powers.from(low), constant, ratio.pow(low));
        return new Scaling(constant, powers, lowBits);
    }
}
