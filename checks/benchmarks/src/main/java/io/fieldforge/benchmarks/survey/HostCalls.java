package io.fieldforge.benchmarks.survey;

import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.CurvePoint;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import io.fieldforge.hash.HashToCurve;
import io.fieldforge.poly.Multilinear;
import io.fieldforge.poly.Polynomial;
import io.fieldforge.poly.SumOfProducts;
import io.fieldforge.poly.Transcript;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Single values. Each row is a chain of calls, in which one waits for the one before. */
final class HostCalls {
    private static final int CALLS = 200;

    /** Division steps take about as long as this many products. */
    private static final int INVERSION = 60;

    private static final int PAIRS = 8;
    private static final int INTERPOLATED = 1024;

    private HostCalls() {}

    static <T> T chain(T start, int calls, UnaryOperator<T> call) {
        T value = start;
        for (int i = 0; i < calls; i++) {
            value = call.apply(value);
        }
        return value;
    }

    static void elements(Sample s) {
        Field field = s.field;
        FieldElement c = s.element(1);
        double power = 1.2 * field.primeField().bits();
        BigInteger exponent = field.primeField().modulus().shiftRight(1);
        add(s, "FieldElement.add", 1, c, x -> x.add(c));
        add(s, "FieldElement.sub", 1, c, x -> x.sub(c));
        add(s, "FieldElement.mul", 1, c, x -> x.mul(c));
        add(s, "FieldElement.neg", 1, c, FieldElement::neg);
        add(s, "doubled", 1, c, FieldElement::doubled);
        add(s, "square", 1, c, FieldElement::square);
        add(s, "FieldElement.inverse", INVERSION, c, x -> x.inverse().add(c));
        add(s, "FieldElement.div", INVERSION, c, x -> c.div(x.add(c)));
        add(s, "pow", power, c, x -> x.pow(exponent));
        add(s, "pow/long", 30, c, x -> x.pow(0x5a5a5a));
        add(
                s,
                "sqrt",
                3 * power * field.degree(),
                c,
                x -> x.square().sqrt().orElseThrow().add(c));
        add(s, "bytes", 4, c, x -> field.fromBytes(x.toBytes(Encoding.BIG_ENDIAN), Encoding.BIG_ENDIAN));
        add(
                s,
                "integers",
                8,
                c,
                x -> field.element(x.coefficients().getFirst().toBigInteger())
                        .add(field.reduce(exponent))
                        .add(field.element(-5)));
        add(
                s,
                "fromCoefficients",
                4,
                c,
                x -> field.fromCoefficients(x.coefficients())
                        .add(field.lift(field.primeField().one())));
        s.add("Field.random", Cost.onHost(4.0 * CALLS), () -> {
            Random random = new Random(1);
            return chain(c, CALLS, _ -> field.random(random));
        });
        add(
                s,
                "Domain",
                4 * power,
                c,
                x -> Domain.ofRoot(Domain.of(field, 1 << 20).root(), 1 << 20)
                        .coset(x)
                        .element(12_345));
    }

    static void polynomials(Sample s) {
        Field field = s.field;
        FieldElement c = s.element(1);
        add(
                s,
                "eq",
                12,
                c,
                x -> Multilinear.eq(field, List.of(x), List.of(c))
                        .add(Polynomial.eq(x, c))
                        .add(Polynomial.eq(x).evaluate(c)));
        if (s.soundField().equals(field)) {
            SumOfProducts sum = SumOfProducts.productCheck(field);
            add(s, "SumOfProducts.evaluate", 8, c, x -> sum.evaluate(List.of(x, c, x, c)));
        }
        add(s, "Transcript", 40, c, x -> {
            Transcript transcript = Transcript.sha256("survey");
            transcript.absorb("bytes", new byte[32]);
            transcript.absorb("elements", List.of(x));
            transcript.absorbPoints("points", List.of(Bn254.G1.generator()));
            return transcript.challenge("next", field);
        });
        List<FieldElement> xs =
                LongStream.range(0, INTERPOLATED).mapToObj(field::element).toList();
        List<FieldElement> ys =
                LongStream.range(0, INTERPOLATED).mapToObj(s::element).toList();
        s.add(
                "interpolate/lists",
                Cost.onHost(INTERPOLATED * 100.0),
                () -> Polynomial.interpolate(xs, ys).coefficients());
        s.add(
                "Multilinear.eqValues",
                Cost.onHost(2.0 * INTERPOLATED),
                () -> Multilinear.eqValues(field, ys.subList(0, Integer.numberOfTrailingZeros(INTERPOLATED))));
        s.add(
                "Polynomial.of/list",
                Cost.onHost(3.0 * INTERPOLATED),
                () -> Polynomial.of(field, ys).evaluate(c));
    }

