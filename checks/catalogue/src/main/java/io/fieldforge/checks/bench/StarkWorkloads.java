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
import io.fieldforge.stark.AirBuilder;
import io.fieldforge.stark.Machine;
import io.fieldforge.stark.MachineProof;
import io.fieldforge.stark.ProverKey;
import io.fieldforge.stark.Stark;
import io.fieldforge.stark.StarkProof;
import io.fieldforge.stark.VerifierKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The steps of a hash-based prover. A size is the columns times the rows. */
final class StarkWorkloads {
    private static final int WIDTH = 16;
    private static final int BLOWUP = 2;
    private static final int SAMPLES = 16;

    /** Knuth's multiplier, which scatters the values that are looked up. */
    private static final long SCATTER = 2_654_435_761L;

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

    static Workload<StarkProof> proof(Scope scope, BenchmarkName name) {
        AirBuilder air = Air.builder(name.field().primeField());
        Matrix trace = Matrix.ofColumns(chain(scope, name, (int) name.rows(), air), (int) name.rows());
        Stark stark = Stark.of(air.build());
        return new Workload<>(() -> stark.prove(trace, List.of()), proof -> stark.verify(proof, List.of()));
    }

    /** The last quarter of the columns is looked up in a second table, of all 16-bit integers. The counting and the key are not timed. */
    static Workload<MachineProof> machine(Scope scope, BenchmarkName name) {
        PrimeField field = name.field().primeField();
        int width = (int) name.rows();
        int checked = width / 4;
        long n = name.length();
        AirBuilder main = Air.builder(field);
        FieldVector trace = chain(scope, name, width - checked, main);
        for (int j = 0; j < checked; j++) {
            int column = j;
            long start = (width - checked + j) * n;
            main.columns("r" + j).send("range", "r" + j, "1");
            int[] values = LongStream.range(0, n)
                    .mapToInt(row -> (int) ((checked * row + column) * SCATTER) >>> Short.SIZE)
                    .toArray();
            scope.tidy(() -> {
                trace.slice(start, start + n).setInPlace(scope.vector(field, values));
            });
        }
        Machine machine = Machine.of(List.of(
                main.build(),
                Air.builder(field)
                        .name("range")
                        .fixed("v")
                        .columns("m")
                        .receive("range", "v", "m")
                        .build()));
        ProverKey key = machine.setup(Map.of(
                "range",
                Matrix.ofColumns(
                        scope.vector(field, IntStream.range(0, 1 << Short.SIZE).toArray()), 1)));
        Map<String, Matrix> traces = new HashMap<>(Map.of("main", Matrix.ofColumns(trace, width)));
        traces.put("range", key.withMultiplicities(scope, "range", "m", traces, Map.of()));
        return new Workload<>(
                () -> key.prove(scope, traces, Map.of()),
                proof -> machine.verify(key.verifierKey(), proof, Map.of(), Map.of("main", n)));
    }

    /** A machine of that many tables, in which each passes two columns to the next of its height. Their heights go round the given one and the three below it. */
    static Workload<MachineProof> tables(Scope scope, BenchmarkName name) {
        List<Air> airs = new ArrayList<>();
        Map<String, Matrix> traces = new HashMap<>();
        for (int i = 0; i < name.rows(); i++) {
            AirBuilder air = Air.builder(name.field().primeField()).name("t" + i);
            BenchmarkName one =
                    new BenchmarkName("", "", name.subject(), WIDTH, Math.max(1, name.length() >> i % 4), "");
            traces.put("t" + i, Matrix.ofColumns(chain(scope, one, WIDTH, air), WIDTH));
            airs.add(air.send("bus" + i, "c1, c2", "1")
                    .receive("bus" + (i + 4 < name.rows() ? i + 4 : i % 4), "c1, c2", "1")
                    .build());
        }
        Machine machine = Machine.of(airs);
        ProverKey key = machine.setup(Map.of());
        return new Workload<>(
                () -> key.prove(scope, traces, Map.of()),
                proof -> machine.verify(VerifierKey.NONE, proof, Map.of(), machine.rowsOf(proof)));
    }

    /** Adds so many columns to an AIR, and returns a trace that starts with them. The first is geometric, and each other has a constraint of degree 3. */
    private static FieldVector chain(Scope scope, BenchmarkName name, int columns, AirBuilder air) {
        PrimeField field = name.field().primeField();
        long n = name.length();
        FieldVector trace =
                scope.tidy(() -> scope.powers(field.one(), field.element(3), n).pad(name.total()));
        air.columns("c0").constraints("is_transition * (c0[1] - 3 * c0)");
        for (int i = 1; i < columns; i++) {
            Expression value = Expression.parse("c%1$s^2 * c%1$s[1] + c0".formatted(i - 1));
            air.columns("c" + i).constraints(List.of(value.sub(Expression.column("c" + i))));
            value.with("c" + (i - 1), trace.slice((i - 1) * n, i * n))
                    .with("c0", trace.slice(0, n))
                    .evaluateInto(List.of(trace.slice(i * n, (i + 1) * n)));
        }
        return trace;
    }
}
