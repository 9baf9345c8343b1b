package io.fieldforge.hot;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.Secp256k1;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Ordering;
import io.fieldforge.poly.Multilinear;
import io.fieldforge.poly.Polynomial;
import io.fieldforge.poly.SumOfProducts;
import io.fieldforge.poly.Sumcheck;
import io.fieldforge.poly.SumcheckProof;
import io.fieldforge.poly.Transcript;
import io.fieldforge.poly.VariableOrder;
import io.fieldforge.reference.NaiveField;
import io.fieldforge.reference.NaivePolynomials;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Cases in fields, held against the reference. */
final class FieldCases {
    private static final List<PrimeField> PRIMES =
            List.of(Bls12381.FR, Bn254.FR, SmallFields.GOLDILOCKS, SmallFields.BABY_BEAR);
    private static final List<Field> FIELDS = Stream.concat(
                    PRIMES.stream(), Stream.<Field>of(Bls12381.FP, Bls12381.FP2, Secp256k1.FP, SmallFields.BABY_BEAR_4))
            .toList();

    private FieldCases() {}

    static void elements(Case one) {
        Field field = one.pick(FIELDS);
        NaiveField naive = Integers.reference(field);
        Encoding encoding = one.pick(List.of(Encoding.BIG_ENDIAN, Encoding.LITTLE_ENDIAN));
        List<BigInteger> a = one.integers(field.primeField(), field.degree());
        List<BigInteger> b = one.integers(field.primeField(), field.degree());
        FieldElement x = field.fromBytes(Integers.bytes(field, a, encoding), encoding);
        FieldElement y = field.fromBytes(Integers.bytes(field, b, encoding), encoding);
        List<BigInteger> value = naive.sub(naive.mul(naive.add(a, b), a), naive.mul(b, b));
        one.expect(
                "(a + b)a - b^2",
                Integers.bytes(field, value, encoding),
                x.add(y).mul(x).sub(y.square()).toBytes(encoding));
        if (!y.isZero()) {
            one.expect("a / b", naive.div(a, b), Integers.of(List.of(x.div(y))));
        }
    }

    static void vectors(Case one) {
        Field field = one.pick(FIELDS);
        NaiveField naive = Integers.reference(field);
        int degree = field.degree();
        int length = 1 + one.random().nextInt(one.pick(List.of(2, 20, 100)));
        List<BigInteger> a = one.integers(field.primeField(), length * degree);
        List<BigInteger> b = one.integers(field.primeField(), length * degree);
        List<BigInteger> expected = new ArrayList<>();
        List<BigInteger> total = naive.of(0);
        for (int at = 0; at < a.size(); at += degree) {
            List<BigInteger> product = naive.mul(a.subList(at, at + degree), b.subList(at, at + degree));
            expected.addAll(naive.sub(naive.add(product, naive.of(3)), a.subList(at, at + degree)));
            total = naive.add(total, product);
        }
        FieldVector x = one.vector(field, a);
        FieldVector y = one.vector(field, b);
        one.expect("ab + 3 - a", expected, x.mul(y).add(field.element(3)).subInPlace(x));
        one.expect("inner product", total, Integers.of(List.of(x.innerProduct(y))));
        if (y.toList().stream().noneMatch(FieldElement::isZero)) {
            one.expect("ab / b", a, x.mul(y).div(y));
        }
    }

    /** Short copies and fills, which the JDK does in Java. */
    static void moves(Case one) {
        PrimeField field = one.pick(FIELDS).primeField();
        List<BigInteger> a = one.integers(field, 1 << one.random().nextInt(6));
        FieldVector x = one.vector(field, a);
        int zeros = one.random().nextInt(8);
        List<BigInteger> padded = Stream.concat(a.stream(), Collections.nCopies(zeros, BigInteger.ZERO).stream())
                .toList();
        one.expect("reversed", a.reversed(), x.reverse());
        one.expect("bit-reversed", NaivePolynomials.bitReverse(a), x.bitReverse());
        one.expect("padded", padded, x.pad(padded.size()));
        one.expect("columns", padded, x.columns(a.size(), 0, padded.size()));
        one.expect(
                "as a list",
                a,
                Integers.of(one.scope().vector(field, x.toList()).toList()));
        one.expect(
                "prefix products",
                new NaivePolynomials(field.modulus()).prefixes(a, BigInteger::multiply),
                x.prefixProducts());
    }