    static void points(Sample s, Curve curve) {
        Point g = curve.generator().mul(7);
        FieldElement k = curve.scalarField().random(new Random(1));
        Encoding compressed = curve.compressedEncoding();
        add(s, "Point.add", 11, g, p -> p.add(g));
        add(s, "Point.sub", 11, g.doubled().neg(), p -> p.sub(g));
        add(s, "Point.doubled", 7, g, Point::doubled);
        add(s, "Point.neg", 1, g, Point::neg);
        add(s, "Point.mul", PointCalls.SCALING, g, p -> p.mul(k));
        add(s, "Point.mul/long", 600, g, p -> p.mul(Long.MAX_VALUE / 7));
        add(s, "Curve.point", 1000, g, p -> curve.point(p.x(), p.y()));
        add(s, "Curve.fromBytes", 1460, g, p -> curve.fromBytes(p.toBytes(compressed), compressed));
        List<Point> many = Stream.iterate(g, g::add).limit(PAIRS * 8L).toList();
        List<FieldElement> scalars =
                Stream.iterate(k, k::mul).limit(many.size()).toList();
        byte[] packed = s.scope.points(curve, many).toBytes(compressed);
        s.add("Curve.listFromBytes", Cost.onHost(1460.0 * many.size()), () -> curve.listFromBytes(packed, compressed));
        s.add("Curve.sum", Cost.onHost(6.0 * many.size()), () -> curve.sum(many));
        s.add(
                "Curve.msm",
                Cost.onHost(1800 + many.size() * PointCalls.msm(many.size(), 255)),
                () -> curve.msm(many, scalars));
        CurvePoint whole = CurvePoint.of(g);
        add(s, "CurvePoint.add", 11, whole, p -> p.add(whole));
        add(s, "CurvePoint.neg", 1, whole, CurvePoint::neg);
        add(s, "CurvePoint.of", 4, whole, _ -> CurvePoint.of(curve, g.x(), g.y()));
        add(s, "CurvePoint.fromBytes", 460, whole, p -> CurvePoint.fromBytes(curve, p.toBytes(compressed), compressed));
        add(s, "CurvePoint.toSubgroup", 1000, whole, p -> CurvePoint.of(p.toSubgroup()));
        add(s, "CurvePoint.isInSubgroup", 1000, true, _ -> whole.isInSubgroup());
        add(s, "CurvePoint.clearCofactor", 1000, g, _ -> whole.clearCofactor());
        HashToCurve hash = HashToCurve.of(curve, "SURVEY");
        add(s, "HashToCurve.hash", PointCalls.HASH, g, p -> hash.hash(p.toBytes(compressed)));
        s.add(
                "HashToCurve.generators/host",
                Cost.onHost(PointCalls.HASH * (double) many.size()),
                () -> hash.generators(many.size()));
        add(s, "HashToCurve.encode", PointCalls.HASH - 460, g, p -> hash.encode(p.toBytes(compressed)));
        add(s, "HashToCurve.map", PointCalls.HASH - 460, g, p -> HashToCurve.map(curve, p.x()));
    }

    static void pairings(Sample s, Pairing pairing) {
        FieldElement k = pairing.scalarField().random(new Random(1));
        Point p = pairing.g1().generator();
        Point q = pairing.g2().generator();
        Pairing.Value value = pairing.apply(p, q);
        // A Miller loop takes about 7,000 products, 4,500 of them for the pair itself, and the final exponentiation
        // 8,500.
        s.add("Pairing.apply", Cost.onHost(15_500), () -> pairing.apply(p, q.doubled()));
        s.add(
                "Pairing.product",
                Cost.onHost(11_000 + 4500.0 * PAIRS),
                () -> pairing.product(
                        Collections.nCopies(PAIRS, p),
                        Stream.iterate(q.doubled(), Point::doubled).limit(PAIRS).toList()));
        Pairing.Prepared prepared = pairing.prepare(q);
        Pairing.MillerValue partial = pairing.pairs().add(p, q).millerLoop();
        s.add(
                "Pairing.prepare",
                Cost.onHost(16_500),
                () -> pairing.pairs().add(p, pairing.prepare(q)).product());
        s.add(
                "PairingProduct.product/prepared",
                Cost.onHost(14_000),
                () -> pairing.pairs().add(p, prepared).product());
        s.add(
                "PairingProduct.millerLoop",
                Cost.onHost(20_000),
                () -> pairing.pairs()
                        .add(p, q)
                        .addAll(List.of(p), List.of(q))
                        .millerLoop()
                        .mul(partial)
                        .finalExponentiation());
        add(s, "Value.mul", 54, value, v -> v.mul(value));
        s.add("Value.pow", Cost.onHost(7500), () -> value.pow(k));
    }

    private static <T> void add(Sample s, String name, double products, T start, UnaryOperator<T> call) {
        int calls = products > 100 ? CALLS / 10 : CALLS;
        s.add(name, Cost.onHost(products * calls), () -> Objects.requireNonNull(chain(start, calls, call)));
    }
}
