package io.fieldforge.benchmarks.survey;

import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PolynomialRows;
import io.fieldforge.poly.Multilinear;
import io.fieldforge.poly.Polynomial;
import io.fieldforge.poly.SumOfProducts;
import io.fieldforge.poly.Sumcheck;
import io.fieldforge.poly.SumcheckProof;
import io.fieldforge.poly.SumcheckProver;
import io.fieldforge.poly.Transcript;
import io.fieldforge.poly.VariableOrder;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** Polynomials in one variable and in many, and sumcheck. */
final class PolynomialCalls {
    /** Calls of n·log² n take this many times fewer points. */
    private static final int TREE_SHARE = 32;

    private static final int SHORT_FACTOR = 8;
    /** Too long for the schoolbook method. Pieces of three times its length fill transforms of four times. */
    private static final int MIDDLING_FACTOR = 100;
    /** Too many for Horner's rule. The work is then a division by their vanishing polynomial. */
    private static final int SOME_POINTS = 500;

    private PolynomialCalls() {}

    static void univariate(Sample s) {
        Field field = s.field;
        FieldVector a = s.vector(field, 1);
        FieldVector batch = s.batch(field, 2);
        FieldVector w = a.copy();
        Polynomial f = Polynomial.wrap(a);
        Polynomial g = Polynomial.wrap(s.vector(field, 3));
        Polynomial half = Polynomial.wrap(batch.slice(0, s.length / 2));
        FieldElement c = s.element(4);
        Domain domain = Domain.of(field, Long.highestOneBit(2 * s.length - 1));
        FieldVector values = a.pad(domain.size());
        double stages = Sample.log2(domain.size());
        Cost ntt = s.each(stages / 2 / field.degree(), 2 * Math.ceil(stages / 10))
                .times((double) domain.size() / (double) s.length);
        Cost product = ntt.times(3).plus(s.each(1, 3));
        s.add("Polynomial.of", s.each(0, 2), () -> Polynomial.of(a));
        s.add("toVector", s.each(0, 2), () -> f.toVector(s.scope));
        s.add("degree", Cost.NONE, f::degree);
        s.add("coefficient", Cost.NONE, () -> f.coefficient(1));
        s.add("fromEvaluations", ntt, () -> Polynomial.fromEvaluations(values, domain));
        s.add("evaluateOn", ntt, () -> f.evaluateOn(domain, s.scope));
        s.add("Polynomial.add", s.each(0, 3), () -> f.add(g));
        s.add("Polynomial.sub", s.each(0, 3), () -> f.sub(g));
        s.add("Polynomial.neg", s.each(0, 2), f::neg);
        s.add("Polynomial.mul/scalar", s.each(1, 2), () -> f.mul(c));
        s.add("Polynomial.mul", product, () -> half.mul(half));
        s.add("Polynomial.mul/short", s.each(SHORT_FACTOR, 2), () -> f.mul(Polynomial.wrap(a.slice(0, SHORT_FACTOR))));
        s.addInPlace(
                "Polynomial.addInPlace",
                s.each(0, 3),
                a,
                w,
                v -> Polynomial.wrap(v).addInPlace(g));
        s.addInPlace(
                "Polynomial.subInPlace",
                s.each(0, 3),
                a,
                w,
                v -> Polynomial.wrap(v).subInPlace(g));
        s.addInPlace(
                "Polynomial.addScaledInPlace",
                s.each(1, 3),
                a,
                w,
                v -> Polynomial.wrap(v).addScaledInPlace(g, c));
        s.addInPlace(
                "Polynomial.mulInPlace/scalar",
                s.each(1, 2),
                a,
                w,
                v -> Polynomial.wrap(v).mulInPlace(c));
        s.addInPlace(
                "Polynomial.mulInPlace",
                product,
                a,
                w,
                v -> Polynomial.wrap(v.slice(0, s.length / 2)).mulInPlace(half));
        s.addInPlace(
                "addProductInPlace",
                product.plus(s.each(0, 3)),
                a,
                w,
                v -> Polynomial.wrap(v).addProductInPlace(half, half));
        s.add("divide", ntt.times(8), () -> f.divide(half));
        Polynomial quadratic = Polynomial.wrap(batch.slice(0, 3));
        Polynomial middling = Polynomial.wrap(batch.slice(0, Math.min(MIDDLING_FACTOR, s.length / 2)));
        Cost inPieces = s.each(Sample.log2(4L * MIDDLING_FACTOR) / 2 / field.degree(), 2)
                .times(8.0 / 3)
                .plus(s.each(4.0 / 3, 3));
        s.add("Polynomial.mul/middling", inPieces, () -> f.mul(middling));
        s.add("divide/middling", inPieces.times(2), () -> f.divide(middling));
        // As for a linear divisor, a scan in parallel takes each product twice.
        s.add("divide/quadratic", s.each(4, 3), () -> f.divide(quadratic));
        s.add("divideByLinear", s.each(2, 3), () -> f.divideByLinear(c));
        s.add("divideByBinomial", s.each(2, 3), () -> f.divideByBinomial(5, c));
        s.add("divideByVanishing", s.each(1, 2), () -> f.divideByVanishing(Domain.of(field, domain.size() / 4)));
        s.add("derivative", s.each(1, 2), f::derivative);
    }

