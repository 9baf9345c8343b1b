package io.fieldforge.poly;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.backend.PolynomialOps;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.compute.VectorHolder;
import io.fieldforge.compute.internal.Primitives;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The rounds of sumcheck, for protocols that put their own steps between them: take the {@link #roundPolynomial},
 * {@link #bind} a challenge, and after the last round take the {@link #finalValues}. A round is one pass over the
 * tables, which folds in the last challenge and sums. The caller's tables are left as they are, and must not change.
 */
public final class SumcheckProver implements AutoCloseable {
    private final SumOfProducts sum;
    private final boolean adjacent;
    private final Interpolation interpolation;
    private List<FieldVector> tables;
    /** The vector that holds {@code tables}, once they are the prover's own. */
    private final VectorHolder folded = new VectorHolder();
    /** The last challenge, which the tables do not reflect yet. */
    private @Nullable FieldElement pending;

    /** The sum over the free variables, where it is known. */
    private @Nullable FieldElement claim;

    private @Nullable Polynomial round;
    private int remaining;

    /** The tables must have the same number of variables. The work runs in the scope of the first. */
    public SumcheckProver(SumOfProducts sum, List<Multilinear> tables, VariableOrder order) {
        if (sum.degree() == 0 || tables.size() != sum.tables()) {
            throw new InvalidInputException(
                    "the sum needs a product and " + sum.tables() + " tables, and was given " + tables.size());
        }
        remaining = tables.getFirst().variables();
        for (Multilinear table : tables) {
            if (table.variables() != remaining || !table.values().field().equals(sum.field())) {
                throw new InvalidInputException("each table must have " + remaining + " variables over " + sum.field()
                        + ", but one is a " + table);
            }
        }
        this.sum = sum;
        this.adjacent = order == VariableOrder.LAST_TO_FIRST;
        this.interpolation = new Interpolation(IntStream.rangeClosed(0, sum.degree())
                .mapToObj(sum.field()::element)
                .toList());
        Scope scope = tables.getFirst().values().scope();
        this.tables = tables.stream().map(table -> table.values().in(scope)).toList();
    }

    /** The number of rounds still to come. */
    public int remainingVariables() {
        return remaining;
    }

    /** The sum over all free variables but this round's, as a host polynomial in that one. */
    public Polynomial roundPolynomial() {
        return Polynomial.of(sum.field(), currentRound().coefficients());
    }

    /** Sets this round's variable, and moves on to the next. */
    public void bind(FieldElement challenge) {
        claim = currentRound().evaluate(challenge);
        pending = challenge;
        round = null;
        remaining--;
    }

    /** Each table's value at the point of the challenges, once every variable is bound. */
    public List<FieldElement> finalValues() {
        if (remaining > 0) {
            throw new IllegalStateException(remaining + " variables are still to be bound");
        }
        FieldElement last = pending;
        return tables.stream()
                .map(FieldVector::toList)
                .map(ends -> last == null
                        ? ends.getFirst()
                        : ends.getLast().sub(ends.getFirst()).mul(last).add(ends.getFirst()))
                .toList();
    }

    /** Frees the folded tables before their scope does. */
    @Override
    public void close() {
        folded.close();
    }

    /** Spares the first round one of its values. If the total is false, the final values will not give the last claim. */
    void assume(FieldElement total) {
        claim = total;
    }

    boolean endsAtItsClaim(List<FieldElement> finalValues) {
        return sum.evaluate(finalValues).equals(claim);
    }

    Polynomial currentRound() {
        if (remaining == 0) {
            throw new IllegalStateException("every variable is bound; take the finalValues()");
        }
        if (round == null) {
            round = runRound();
        }
        return round;
    }

    private Polynomial runRound() {
        FieldElement challenge = pending;
        long length = 1L << remaining;
        long foldedLength = challenge == null ? 0 : length * tables.size();
        FieldVector result = Primitives.get()
                .compute(
                        tables.getFirst(),
                        foldedLength + sum.degree() + 1,
                        tables,
                        (lane, out, in) -> lane.polynomials(sum.field())
                                .sumcheckRound(
                                        out.from(foldedLength),
                                        new PolynomialOps.Round(
                                                sum.terms(),
                                                in,
                                                adjacent,
                                                claim != null,
                                                challenge,
                                                out.slice(0, foldedLength))));
        List<FieldElement> values =
                new ArrayList<>(result.slice(foldedLength, result.length()).toList());
        if (claim != null) {
            values.set(1, claim.sub(values.getFirst()));
        }
        if (pending == null) {
            result.close();
        } else {
            folded.replace(result);
            tables = LongStream.range(0, tables.size())
                    .mapToObj(t -> result.slice(t * length, (t + 1) * length))
                    .toList();
        }
        return interpolation.through(values);
    }
}
