package io.fieldforge.checks.cases;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.poly.Multilinear;
import io.fieldforge.poly.Polynomial;
import io.fieldforge.poly.SumOfProducts;
import io.fieldforge.poly.Sumcheck;
import io.fieldforge.poly.SumcheckProof;
import io.fieldforge.poly.Transcript;
import io.fieldforge.poly.VariableOrder;
import io.fieldforge.reference.NaivePolynomials;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Cases of polynomials in one variable and of sumcheck, held against the reference. */
final class PolynomialCases {
    private PolynomialCases() {}

    static void polynomials(Case one, PrimeField field, int length, int divisorLength) {
        NaivePolynomials naive = new NaivePolynomials(field.modulus());
        List<BigInteger> a = one.integers(field, length);
        List<BigInteger> b = Stream.concat(one.integers(field, divisorLength - 1).stream(), Stream.of(BigInteger.TWO))
                .toList();
        Polynomial f = Polynomial.of(one.vector(field, a));
        Polynomial g = Polynomial.of(one.vector(field, b));
        one.expect("product", naive.multiply(a, b), f.mul(g).toVector(one.scope()));
        Polynomial.Division division = f.divide(g);
        one.expect("quotient", naive.quotient(a, b), division.quotient().toVector(one.scope()));
        one.expect("remainder", naive.remainder(a, b), division.remainder().toVector(one.scope()));
        one.expect(
                "quotient by X - z",
                naive.quotient(a, List.of(b.getFirst().negate(), BigInteger.ONE)),
                f.divideByLinear(field.element(b.getFirst())).quotient().toVector(one.scope()));
        one.expect("values", b.stream().map(x -> naive.evaluate(a, x)).toList(), f.evaluate(one.vector(field, b)));
    }

    /** For lengths that the reference would take too long to multiply. It evaluates the product at a point, and a planted remainder must come back. */
    static void longPolynomials(Case one, PrimeField field, int length, int divisorLength) {
        NaivePolynomials naive = new NaivePolynomials(field.modulus());
        List<BigInteger> a = naive.random(length, one.random());
        List<BigInteger> b = naive.random(divisorLength, one.random());
        List<BigInteger> rest = naive.random(divisorLength - 1, one.random());
        BigInteger x = naive.random(1, one.random()).getFirst();
        Polynomial g = Polynomial.of(one.vector(field, b));
        Polynomial product = Polynomial.of(one.vector(field, a)).mul(g);
        one.expect(
                "the product's value",
                field.reduce(naive.evaluate(a, x).multiply(naive.evaluate(b, x))),
                product.evaluate(field.element(x)));
        Polynomial.Division division =
                product.add(Polynomial.of(one.vector(field, rest))).divide(g);
        one.expect("quotient", NaivePolynomials.trim(a), division.quotient().toVector(one.scope()));
        one.expect(
                "remainder", NaivePolynomials.trim(rest), division.remainder().toVector(one.scope()));
    }

    static void interpolation(Case one, PrimeField field, int count) {
        NaivePolynomials naive = new NaivePolynomials(field.modulus());
        List<BigInteger> xs = one.integers(field, count).stream().distinct().toList();
        List<BigInteger> a = Stream.concat(one.integers(field, xs.size() - 1).stream(), Stream.of(BigInteger.TWO))
                .toList();
        FieldVector ys =
                one.vector(field, xs.stream().map(x -> naive.evaluate(a, x)).toList());
        one.expect(
                "coefficients",
                a,
                Polynomial.interpolate(one.vector(field, xs), ys).toVector(one.scope()));
    }

    static void sumcheck(Case one, PrimeField field, int variables, VariableOrder order) {
        NaivePolynomials naive = new NaivePolynomials(field.modulus());

        List<List<BigInteger>> values =
                List.of(one.integers(field, 1 << variables), one.integers(field, 1 << variables));
        List<Multilinear> tables = values.stream()
                .map(table -> Multilinear.of(one.vector(field, table)))
                .toList();
        FieldElement claim = field.element(naive.innerProduct(values.getFirst(), values.getLast()));
        SumOfProducts sum = SumOfProducts.innerProduct(field);

        byte[] proof = Sumcheck.prove(sum, tables, claim, order, Transcript.sha256("hot"))
                .proof()
                .toBytes();
        Function<FieldElement, Optional<Sumcheck.Claims>> verify = total -> Sumcheck.verify(
                sum, variables, total, order, SumcheckProof.fromBytes(field, proof), Transcript.sha256("hot"));
        one.expect("verdict on a false claim", Optional.empty(), verify.apply(claim.add(field.one())));
        Sumcheck.Claims claims = verify.apply(claim).orElseThrow(() -> new Case.Mismatch("the proof is rejected"));
        one.expect(
                "final values",
                values.stream()
                        .map(table -> naive.evaluateMultilinear(table, Integers.of(claims.point())))
                        .toList(),
                Integers.of(claims.values()));
    }
}
