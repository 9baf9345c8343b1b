package io.fieldforge.plonk;

import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.compute.Evaluation;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.kzg.KzgScheme;
import io.fieldforge.poly.Polynomial;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The five rounds of one proof. Every polynomial that depends on the witness is blinded as in the paper. */
final class Prover {
    private static final SecureRandom RANDOM = new SecureRandom();

    private static final String IN_PLACE = "(a + beta*x + gamma) * (b + beta*k1*x + gamma) * (c + beta*k2*x + gamma)";
    private static final String PERMUTED = "(a + beta*s1 + gamma) * (b + beta*s2 + gamma) * (c + beta*s3 + gamma)";
    private static final List<Expression> RATIO = List.of(Expression.parse(IN_PLACE), Expression.parse(PERMUTED));

    private static final Expression QUOTIENT = Expression.parse("((a*qm + qr)*b + a*ql + c*qo + qc - public + alpha * ("
            + IN_PLACE + " * z - " + PERMUTED + " * z[1] + alpha * (z - 1) * first)) * inverseVanishing");

    private static final List<String> COLUMNS = List.of("a", "b", "c");
    private static final List<String> FIXED = List.of("qm", "ql", "qr", "qo", "qc", "s1", "s2", "s3", "first");

    private final PlonkVerifyingKey key;
    private final KzgScheme scheme;
    private final Fixed fixed;
    private final Scope scope;
    private final Domain rows;
    private final long n;

    /** The blinded coefficients of what the proof commits to, and the commitments. */
    private final List<FieldVector> polynomials = new ArrayList<>();

    private final List<Point> commitments = new ArrayList<>();

    Prover(PlonkVerifyingKey key, KzgScheme scheme, Fixed fixed, Scope scope) {
        this.key = key;
        this.scheme = scheme;
        this.fixed = fixed;
        this.scope = scope;
        this.rows = key.rows();
        this.n = rows.size();
    }

    /** From the three columns, one after another. */
    PlonkProof prove(FieldVector columns) {
        FieldVector publicValues = columns.slice(0, key.publicInputCount());
        List<FieldElement> publicInputs = publicValues.toList();
        List<FieldVector> values = IntStream.range(0, Gates.WIRES)
                .mapToObj(i -> columns.slice(i * n, (i + 1) * n))
                .toList();
        values.forEach(column -> commit(blinded(column, 2)));
        Challenges challenges = Challenges.start(key, publicInputs, commitments);
        FieldElement beta = challenges.first().getFirst();
        FieldElement gamma = challenges.first().getLast();

        commit(scope.tidy(() -> blinded(runningProduct(values, beta, gamma), 3)));
        FieldElement alpha = challenges.afterPoints(commitments.subList(3, 4));

        try (FieldVector quotient = scope.tidy(() -> quotient(publicValues, beta, gamma, alpha))) {
            commitInParts(quotient);
        }
        FieldElement xi = challenges.afterPoints(commitments.subList(4, 7));

        KzgScheme.Opening next = scheme.open(polynomials.get(3), xi.mul(rows.root()));
        Stream<FieldElement> atXi = Stream.concat(
                        polynomials.stream().limit(Gates.WIRES),
                        fixed.coefficients.stream().skip(Zkey.SELECTORS).limit(2))
                .map(polynomial -> Polynomial.wrap(polynomial.in(scope)).evaluate(xi));
        List<FieldElement> evaluations =
                Stream.concat(atXi, Stream.of(next.value())).toList();
        Linearisation.Drawn drawn =
                new Linearisation.Drawn(beta, gamma, alpha, xi, challenges.afterEvaluations(evaluations));

        Iterator<FieldElement> weights = Linearisation.of(key, drawn, evaluations, publicInputs)
                .weights()
                .iterator();
        FieldVector combination = scope.zeros(rows.field(), n + Zkey.EXTRA_POWERS);
        for (FieldVector polynomial :
                Stream.concat(fixed.coefficients.stream(), polynomials.stream()).toList()) {
            combination.slice(0, polynomial.length()).addScaledInPlace(polynomial, weights.next());
        }
        return new PlonkProof(
                commitments, evaluations, List.of(scheme.open(combination, xi).proof(), next.proof()), publicInputs);
    }