    /** An exact product of integers has twice the bits and some more, so it is set against three products in a field with enough roots. */
    static void withFewRoots(Sample s) {
        Polynomial f = Polynomial.wrap(s.vector(s.field, 1));
        double stages = Sample.log2(2 * s.length);
        Cost ntt = s.each(stages / 2, 2 * Math.ceil(stages / 10)).times(2);
        s.add("Polynomial.mul/few-roots", ntt.times(3 * 3), () -> f.mul(f));
    }

    static void evaluations(Sample s) {
        Field field = s.field;
        FieldVector a = s.vector(field, 1);
        FieldVector batch = s.batch(field, 2);
        Polynomial f = Polynomial.wrap(a);
        FieldElement c = s.element(4);
        s.add("Polynomial.evaluate", s.each(1, 1), () -> f.evaluate(c));
        Polynomial narrow = Polynomial.wrap(s.vector(field.primeField(), 3));
        s.add(
                "Polynomial.evaluate/mixed",
                s.each(1.0 / field.degree(), 1.0 / field.degree()),
                () -> narrow.evaluate(c));
        s.add("Polynomial.evaluate/list", s.each(4, 1), () -> f.evaluate(Collections.nCopies(4, c)));
        s.add(
                "Polynomial.evaluate/short",
                s.each(SHORT_FACTOR, 2),
                () -> Polynomial.wrap(a.slice(0, SHORT_FACTOR)).evaluate(a));
        s.add(
                "evaluateRows",
                s.each(1, 1),
                () -> Polynomial.evaluateRows(batch, a.slice(0, batch.length() / SHORT_FACTOR)));
        PolynomialRows rows = PolynomialRows.of(batch, batch.length() / SHORT_FACTOR);
        s.add(
                "PolynomialRows.evaluate",
                s.each(1, 1),
                () -> PolynomialRows.of(batch, s.rows).evaluate(a.slice(0, s.rows)));
        s.add("schoolbookProduct", s.each(SHORT_FACTOR, 4), () -> rows.schoolbookProduct(rows));

        long points = Math.max(s.length / TREE_SHARE, 4);
        FieldVector xs = s.scope.powers(field.one(), field.element(3), points);
        FieldVector ys = a.slice(0, points);
        double levels = Sample.log2(points);
        // Each level of a product tree takes three transforms on the way up, and as many on the way down.
        Cost tree = s.each(6 * levels * levels / 4 / field.degree(), 6 * 4 * levels)
                .times((double) points / (double) s.length);
        s.add("Polynomial.evaluate/many", tree, () -> Polynomial.wrap(ys).evaluate(xs));
        FieldVector some = xs.slice(0, Math.min(points, SOME_POINTS));
        s.add(
                "Polynomial.evaluate/some",
                s.each(2 * Sample.log2(4L * SOME_POINTS) / field.degree() + 2, 8),
                () -> f.evaluate(some));
        s.add("interpolate", tree.times(1.5), () -> Polynomial.interpolate(xs, ys));
        s.add(
                "coefficients",
                Cost.onHost((double) points),
                () -> List.copyOf(Polynomial.wrap(ys).coefficients()));
    }

    static void multilinear(Sample s) {
        Field field = s.field;
        long length = Long.highestOneBit(s.length);
        double share = (double) length / (double) s.length;
        Multilinear a = Multilinear.of(s.batch(field, 1).slice(0, length));
        Multilinear b = Multilinear.of(s.batch(field, 2).slice(0, length));
        List<FieldElement> point =
                LongStream.range(0, a.variables()).mapToObj(s::element).toList();
        s.add("Multilinear.eq", s.each(1, 1).times(share), () -> Multilinear.eq(s.scope, field, point));
        s.add("fixFirst", s.each(0.5, 1.5).times(share), () -> a.fixFirst(point.subList(0, 1)));
        s.add("fixLast", s.each(0.5, 1.5).times(share), () -> a.fixLast(point.subList(0, 1)));
        s.add("Multilinear.evaluate", s.each(1, 1).times(share), () -> a.evaluate(point));

        Field sound = s.soundField();
        SumOfProducts sum = SumOfProducts.innerProduct(sound);
        FieldElement claim = sound.lift(a.values().innerProduct(b.values()));
        double wider = (double) sound.degree() / field.degree();
        // Each round hashes its polynomial and interpolates it on the host.
        Cost rounds = s.each(4 * wider * wider, 8 * wider).times(share).plus(Cost.onHost(200.0 * a.variables()));
        Supplier<Sumcheck.Result> prove = () ->
                Sumcheck.prove(sum, List.of(a, b), claim, VariableOrder.FIRST_TO_LAST, Transcript.sha256("survey"));
        SumcheckProof proof = prove.get().proof();
        s.add("Sumcheck.prove", rounds, prove);
        s.add("SumcheckProver", rounds, () -> {
            try (SumcheckProver prover = new SumcheckProver(sum, List.of(a, b), VariableOrder.LAST_TO_FIRST)) {
                point.forEach(challenge -> prover.bind(prover.roundPolynomial().evaluate(sound.lift(challenge))));
                return prover.finalValues();
            }
        });
        s.add(
                "Sumcheck.verify",
                Cost.onHost(200.0 * a.variables()),
                () -> Sumcheck.verify(
                        sum,
                        a.variables(),
                        claim,
                        VariableOrder.FIRST_TO_LAST,
                        SumcheckProof.fromBytes(sound, proof.toBytes()),
                        Transcript.sha256("survey")));
    }
}
