package io.fieldforge.checks.bench;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.IntegerRange;
import io.fieldforge.compute.Scope;
import io.fieldforge.poly.Transcript;
import io.fieldforge.tensor.HostTensor;
import io.fieldforge.tensor.Shape;
import io.fieldforge.tensor.Table;
import io.fieldforge.tensor.Tensor;
import io.fieldforge.tensor.argument.Channel;
import io.fieldforge.tensor.argument.Claim;
import io.fieldforge.tensor.argument.Hyrax;
import io.fieldforge.tensor.argument.HyraxProver;
import io.fieldforge.tensor.argument.Lookups;
import io.fieldforge.tensor.argument.MatrixProduct;
import io.fieldforge.tensor.argument.ProofReader;
import io.fieldforge.tensor.argument.ProofWriter;
import io.fieldforge.tensor.argument.Values;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Benchmarks of integer tensors and their arguments. The entries are signed and have 16 bits. */
final class TensorWorkloads {
    private static final int BITS = 16;

    private TensorWorkloads() {}

    /** The first row, the last and one between are committed again, on the host. */
    static Workload<Hyrax.Commitment> commitment(Scope scope, BenchmarkName name) {
        Curve curve = name.pairing().g1();
        HostTensor matrix = random(name.rows(), name.length(), 1);
        int columns = matrix.shape().length(1);
        Hyrax scheme = Hyrax.of(curve, matrix.shape().from(1).variables());
        HyraxProver prover = scheme.prover(scope.engine());
        Values values = Values.of(matrix.in(scope), curve.scalarField());
        return new Workload<>(
                () -> prover.commit(values),
                commitment -> LongStream.of(0, name.rows() / 3, name.rows() - 1).allMatch(row -> {
                    List<FieldElement> entries = IntStream.range(0, columns)
                            .mapToObj(j -> curve.scalarField().element(matrix.get((int) row * columns + j)))
                            .toList();
                    return curve.msm(scheme.generators().subList(0, columns), entries)
                            .equals(commitment.rows().get((int) row));
                }));
    }

    static Workload<byte[]> opening(Scope scope, BenchmarkName name) {
        PrimeField field = name.pairing().scalarField();
        HostTensor matrix = random(name.rows(), name.length(), 1);
        Hyrax scheme = Hyrax.of(name.pairing().g1(), matrix.shape().from(1).variables());
        HyraxProver prover = scheme.prover(scope.engine());
        Values values = Values.of(matrix.in(scope), field);
        List<Hyrax.Statement> statements =
                List.of(new Hyrax.Statement(prover.commit(values), List.of(claimOn(matrix, field))));
        return proof(scope, field, writer -> prover.open(writer, scope, statements, _ -> values), reader -> {
            scheme.verify(reader, statements);
            return true;
        });
    }

    /** The check is Freivalds's, modulo 2^64. */
    static Workload<Tensor> product(Scope scope, BenchmarkName name) {
        HostTensor a = random(name.rows(), name.length(), 1);
        HostTensor b = random(name.length(), name.length(), 2);
        Tensor left = a.in(scope);
        Tensor right = b.in(scope);
        long[] probe =
                new Random(3).longs(name.length()).map(value -> value | 1).toArray();
        return new Workload<>(
                () -> left.matmul(right),
                product -> Arrays.equals(times(product.toHost(), probe), times(a, times(b, probe))));
    }

    static Workload<byte[]> productProof(Scope scope, BenchmarkName name) {
        PrimeField field = name.pairing().scalarField();
        HostTensor a = random(name.rows(), name.length(), 1);
        HostTensor b = random(name.length(), name.length(), 2);
        Tensor left = a.in(scope);
        Tensor right = b.in(scope);
        Claim claim = claimOn(scope.tidyAll(() -> left.matmul(right).toHost()), field);
        MatrixProduct argument = new MatrixProduct(field);
        Supplier<List<Values>> operands = () -> List.of(Values.of(left, field), Values.of(right, field));
        return proof(scope, field, writer -> argument.reduce(writer, a.shape(), b.shape(), claim, operands), reader -> {
            MatrixProduct.Claims end = argument.reduce(reader, a.shape(), b.shape(), claim, List::of);
            return holds(end.left(), a, field) && holds(end.right(), b, field);
        });
    }

    /** The time has the counting, and the commitment to the multiplicities. */
    static Workload<byte[]> lookup(Scope scope, BenchmarkName name) {
        PrimeField field = name.pairing().scalarField();
        HostTensor entries = random(name.rows(), name.length(), 1);
        Table table = Table.of(IntegerRange.signed(BITS));
        Lookups lookups = new Lookups(field, List.of(new Lookups.Lookup(table, entries.shape())));
        Hyrax scheme = Hyrax.forTotal(name.pairing().g1(), entries.shape().size());
        HyraxProver prover = scheme.prover(scope.engine());
        List<Values> column = List.of(Values.of(entries.in(scope), field));
        return proof(
                scope,
                field,
                writer -> {
                    Values counts = lookups.multiplicities(scope, table, _ -> column);
                    scheme.send(writer, BITS, () -> prover.commit(counts));
                    lookups.prove(writer, scope, _ -> column, List.of(counts));
                },
                reader -> {
                    scheme.send(reader, BITS, () -> new Hyrax.Commitment(BITS, List.of()));
                    Lookups.Claims end = lookups.verify(reader);
                    long[] counts = new long[1 << BITS];
                    LongStream.of(entries.toLongs())
                            .forEach(entry ->
                                    counts[(int) (entry - table.inputs().min())]++);
                    return holds(end.columns().getFirst().getFirst(), entries, field)
                            && holds(
                                    end.multiplicities().getFirst(),
                                    HostTensor.of(table.outputs().shape(), counts),
                                    field);
                });
    }

    private static Workload<byte[]> proof(
            Scope scope, PrimeField field, Consumer<Channel> prover, Predicate<Channel> verifier) {
        return new Workload<>(
                () -> {
                    ProofWriter writer = new ProofWriter(scope, field, Transcript.sha256("bench"));
                    scope.tidy(() -> prover.accept(writer));
                    return writer.toBytes();
                },
                proof -> {
                    try {
                        return verifier.test(new ProofReader(proof, field, Transcript.sha256("bench")));
                    } catch (InvalidInputException _) {
                        return false;
                    }
                });
    }

    private static HostTensor random(long rows, long columns, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        return HostTensor.generate(Shape.of(Math.toIntExact(rows), (int) Math.min(columns, Integer.MAX_VALUE)), _ ->
                (short) random.nextInt());
    }

    private static Claim claimOn(HostTensor tensor, PrimeField field) {
        Random random = new Random(1);
        List<FieldElement> point = Stream.generate(() -> field.random(random))
                .limit(tensor.shape().variables())
                .toList();
        return new Claim(point, tensor.evaluate(field, point));
    }

    private static boolean holds(Claim claim, HostTensor tensor, PrimeField field) {
        return tensor.evaluate(field, claim.point()).equals(claim.value());
    }

    private static long[] times(HostTensor matrix, long[] vector) {
        return IntStream.range(0, matrix.shape().length(0))
                .mapToLong(i -> IntStream.range(0, vector.length)
                        .mapToLong(j -> matrix.get(i * vector.length + j) * vector[j])
                        .sum())
                .toArray();
    }
}
