package io.fieldforge.checks.bench;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Catalogue;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.codegen.SourceBuilder;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Grid;
import io.fieldforge.compute.Kernel;
import io.fieldforge.compute.Scope;
import io.fieldforge.poly.Multilinear;
import io.fieldforge.poly.Polynomial;
import io.fieldforge.poly.SumOfProducts;
import io.fieldforge.poly.Sumcheck;
import io.fieldforge.poly.Transcript;
import io.fieldforge.poly.VariableOrder;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Benchmarks in one field. */
final class FieldWorkloads {
    private static final int CHAIN = 512;
    private static final int SAMPLES = 16;
    private static final int COUNTERS = 1 << 16;

    private FieldWorkloads() {}

    /** The subject is the bit length of a field of the catalogue. */
    static Workload<FieldVector> dependentProducts(Scope scope, BenchmarkName name) {
        Field field = Catalogue.fieldNames().stream()
                .map(Catalogue::field)
                .filter(known -> Integer.toString(known.primeField().bits()).equals(name.subject()))
                .findFirst()
                .orElseThrow(
                        () -> new InvalidInputException("the catalogue has no field of " + name.subject() + " bits"));
        Kernel kernel = scope.engine()
                .compile(new SourceBuilder().addField("F", field).append("""
                KERNEL void chain(GLOBAL F* out, GLOBAL const F* xs, GLOBAL const F* ys, uint count, uint steps) {
                  uint i = GET_GLOBAL_ID();
                  if (i >= count) return;
                  F x = xs[i], y = ys[i];
                  for (uint step = 0; step < steps; step++) x = F_mul(x, y);
                  out[i] = x;
                }"""))
                .kernel("chain");
        int threads = Math.toIntExact(Math.ceilDiv(name.total(), CHAIN));
        FieldVector x = scope.random(field, threads, 1);
        FieldVector y = scope.random(field, threads, 2);
        FieldVector out = x.copy();
        return new Workload<>(
                () -> {
                    scope.launch(kernel, Grid.covering(threads), out, x, y, threads, CHAIN);
                    return out.slice(0, threads);
                },
                result -> holdsAtSamples(
                        threads, i -> result.get(i).equals(x.get(i).mul(y.get(i).pow(CHAIN)))));
    }

    static Workload<FieldVector> product(Scope scope, BenchmarkName name) {
        FieldVector a = scope.random(name.field(), name.total(), 1);
        FieldVector b = scope.random(name.field(), name.total(), 2);
        return new Workload<>(
                () -> a.mul(b),
                result -> result.sum().equals(a.innerProduct(b))
                        && holdsAtSamples(
                                a.length(), i -> result.get(i).equals(a.get(i).mul(b.get(i)))));
    }

    static Workload<FieldVector> inverse(Scope scope, BenchmarkName name) {
        Field field = name.field();
        FieldVector a = scope.powers(field.one(), field.element(-7).inverse(), name.total());
        return new Workload<>(
                a::inverse,
                result -> result.contentEquals(scope.powers(field.one(), field.element(-7), a.length()))
                        && holdsAtSamples(
                                a.length(), i -> result.get(i).mul(a.get(i)).isOne()));
    }

    static Workload<FieldVector> prefixProducts(Scope scope, BenchmarkName name) {
        Field field = name.field();
        FieldElement ratio = field.element(7);
        FieldVector a = scope.powers(field.one(), ratio, name.total());
        return new Workload<>(
                a::prefixProducts,
                result -> result.slice(1, a.length())
                                .contentEquals(result.slice(0, a.length() - 1).mul(a.slice(1, a.length())))
                        && holdsAtSamples(a.length(), i -> result.get(i).equals(ratio.pow(i * (i + 1) / 2))));
    }

    /** In the skewed variant, all values are equal. */
    static Workload<FieldVector> histogram(Scope scope, BenchmarkName name) {
        int[] values = new Random(1)
                .ints(name.total(), name.variant().isEmpty() ? 0 : COUNTERS - 1, COUNTERS)
                .toArray();
        long[] counts = new long[COUNTERS];
        IntStream.of(values).forEach(value -> counts[value]++);
        FieldVector a = scope.vector(name.field(), values);
        return new Workload<>(() -> a.histogram(COUNTERS), result -> Arrays.equals(counts, result.toLongs()));
    }

