package io.fieldforge.poly;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.Evaluation;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.compute.VectorHolder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The rounds of sumcheck, for protocols that put their own steps between them: take the {@link #roundPolynomial},
 * {@link #bind} a challenge, and after the last round take the {@link #finalValues}. A round is one pass over the
 * tables, which folds in the last challenge and sums. The caller's tables are left as they are, and must not change.
 */
public final class SumcheckProver implements AutoCloseable {
    private final SumOfProducts sum;
    private final VariableOrder order;

    private final List<FieldVector> given;

    /** The shorter tables, repeated to the length of the longest. */
    private final List<FieldVector> repeated = new ArrayList<>();

    /** Each table, split by the variable of the last round that was computed. */
    private List<Table.Halves> tables = List.of();

    /** The vector that holds {@code tables}, once they are the prover's own. */
    private final VectorHolder folded = new VectorHolder();

    private @Nullable FieldVector lastFolded;

    /** It takes over from the device once the tables are short. */
    private @Nullable HostRounds onHost;

    /** The last challenge, which the tables do not reflect yet. */
    private @Nullable FieldElement pending;

    /** The sum over the free variables, where it is known. */
    private @Nullable FieldElement claim;

    private @Nullable Polynomial round;
    private int remaining;

    /**
     * Prepares the first round. The work runs in the scope of the first table.
     *
     * @param sum the shape of the sum
     * @param tables the polynomials that the sum names, in its field or in that field's prime field. One with fewer variables than another depends on
     *     the last ones alone.
     * @param order the order in which the rounds bind the variables
     * @throws InvalidInputException if the tables do not fit the sum
     */
    public SumcheckProver(SumOfProducts sum, List<Multilinear> tables, VariableOrder order) {
        if (sum.degree() == 0 || tables.size() != sum.tables()) {
            throw new InvalidInputException(
                    "the sum needs a product and " + sum.tables() + " tables, and was given " + tables.size());
        }
        remaining = tables.stream().mapToInt(Multilinear::variables).max().orElseThrow();
        for (Multilinear table : tables) {
            if (!List.of(sum.field(), sum.field().primeField())
                    .contains(table.values().field())) {
                throw new InvalidInputException("each table must be over " + sum.field() + ", but one is a " + table);
            }
        }
        this.sum = sum;
        this.order = order;
        Scope scope = tables.getFirst().values().scope();
        this.given = tables.stream()
                .map(table -> atFullLength(table.values().in(scope)))
                .toList();
    }

    /** Returns the number of rounds still to come. */
    public int remainingVariables() {
        return remaining;
    }

    /**
     * Returns the sum over all free variables but this round's, as a host polynomial in that one.
     *
     * @throws IllegalStateException if every variable is bound
     */
    public Polynomial roundPolynomial() {
        return Polynomial.of(sum.field(), currentRound().coefficients());
    }

    /**
     * Sets this round's variable, and moves on to the next.
     *
     * @param challenge the value of this round's variable
     */
    public void bind(FieldElement challenge) {
        claim = currentRound().evaluate(challenge);
        pending = challenge;
        round = null;
        remaining--;
    }

    /**
     * Returns each table's value at the point of the challenges, once every variable is bound.
     *
     * @throws IllegalStateException if a variable is still free
     */
    public List<FieldElement> finalValues() {
        if (remaining > 0) {
            throw new IllegalStateException(remaining + " variables are still to be bound");
        }
        FieldElement last = pending;
        if (last == null) {
            return given.stream().map(values -> sum.field().lift(values.get(0))).toList();
        }
        return onHost().finalValues(last);
    }

    /** Frees the folded tables before their scope does. */
    @Override
    public void close() {
        folded.close();
        repeated.forEach(FieldVector::close);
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

    private FieldVector atFullLength(FieldVector values) {
        if (values.length() == 1L << remaining) {
            return values;
        }
        repeated.add(values.repeat((1L << remaining) / values.length()));
        return repeated.getLast();
    }

    private Polynomial runRound() {
        List<FieldElement> values = new ArrayList<>(pending == null ? firstRound() : foldAndSum(pending));
        if (claim != null) {
            values.add(1, claim.sub(values.getFirst()));
        }
        return sum.rounds().through(values);
    }

    private List<FieldElement> firstRound() {
        RoundExpressions expressions = sum.rounds();
        tables = given.stream().map(values -> Table.of(values).split(order)).toList();
        Evaluation evaluation = sum.evaluationOf(claim == null ? expressions.first() : expressions.firstWithoutOne());
        for (int table = 0; table < tables.size(); table++) {
            if (expressions.isInAProduct(table)) {
                addColumns(evaluation, tables.get(table), table, 0);
            }
        }
        return evaluation.in(sum.field()).sums();
    }

    /** Unless they have been folded, the tables have one variable. */
    private HostRounds onHost() {
        if (onHost == null) {
            onHost = new HostRounds(
                    sum,
                    order,
                    lastFolded != null
                            ? lastFolded.toList()
                            : given.stream()
                                    .flatMap(values -> values.toList().stream())
                                    .toList());
        }
        return onHost;
    }

    private List<FieldElement> foldAndSum(FieldElement challenge) {
        if (lastFolded != null && HostRounds.serve(sum, 1L << (remaining - 1))) {
            return onHost().foldAndSum(challenge);
        }
        Evaluation evaluation = sum.evaluationOf(sum.rounds().later()).with(RoundExpressions.CHALLENGE, challenge);
        for (int table = 0; table < tables.size(); table++) {
            addColumns(evaluation, tables.get(table).low().split(order), table, 0);
            addColumns(evaluation, tables.get(table).high().split(order), table, 2);
        }
        Evaluation.ValuesAndSums result = evaluation.evaluateAndSum(2 * tables.size());
        folded.replace(result.values());
        lastFolded = result.values();
        long rows = 1L << (remaining - 1);
        LongFunction<Table> half = index -> Table.of(result.values().slice(index * rows, (index + 1) * rows));
        tables = LongStream.range(0, tables.size())
                .mapToObj(table -> new Table.Halves(half.apply(2 * table), half.apply(2 * table + 1)))
                .toList();
        return result.sums();
    }

    private void addColumns(Evaluation evaluation, Table.Halves halves, int table, int firstPart) {
        halves.low().bind(evaluation, sum.rounds().name(table, firstPart));
        halves.high().bind(evaluation, sum.rounds().name(table, firstPart + 1));
    }
}