    /** It starts at 1, and comes back to 1 only if the places of each wire agree. */
    private FieldVector runningProduct(List<FieldVector> values, FieldElement beta, FieldElement gamma) {
        Evaluation ratio = withPermutation(Evaluation.of(RATIO), beta, gamma).over(rows);
        for (int i = 0; i < Gates.WIRES; i++) {
            ratio.with(COLUMNS.get(i), values.get(i)).with(FIXED.get(Zkey.SELECTORS + i), fixed.labels.get(i));
        }
        List<FieldVector> sides = ratio.evaluateAll();
        return sides.getFirst().divInPlace(sides.getLast()).exclusivePrefixProducts();
    }

    /** Its coefficients. One small coset at a time takes a quarter of the memory. */
    private FieldVector quotient(FieldVector publicValues, FieldElement beta, FieldElement gamma, FieldElement alpha) {
        FieldVector publicPolynomial = publicValues.pad(n).inverseNttInPlace(rows);
        Evaluation challenged = withPermutation(QUOTIENT.with("alpha", alpha), beta, gamma);
        try (FieldVector values = scope.zeros(rows.field(), Zkey.BLOWUP * n)) {
            IntStream.range(0, Zkey.BLOWUP)
                    .forEach(index -> scope.tidyAll(() -> {
                        FieldVector part = values.slice(index * n, (index + 1) * n);
                        onCoset(index, challenged, publicPolynomial).evaluateInto(List.of(part));
                        return part;
                    }));
            return values.transpose(Zkey.BLOWUP, n).inverseNttInPlace(fixed.largeCoset());
        }
    }

    /** Gives the quotient its columns on one small coset, where xⁿ − 1 is constant. */
    private Evaluation onCoset(int index, Evaluation quotient, FieldVector publicPolynomial) {
        Domain coset = fixed.coset(index);
        FieldElement vanishing = coset.shift().pow(n).sub(rows.field().one());
        IntStream.range(0, Gates.WIRES)
                .forEach(i -> quotient.with(COLUMNS.get(i), valuesOn(coset, polynomials.get(i))));
        List<FieldVector> ofKey = fixed.onCoset(scope, index);
        IntStream.range(0, FIXED.size()).forEach(i -> quotient.with(FIXED.get(i), ofKey.get(i)));
        return quotient.with("z", valuesOn(coset, polynomials.get(3)))
                .with("public", publicPolynomial.ntt(coset))
                .with("inverseVanishing", vanishing.inverse())
                .over(coset);
    }

    /** Of a blinded polynomial. Its terms past xⁿ fold onto the first ones. */
    private FieldVector valuesOn(Domain coset, FieldVector coefficients) {
        FieldVector folded = coefficients.slice(0, n).copy();
        folded.slice(0, coefficients.length() - n)
                .addScaledInPlace(
                        coefficients.slice(n, coefficients.length()),
                        coset.shift().pow(n));
        return folded.nttInPlace(coset);
    }

    /** Each part but the last gains a random multiple of xⁿ, which the next one loses again. */
    private void commitInParts(FieldVector quotient) {
        FieldElement carried = rows.field().zero();
        for (int i = 0; i < 3; i++) {
            FieldElement blinding = rows.field().random(RANDOM);
            FieldVector part = i < 2
                    ? quotient.slice(i * n, (i + 1) * n).concat(scope.vector(rows.field(), List.of(blinding)))
                    : quotient.slice(i * n, (i + 1) * n + Zkey.EXTRA_POWERS).copy();
            part.slice(0, 1).subInPlace(carried);
            commit(part);
            carried = blinding;
        }
    }

    /** The coefficients through these values, plus xⁿ − 1 times a random polynomial of that many terms. */
    private FieldVector blinded(FieldVector values, int terms) {
        return scope.tidy(() -> {
            FieldVector blinding = scope.vector(
                    rows.field(),
                    Stream.generate(() -> rows.field().random(RANDOM))
                            .limit(terms)
                            .toList());
            FieldVector coefficients = values.inverseNtt(rows).concat(blinding);
            coefficients.slice(0, terms).subInPlace(blinding);
            return coefficients;
        });
    }

    private Evaluation withPermutation(Evaluation evaluation, FieldElement beta, FieldElement gamma) {
        return evaluation
                .with("beta", beta)
                .with("gamma", gamma)
                .with("k1", key.shifts().get(1))
                .with("k2", key.shifts().get(2));
    }

    private void commit(FieldVector polynomial) {
        polynomials.add(polynomial);
        commitments.add(scheme.commit(polynomial));
    }
}
