package io.fieldforge.checks.bench;

import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PolynomialRows;
import io.fieldforge.compute.Scope;
import io.fieldforge.hash.Matrix;
import io.fieldforge.hash.Merkle;
import io.fieldforge.hash.MerkleTree;
import io.fieldforge.hash.Poseidon2;
import io.fieldforge.stark.Air;
import io.fieldforge.stark.Stark;
import io.fieldforge.stark.StarkProof;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** The steps of a hash-based prover. A size is the columns times the rows. */
final class StarkWorkloads {
    private static final int WIDTH = 16;
    private static final int BLOWUP = 2;
    private static final int SAMPLES = 16;

    private StarkWorkloads() {}

    static Workload<FieldVector> permutations(Scope scope, BenchmarkName name) {
        Poseidon2 permutation = Poseidon2.of(name.field(), WIDTH);
        FieldVector states = scope.random(name.field(), WIDTH * name.total(), 1);
        return new Workload<>(
                () -> permutation.permuteRows(states),
                result -> FieldWorkloads.holdsAtSamples(
                        name.total(),
                        row -> permutation
                                .permute(states.slice(WIDTH * row, WIDTH * (row + 1))
                                        .toList())
                                .equals(result.slice(WIDTH * row, WIDTH * (row + 1))
                                        .toList())));
    }

    /** The columns come from known coefficients, so that the check is Horner's rule and not another transform. */
    static Workload<Matrix> extension(Scope scope, BenchmarkName name) {
        Domain rows = Domain.of(name.field(), name.length());
        Domain larger = Domain.of(name.field(), BLOWUP * name.length())
                .coset(name.field().primeField().generator());
        FieldVector coefficients = scope.random(name.field(), name.total(), 1);
        Matrix values = Matrix.ofColumns(coefficients.ntt(rows), (int) name.rows());
        return new Workload<>(
                () -> values.extend(rows, BLOWUP),
                result -> FieldWorkloads.holdsAtSamples(BLOWUP * name.total(), index -> {
                    long start = index / larger.size() * rows.size();
                    FieldVector point = scope.vector(
                            name.field(),
                            List.of(larger.element(Long.reverse(index) >>> (Long.SIZE - larger.logSize()))));
                    return PolynomialRows.of(coefficients.slice(start, start + rows.size()), 1)
                            .evaluate(point)
                            .get(0)
                            .equals(result.columns().get(index));
                }));
    }

    static Workload<MerkleTree> merkle(Scope scope, BenchmarkName name) {
        Merkle merkle = Merkle.of(Poseidon2.of(name.field(), WIDTH));
        Matrix matrix = Matrix.ofColumns(scope.random(name.field(), name.total(), 1), (int) name.rows());
        long[] rows = new Random(1).longs(SAMPLES, 0, name.length()).toArray();
        return new Workload<>(
                () -> merkle.commit(matrix),
                tree -> merkle.verify(tree.cap(), List.of(matrix.shape()), rows, tree.open(rows)));
    }

    /** Each column but the first has a constraint of degree 3 on those before it. The first is geometric. */
    static Workload<StarkProof> proof(Scope scope, BenchmarkName name) {
        PrimeField field = name.field().primeField();
        int width = (int) name.rows();
        long n = name.length();
        List<String> names = IntStream.range(0, width).mapToObj(i -> "c" + i).toList();
        List<Expression> constraints = new ArrayList<>(List.of(Expression.parse("is_transition * (c0[1] - 3 * c0)")));
        FieldVector trace =
                scope.tidy(() -> scope.powers(field.one(), field.element(3), n).pad(name.total()));
        for (int i = 1; i < width; i++) {
            Expression value = Expression.parse("c%1$s^2 * c%1$s[1] + c0".formatted(i - 1));
            constraints.add(value.sub(Expression.column(names.get(i))));
            value.with(names.get(i - 1), trace.slice((i - 1) * n, i * n))
                    .with("c0", trace.slice(0, n))
                    .evaluateInto(List.of(trace.slice(i * n, (i + 1) * n)));
        }
        Stark stark = Stark.of(Air.of(field, names, List.of(), constraints));
        return new Workload<>(
                () -> stark.prove(Matrix.ofColumns(trace, width), List.of()), proof -> stark.verify(proof, List.of()));
    }
}
