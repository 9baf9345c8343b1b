package io.fieldforge.checks.cases;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.codegen.LimbWidth;
import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Grid;
import io.fieldforge.compute.Ordering;
import io.fieldforge.compute.SparseMatrix;
import io.fieldforge.poly.Polynomial;
import io.fieldforge.reference.NaiveField;
import io.fieldforge.reference.NaivePolynomials;
import io.fieldforge.spi.Background;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Cases in fields, held against the reference. */
final class FieldCases {
    private static final int LONG_USES = 40;

    private FieldCases() {}

    static void elements(Case one, Field field) {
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

    static void vectors(Case one, Field field, int length) {
        NaiveField naive = Integers.reference(field);
        int degree = field.degree();
        List<BigInteger> a = new ArrayList<>(one.integers(field.primeField(), length * degree));
        List<BigInteger> b = new ArrayList<>(one.integers(field.primeField(), length * degree));
        // A long vector starts with every pair of values at the edges of the field.
        List<BigInteger> edges = Integers.edges(field.primeField());
        for (int i = 0; length > 64 && i < 16 * degree; i++) {
            a.set(i, edges.get(i / degree % 4));
            b.set(i, edges.get(i / degree / 4));
        }
        List<BigInteger> expected = new ArrayList<>();
        List<BigInteger> sums = new ArrayList<>();
        List<BigInteger> total = naive.of(0);
        for (int at = 0; at < a.size(); at += degree) {
            List<BigInteger> product = naive.mul(a.subList(at, at + degree), b.subList(at, at + degree));
            expected.addAll(naive.sub(naive.add(product, naive.of(3)), a.subList(at, at + degree)));
            sums.addAll(naive.add(a.subList(at, at + degree), b.subList(at, at + degree)));
            total = naive.add(total, product);
        }
        FieldVector x = one.vector(field, a);
        FieldVector y = one.vector(field, b);
        one.expect("ab + 3 - a", expected, x.mul(y).add(field.element(3)).subInPlace(x));
        one.expect("inner product", total, Integers.of(List.of(x.innerProduct(y))));
        one.expect("a + b", sums, x.add(y));
        FieldVector nonZero = one.scope()
                .vector(
                        field,
                        y.toList().stream()
                                .map(value -> value.isZero() ? field.one() : value)
                                .toList());
        one.expect("ab / b", a, x.mul(nonZero).div(nonZero));
    }

    /** Short copies and fills are those that the JDK does in Java. The values are a matrix of that many rows and columns. */
    static void moves(Case one, PrimeField field, int height, int width) {
        NaivePolynomials naive = new NaivePolynomials(field.modulus());
        List<BigInteger> a = one.integers(field, height * width);
        FieldVector x = one.vector(field, a);
        List<BigInteger> padded = Stream.concat(
                        a.stream(), Collections.nCopies(one.random().nextInt(8), BigInteger.ZERO).stream())
                .toList();
        int power = Integer.highestOneBit(a.size());
        one.expect("reversed", a.reversed(), x.reverse());
        one.expect(
                "bit-reversed",
                NaivePolynomials.bitReverse(a.subList(a.size() - power, a.size())),
                x.slice(a.size() - power, a.size()).bitReverse());
        one.expect("transposed", transposed(a, height), x.transpose(height, width));
        one.expect("padded", padded, x.pad(padded.size()));
        one.expect("columns", padded, x.columns(a.size(), 0, padded.size()));
        one.expect(
                "gathered",
                List.of(a.getLast(), a.getFirst(), a.getLast()),
                x.gather(one.scope().indices(a.size() - 1L, 0, a.size() - 1L)));
        one.expect(
                "as a list",
                a,
                Integers.of(one.scope().vector(field, x.toList()).toList()));
        one.expect("prefix sums", naive.prefixes(a, BigInteger::add), x.prefixSums());
        // A zero would hide every later product.
        List<BigInteger> factors = a.stream().map(BigInteger.ONE::max).toList();
        one.expect(
                "prefix products",
                naive.prefixes(factors, BigInteger::multiply),
                one.vector(field, factors).prefixProducts());
        try (SparseMatrix matrix = SparseMatrix.of(
                2, width, new int[width], IntStream.range(0, width).toArray(), x.slice(0, width))) {
            List<BigInteger> row = a.subList(0, width);
            one.expect(
                    "sparse product",
                    List.of(naive.innerProduct(row, row), BigInteger.ZERO),
                    matrix.mul(x.slice(0, width)));
        }
    }

    /** A vector that comes from segments of several kinds of memory, and goes to others. */
    static void segments(Case one, PrimeField field, int count, int maxLength) {
        List<List<BigInteger>> parts = Stream.generate(() -> one.integers(field, one.size(maxLength) - 1))
                .limit(count)
                .toList();
        List<byte[]> encoded = parts.stream()
                .map(part -> Integers.bytes(field, part, Encoding.BIG_ENDIAN))
                .toList();
        FieldVector vector =
                one.scope().vector(field, encoded.stream().map(one::holding).toList(), Encoding.BIG_ENDIAN);
        one.expect("joined", parts.stream().flatMap(List::stream).toList(), vector);
        List<MemorySegment> targets = encoded.stream()
                .map(bytes -> one.holding(new byte[bytes.length]))
                .toList();
        vector.copyTo(targets, Encoding.BIG_ENDIAN);
        one.expect(
                "cut up",
                encoded.toArray(),
                targets.stream().map(target -> target.toArray(JAVA_BYTE)).toArray());
    }

    static void valuePastTheModulus(Case one, PrimeField field, int length) {
        int each = field.byteLength(Encoding.BIG_ENDIAN);
        int bad = one.random().nextInt(length);
        byte[] bytes = Integers.bytes(field, one.integers(field, length), Encoding.BIG_ENDIAN);
        Arrays.fill(bytes, bad * each, (bad + 1) * each, (byte) -1);
        one.expectRefusalAt(bad, "the value", () -> one.scope().vector(field, bytes, Encoding.BIG_ENDIAN));
    }

    /** A GPU compiles kernels of their own for long transforms that keep coming. */
    static void longNtt(Case one, PrimeField field) {
        Domain domain = Domain.of(field, 1L << 20).coset(field.generator());
        List<BigInteger> coefficients = one.integers(field, 1031);
        FieldVector half = one.vector(field, coefficients).pad(domain.size() / 2);
        BigInteger last = new NaivePolynomials(field.modulus())
                .evaluate(coefficients, domain.element(domain.size() - 1).toBigInteger());
        FieldVector first = half.pad(domain.size()).ntt(domain);
        one.expect("the last value", List.of(last), first.slice(domain.size() - 1, domain.size()));
        for (int use = 0; use < LONG_USES; use++) {
            Background.awaitAll();
            try (FieldVector again = half.paddedNtt(half.length(), domain, Ordering.NATURAL)) {
                one.expect("the same values in use " + use, true, again.contentEquals(first));
            }
        }
    }

    static void ntt(Case one, Domain domain) {
        PrimeField field = domain.field().primeField();
        List<BigInteger> coefficients = one.integers(field, (int) domain.size());
        List<BigInteger> values = transform(coefficients, domain);
        one.expect("values", values, one.vector(field, coefficients).ntt(domain));
        int kept = Math.max(1, coefficients.size() >> one.random().nextInt(3));
        List<BigInteger> padded = IntStream.range(0, coefficients.size())
                .mapToObj(i -> i < kept ? coefficients.get(i) : BigInteger.ZERO)
                .toList();
        one.expect(
                "values of fewer coefficients",
                transform(padded, domain),
                one.vector(field, coefficients.subList(0, kept)).paddedNtt(kept, domain, Ordering.NATURAL));
        one.expect("coefficients", coefficients, one.vector(field, values).inverseNttInPlace(domain));
        FieldVector batch = one.vector(field, coefficients).repeat(3).nttInPlace(domain, Ordering.NATURAL_TO_REVERSED);
        one.expect(
                "values in bit-reversed order",
                NaivePolynomials.bitReverse(values),
                batch.slice(2 * domain.size(), batch.length()));
        one.expect(
                "coefficients from bit-reversed order",
                coefficients,
                batch.inverseNttInPlace(domain, Ordering.REVERSED_TO_NATURAL).slice(0, domain.size()));
    }

    /** Only a batch or a long transform of a narrow field goes through the butterflies in pairs. */
    static void matrices(Case one, PrimeField field, int height) {
        int width = one.size(Math.max(2, 6000 / height));
        Domain coset = Domain.of(field, height).coset(field.generator());
        List<BigInteger> byRows = one.integers(field, height * width);
        List<BigInteger> byColumns = transposed(byRows, height);
        FieldVector columns = one.vector(field, byRows).transpose(height, width);
        one.expect("transpose", byColumns, columns);
        FieldVector values = columns.ntt(coset);
        List<BigInteger> expected = byColumns.stream()
                .gather(Gatherers.windowFixed(height))
                .flatMap(column -> transform(column, coset).stream())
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

    /** A constant of the extension times values of its prime field, and their transform, which is that of each coefficient. */
    static void mixedFields(Case one, Field field, int logSize) {
        PrimeField base = field.primeField();
        Domain coset = Domain.of(base, 1L << logSize).coset(base.generator());
        int[] ints = one.random().ints(coset.size()).toArray();
        List<BigInteger> factor = one.integers(base, field.degree());
        List<BigInteger> expected =
                transform(
                                IntStream.of(ints)
                                        .mapToObj(i -> BigInteger.valueOf(i).mod(base.modulus()))
                                        .toList(),
                                coset)
                        .stream()
                        .flatMap(value ->
                                factor.stream().map(part -> part.multiply(value).mod(base.modulus())))
                        .toList();
        FieldElement constant = one.vector(field, factor).get(0);
        one.expect(
                "values", expected, one.scope().vector(base, ints).mul(constant).ntt(coset));
    }

    /** An extension's vector with one of its prime field, which is not lifted for it. */
    static void mixedProducts(Case one, Field field, int length) {
        NaiveField naive = Integers.reference(field);
        BigInteger modulus = field.primeField().modulus();
        List<BigInteger> wide = one.integers(field.primeField(), length * field.degree());
        List<BigInteger> narrow = one.integers(field.primeField(), length).stream()
                .map(BigInteger.ONE::max)
                .toList();
        List<BigInteger> products = IntStream.range(0, wide.size())
                .mapToObj(i ->
                        wide.get(i).multiply(narrow.get(i / field.degree())).mod(modulus))
                .toList();
        FieldVector factors = one.vector(field.primeField(), narrow);
        one.expect("products", products, one.vector(field, wide).mul(factors));
        List<BigInteger> point = wide.subList(0, field.degree());
        one.expect(
                "value of the factors' polynomial",
                narrow.reversed().stream()
                        .map(value -> Stream.concat(
                                        Stream.of(value), naive.of(0).stream().skip(1))
                                .toList())
                        .reduce(naive.of(0), (sum, next) -> naive.add(naive.mul(sum, point), next)),
                Polynomial.wrap(factors).evaluate(one.vector(field, point)));
        one.expect("quotients", wide, one.vector(field, products).divInPlace(factors));
        one.expect(
                "inner product",
                products.stream().gather(Gatherers.windowFixed(field.degree())).reduce(naive.of(0), naive::add),
                Integers.of(List.of(factors.innerProduct(one.vector(field, wide)))));
    }

    /** One field under two names, so that both limb widths run. */
    static void customKernel(Case one, PrimeField field) {
        SourceBuilder source = new SourceBuilder()
                .addField("Narrow", field, LimbWidth.BITS_32)
                .addField("Wide", field, LimbWidth.BITS_64)
                .append("""
                KERNEL void cubes(GLOBAL Narrow* narrow, GLOBAL Wide* wide) {
                  uint i = GET_GLOBAL_ID();
                  narrow[i] = Narrow_sub(Narrow_mul(Narrow_sqr(narrow[i]), narrow[i]), Narrow_double(narrow[i]));
                  wide[i] = Wide_sub(Wide_mul(Wide_sqr(wide[i]), wide[i]), Wide_double(wide[i]));
                }""");
        List<BigInteger> values = one.integers(field, 256);
        List<BigInteger> expected = values.stream()
                .map(x -> x.pow(3).subtract(x.shiftLeft(1)).mod(field.modulus()))
                .toList();
        FieldVector narrow = one.vector(field, values);
        FieldVector wide = narrow.copy();
        one.scope()
                .launch(
                        one.scope().engine().compile(source).kernel("cubes"),
                        Grid.covering(values.size()),
                        narrow,
                        wide);
        one.expect("32-bit limbs", expected, narrow);
        one.expect("64-bit limbs", expected, wide);
    }

    private static List<BigInteger> transform(List<BigInteger> coefficients, Domain domain) {
        return new NaivePolynomials(domain.field().primeField().modulus())
                .transform(
                        coefficients,
                        domain.root().toBigInteger(),
                        domain.shift().toBigInteger());
    }

    private static List<BigInteger> transposed(List<BigInteger> byRows, int height) {
        int width = byRows.size() / height;
        return IntStream.range(0, byRows.size())
                .mapToObj(i -> byRows.get(i % height * width + i / height))
                .toList();
    }
}