    static void ntt(Case one) {
        PrimeField field = one.pick(PRIMES);
        Domain domain = Domain.of(field, 1L << one.random().nextInt(one.pick(List.of(5, 7, 11))))
                .coset(one.pick(List.of(field.one(), field.generator())));
        List<BigInteger> coefficients = one.integers(field, (int) domain.size());
        List<BigInteger> values = new NaivePolynomials(field.modulus())
                .transform(
                        coefficients,
                        domain.root().toBigInteger(),
                        domain.shift().toBigInteger());
        one.expect("values", values, one.vector(field, coefficients).ntt(domain));
        int kept = Math.max(1, coefficients.size() >> one.random().nextInt(3));
        List<BigInteger> padded = IntStream.range(0, coefficients.size())
                .mapToObj(i -> i < kept ? coefficients.get(i) : BigInteger.ZERO)
                .toList();
        one.expect(
                "values of fewer coefficients",
                new NaivePolynomials(field.modulus())
                        .transform(
                                padded,
                                domain.root().toBigInteger(),
                                domain.shift().toBigInteger()),
                one.vector(field, coefficients.subList(0, kept)).paddedNtt(kept, domain, Ordering.NATURAL));
        one.expect(
                "coefficients",
                coefficients,
                one.vector(field, NaivePolynomials.bitReverse(values))
                        .inverseNttInPlace(domain, Ordering.REVERSED_TO_NATURAL));
    }

    /** Only a batch or a long transform of a narrow field goes through the butterflies in pairs. */
    static void matrices(Case one) {
        PrimeField field = one.pick(List.of(SmallFields.BABY_BEAR, SmallFields.KOALA_BEAR));
        int height = one.pick(List.of(4, 32, 1 << 13));
        int width = 1 + one.random().nextInt(Math.max(2, 6000 / height));
        Domain coset = Domain.of(field, height).coset(field.generator());
        List<BigInteger> byRows = one.integers(field, height * width);
        List<BigInteger> byColumns = IntStream.range(0, byRows.size())
                .mapToObj(i -> byRows.get(i % height * width + i / height))
                .toList();
        FieldVector columns = one.vector(field, byRows).transpose(height, width);
        one.expect("transpose", byColumns, columns);
        NaivePolynomials naive = new NaivePolynomials(field.modulus());
        FieldVector values = columns.ntt(coset);
        List<BigInteger> expected = byColumns.stream()
                .gather(Gatherers.windowFixed(height))
                .flatMap(column ->
                        naive
                                .transform(
                                        column,
                                        coset.root().toBigInteger(),
                                        coset.shift().toBigInteger())
                                .stream())
                .toList();
        one.expect("values", expected, values);
        one.expect(
                "coefficients", byColumns, values.bitReverse(height).inverseNtt(coset, Ordering.REVERSED_TO_NATURAL));
        Domain larger = Domain.of(field, 2L * height).coset(field.generator());
        // In bit-reversed order, the first half of the larger coset is the smaller one.
        one.expect(
                "values of an extension",
                expected,
                columns.paddedNtt(height, larger, Ordering.NATURAL_TO_REVERSED)
                        .columns(larger.size(), 0, height)
                        .bitReverse(height));
    }

    static void polynomials(Case one) {
        PrimeField field = one.pick(PRIMES);
        NaivePolynomials naive = new NaivePolynomials(field.modulus());
        List<BigInteger> a = one.integers(field, 1 + one.random().nextInt(80));
        List<BigInteger> b = Stream.concat(
                        one.integers(field, one.random().nextInt(40)).stream(), Stream.of(BigInteger.TWO))
                .toList();
        Polynomial f = Polynomial.of(one.vector(field, a));
        Polynomial g = Polynomial.of(one.vector(field, b));
        one.expect("product", naive.multiply(a, b), f.mul(g).toVector(one.scope()));
        one.expect("quotient", naive.quotient(a, b), f.divide(g).quotient().toVector(one.scope()));
        one.expect("values", b.stream().map(x -> naive.evaluate(a, x)).toList(), f.evaluate(one.vector(field, b)));
    }

    static void sumcheck(Case one) {
        PrimeField field = Bn254.FR;
        NaivePolynomials naive = new NaivePolynomials(field.modulus());
        int variables = 1 + one.random().nextInt(7);
        List<List<BigInteger>> values =
                List.of(one.integers(field, 1 << variables), one.integers(field, 1 << variables));
        List<Multilinear> tables = values.stream()
                .map(table -> Multilinear.of(one.vector(field, table)))
                .toList();
        FieldElement claim = field.element(naive.innerProduct(values.getFirst(), values.getLast()));
        SumOfProducts sum = SumOfProducts.innerProduct(field);
        VariableOrder order = one.pick(List.of(VariableOrder.values()));
        byte[] proof = Sumcheck.prove(sum, tables, claim, order, Transcript.sha256("hot"))
                .proof()
                .toBytes();
        Sumcheck.Claims claims = Sumcheck.verify(
                        sum, variables, claim, order, SumcheckProof.fromBytes(field, proof), Transcript.sha256("hot"))
                .orElseThrow(() -> new AssertionError("the proof is rejected"));
        one.expect(
                "final values",
                values.stream()
                        .map(table -> naive.evaluateMultilinear(table, Integers.of(claims.point())))
                        .toList(),
                Integers.of(claims.values()));
    }
}
