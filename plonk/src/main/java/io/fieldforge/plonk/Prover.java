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
import java.util.List;
import java.util.Map;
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

    /** A polynomial of the proof, and the commitment to it. */
    private record Committed(FieldVector coefficients, Point point) {}

    Prover(PlonkVerifyingKey key, KzgScheme scheme, Fixed fixed, Scope scope) {
        this.key = key;
        this.scheme = scheme;
        this.fixed = fixed;
        this.scope = scope;
        this.rows = key.rows();
        this.n = rows.size();
    }

    /** Takes the values of the columns a, b and c, one column after another. */
    PlonkProof prove(FieldVector columns) {
        FieldVector publicValues = columns.slice(0, key.publicInputCount());
        List<FieldElement> publicInputs = publicValues.toList();
        List<FieldVector> values = IntStream.range(0, Gates.WIRES)
                .mapToObj(i -> columns.slice(i * n, (i + 1) * n))
                .toList();

        // Round 1 commits to the columns, so that the permutation's challenges cannot be known before the wires are
        // fixed.
        Committed a = commit(blinded(values.get(0), 2));
        Committed b = commit(blinded(values.get(1), 2));
        Committed c = commit(blinded(values.get(2), 2));
        FieldElement beta = Challenges.beta(key, publicInputs, List.of(a.point, b.point, c.point));
        FieldElement gamma = Challenges.gamma(beta);

        // Round 2 commits to the running product, which returns to 1 only if all places of each wire agree.
        Committed z = commit(scope.tidy(() -> blinded(runningProduct(values, beta, gamma), 3)));
        FieldElement alpha = Challenges.alpha(beta, gamma, z.point);

        // Round 3 commits to the constraints over xⁿ − 1, which is a polynomial only if they hold in every row.
        Evaluation constraints = withPermutation(QUOTIENT.with("alpha", alpha), beta, gamma);
        Map<String, Committed> wires = Map.of("a", a, "b", b, "c", c, "z", z);
        List<Committed> t;
        try (FieldVector quotient = scope.tidy(() -> quotient(constraints, wires, publicValues))) {
            t = commitInParts(quotient);
        }
        FieldElement xi = Challenges.xi(alpha, t.stream().map(Committed::point).toList());

        // Round 4 gives the few values at ξ that make the constraints linear in the other polynomials.
        KzgScheme.Opening zNext = scheme.open(z.coefficients, xi.mul(rows.root()));
        PlonkProof.Evaluations evaluations = new PlonkProof.Evaluations(
                valueAt(a.coefficients, xi),
                valueAt(b.coefficients, xi),
                valueAt(c.coefficients, xi),
                valueAt(fixed.coefficients.get(Zkey.SELECTORS), xi),
                valueAt(fixed.coefficients.get(Zkey.SELECTORS + 1), xi),
                zNext.value());
        Challenges drawn = new Challenges(beta, gamma, alpha, xi, Challenges.v(xi, evaluations));

        // Round 5 opens one combination of everything at ξ, which proves those values and the constraints together.
        Linearisation weights = Linearisation.of(key, drawn, evaluations, publicInputs);
        FieldVector combination = scope.zeros(rows.field(), n + Zkey.EXTRA_POWERS);
        addWeighted(combination, fixed.coefficients, weights.ofKey());
        addWeighted(
                combination,
                Stream.concat(Stream.of(a, b, c, z), t.stream())
                        .map(Committed::coefficients)
                        .toList(),
                weights.ofProof());
        return new PlonkProof(
                new PlonkProof.Commitments(
                        a.point, b.point, c.point, z.point, t.get(0).point, t.get(1).point, t.get(2).point),
                evaluations,
                scheme.open(combination, xi).proof(),
                zNext.proof(),
                publicInputs);
    }

    private FieldElement valueAt(FieldVector coefficients, FieldElement point) {
        return Polynomial.wrap(coefficients.in(scope)).evaluate(point);
    }

    private static void addWeighted(FieldVector sum, List<FieldVector> polynomials, List<FieldElement> weights) {
        for (int i = 0; i < polynomials.size(); i++) {
            sum.slice(0, polynomials.get(i).length()).addScaledInPlace(polynomials.get(i), weights.get(i));
        }
    }

    private FieldVector runningProduct(List<FieldVector> values, FieldElement beta, FieldElement gamma) {
        Evaluation ratio = withPermutation(Evaluation.of(RATIO), beta, gamma).over(rows);
        for (int i = 0; i < Gates.WIRES; i++) {
            ratio.with(COLUMNS.get(i), values.get(i)).with(FIXED.get(Zkey.SELECTORS + i), fixed.labels.get(i));
        }
        List<FieldVector> sides = ratio.evaluateAll();
        return sides.getFirst().divInPlace(sides.getLast()).exclusivePrefixProducts();
    }

    /** Returns the quotient's coefficients. It is evaluated on one small coset at a time, which takes a quarter of the memory. */
    private FieldVector quotient(Evaluation constraints, Map<String, Committed> wires, FieldVector publicValues) {
        FieldVector publicPolynomial = publicValues.pad(n).inverseNttInPlace(rows);
        try (FieldVector values = scope.zeros(rows.field(), Zkey.BLOWUP * n)) {
            IntStream.range(0, Zkey.BLOWUP)
                    .forEach(index -> scope.tidy(() -> onCoset(index, constraints, wires, publicPolynomial)
                            .evaluateInto(List.of(values.slice(index * n, (index + 1) * n)))));
            return values.transpose(Zkey.BLOWUP, n).inverseNttInPlace(fixed.largeCoset());
        }
    }

    /** Gives the quotient its columns on one small coset, where xⁿ − 1 is constant. */
    private Evaluation onCoset(
            int index, Evaluation quotient, Map<String, Committed> wires, FieldVector publicPolynomial) {
        Domain coset = fixed.coset(index);
        FieldElement vanishing = coset.shift().pow(n).sub(rows.field().one());
        wires.forEach((name, polynomial) -> quotient.with(name, valuesOn(coset, polynomial.coefficients)));
        List<FieldVector> ofKey = fixed.onCoset(scope, index);
        IntStream.range(0, FIXED.size()).forEach(i -> quotient.with(FIXED.get(i), ofKey.get(i)));
        return quotient.with("public", publicPolynomial.ntt(coset))
                .with("inverseVanishing", vanishing.inverse())
                .over(coset);
    }

    /** A blinded polynomial has a few terms past xⁿ. On a coset xⁿ is constant, so they fold onto the first ones. */
    private FieldVector valuesOn(Domain coset, FieldVector coefficients) {
        FieldVector folded = coefficients.slice(0, n).copy();
        folded.slice(0, coefficients.length() - n)
                .addScaledInPlace(
                        coefficients.slice(n, coefficients.length()),
                        coset.shift().pow(n));
        return folded.nttInPlace(coset);
    }

    /** Each part but the last gains a random multiple of xⁿ, which the next one loses again. */
    private List<Committed> commitInParts(FieldVector quotient) {
        List<Committed> parts = new ArrayList<>();
        FieldElement carried = rows.field().zero();
        for (int i = 0; i < 3; i++) {
            FieldElement blinding = rows.field().random(RANDOM);
            FieldVector part = i < 2
                    ? quotient.slice(i * n, (i + 1) * n).concat(scope.vector(rows.field(), List.of(blinding)))
                    : quotient.slice(i * n, (i + 1) * n + Zkey.EXTRA_POWERS).copy();
            part.slice(0, 1).subInPlace(carried);
            parts.add(commit(part));
            carried = blinding;
        }
        return parts;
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
                .with("k1", key.k1())
                .with("k2", key.k2());
    }

    private Committed commit(FieldVector polynomial) {
        return new Committed(polynomial, scheme.commit(polynomial));
    }
}