    static Workload<FieldVector> uploadOfInts(Scope scope, BenchmarkName name) {
        int[] values = new Random(1).ints(name.total()).toArray();
        Field field = name.field();
        return new Workload<>(
                () -> scope.vector(field, values),
                result -> result.sum()
                                .equals(field.element(
                                        IntStream.of(values).asLongStream().sum()))
                        && holdsAtSamples(values.length, i -> result.get(i).equals(field.element(values[(int) i]))));
    }

    static Workload<MemorySegment> download(Scope scope, BenchmarkName name) {
        Field field = name.field();
        FieldVector a = scope.random(field, name.total(), 1);
        int each = field.byteLength(Encoding.LITTLE_ENDIAN);
        MemorySegment memory = Arena.ofAuto().allocate(a.length() * each);
        return new Workload<>(
                () -> {
                    a.copyTo(memory, Encoding.LITTLE_ENDIAN);
                    return memory;
                },
                bytes -> scope.vector(field, bytes, Encoding.LITTLE_ENDIAN).contentEquals(a)
                        && holdsAtSamples(
                                a.length(),
                                i -> Arrays.equals(
                                        a.get(i).toBytes(Encoding.LITTLE_ENDIAN),
                                        bytes.asSlice(i * each, each).toArray(ValueLayout.JAVA_BYTE))));
    }

    static Workload<FieldVector> ntt(Scope scope, BenchmarkName name) {
        Domain domain = Domain.of(name.field(), name.length());
        FieldVector a = scope.random(name.field(), name.total(), 1);

        return new Workload<>(
                () -> a.ntt(domain),
                result -> result.inverseNtt(domain).contentEquals(a)
                        && holdsAtSamples(a.length(), i -> {
                            long row = i - i % domain.size();
                            try (Polynomial polynomial = Polynomial.of(a.slice(row, row + domain.size()))) {
                                return polynomial
                                        .evaluate(domain.element(i - row))
                                        .equals(result.get(i));
                            }
                        }));
    }

    static Workload<Polynomial> polynomialProduct(Scope scope, BenchmarkName name) {
        Polynomial a = Polynomial.of(scope.random(name.field(), name.total(), 1));
        Polynomial b = Polynomial.of(scope.random(name.field(), name.total(), 2));
        FieldElement x = name.field().random(new Random(3));
        return new Workload<>(
                () -> a.mul(b),
                result -> result.evaluate(x).equals(a.evaluate(x).mul(b.evaluate(x))));
    }

    static Workload<Sumcheck.Result> sumcheck(Scope scope, BenchmarkName name) {
        Field field = name.field();
        Multilinear a = Multilinear.of(scope.random(field, name.total(), 1));
        FieldVector b = scope.random(field, name.total(), 2);
        Multilinear eq = Multilinear.eq(
                scope, field, scope.random(field, a.variables(), 3).toList());
        List<Multilinear> tables =
                List.of(eq, a, Multilinear.of(b), Multilinear.of(a.values().mul(b)));
        SumOfProducts sum = SumOfProducts.productCheck(field);
        VariableOrder order = VariableOrder.FIRST_TO_LAST;
        return new Workload<>(
                () -> Sumcheck.prove(sum, tables, field.zero(), order, Transcript.sha256("bench")),
                result -> Sumcheck.verify(
                                sum, a.variables(), field.zero(), order, result.proof(), Transcript.sha256("bench"))
                        .filter(claims -> claims.values()
                                .equals(tables.stream()
                                        .map(table -> table.evaluate(claims.point()))
                                        .toList()))
                        .isPresent());
    }

    /** At both ends, and at some seeded indices. */
    static boolean holdsAtSamples(long length, LongPredicate holds) {
        return LongStream.concat(LongStream.of(0, length - 1), new Random(4).longs(SAMPLES, 0, length))
                .allMatch(holds);
    }
}
