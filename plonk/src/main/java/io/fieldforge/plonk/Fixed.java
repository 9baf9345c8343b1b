package io.fieldforge.plonk;

import io.fieldforge.algebra.Domain;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The key's polynomials, in the engine's memory. The quotient needs their values on four cosets of the rows, which make one large coset. */
final class Fixed implements AutoCloseable {
    private final Domain rows;
    private final Domain largeCoset;

    /** Of the selectors and the permutation. */
    final List<FieldVector> coefficients;

    /** The permutation's values on the rows. */
    final List<FieldVector> labels;

    /** What {@link #onCoset} gives for each coset; empty if every proof computes that again. */
    private final List<List<FieldVector>> kept;

    /** Whether the values on the cosets stay in memory, or each proof computes them again. */
    enum Cosets {
        KEPT,
        RECOMPUTED
    }

    Fixed(Scope scope, Domain rows, List<FieldVector> coefficients, Cosets cosets) {
        this.rows = rows;
        this.coefficients = coefficients;
        largeCoset = Domain.of(rows.field(), Zkey.BLOWUP * rows.size())
                .coset(rows.field().primeField().generator());
        labels = coefficients.stream()
                .skip(Zkey.SELECTORS)
                .map(polynomial -> polynomial.ntt(rows))
                .toList();
        kept = IntStream.range(0, cosets == Cosets.KEPT ? Zkey.BLOWUP : 0)
                .mapToObj(index -> transform(scope, index))
                .toList();
        all().forEach(FieldVector::share);
    }

    Domain largeCoset() {
        return largeCoset;
    }

    /** Every fourth point of the large coset, from that index on. */
    Domain coset(int index) {
        return rows.coset(largeCoset.element(index));
    }

    /** The values of the polynomials, and then of the first row's Lagrange polynomial. */
    List<FieldVector> onCoset(Scope scope, int index) {
        return kept.isEmpty() ? transform(scope, index) : kept.get(index);
    }

    @Override
    public void close() {
        all().forEach(FieldVector::close);
    }

    private List<FieldVector> transform(Scope scope, int index) {
        FieldVector first = scope.powers(
                rows.field().element(rows.size()).inverse(), rows.field().one(), rows.size());
        return Stream.concat(
                        coefficients.stream()
                                .map(polynomial -> polynomial.in(scope).ntt(coset(index))),
                        Stream.of(first.nttInPlace(coset(index))))
                .toList();
    }

    private Stream<FieldVector> all() {
        return Stream.concat(Stream.of(coefficients, labels), kept.stream()).flatMap(List::stream);
    }
}
