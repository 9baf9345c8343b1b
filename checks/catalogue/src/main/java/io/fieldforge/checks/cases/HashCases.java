package io.fieldforge.checks.cases;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.hash.Digest;
import io.fieldforge.hash.Matrix;
import io.fieldforge.hash.Merkle;
import io.fieldforge.hash.MerkleTree;
import io.fieldforge.hash.Poseidon2;
import io.fieldforge.reference.NaivePoseidon2;
import io.fieldforge.stark.Air;
import io.fieldforge.stark.FriParameters;
import io.fieldforge.stark.Lookup;
import io.fieldforge.stark.Machine;
import io.fieldforge.stark.MachineProof;
import io.fieldforge.stark.ProverKey;
import io.fieldforge.stark.Stark;
import io.fieldforge.stark.StarkProof;
import java.math.BigInteger;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/** Hashes and trees, held against the reference; and openings and STARKs, held against their verifiers on the host. */
final class HashCases {
    private static final Map<Poseidon2, NaivePoseidon2> REFERENCES = new ConcurrentHashMap<>();
    private static final Map<PrimeField, Stark> STARKS = new ConcurrentHashMap<>();

    private static final Map<PrimeField, Machine> MACHINES = new ConcurrentHashMap<>();

    private HashCases() {}

    /** The reference is slow, so the states repeat. */
    static void permutations(Case one, Poseidon2 permutation, int states, int repeats) {
        List<BigInteger> values = one.integers(permutation.field(), states * permutation.width());
        List<BigInteger> expected = values.stream()
                .gather(Gatherers.windowFixed(permutation.width()))
                .flatMap(state -> reference(permutation).permute(state).stream())
                .toList();
        one.expect(
                "permutations",
                Collections.nCopies(repeats, expected).stream()
                        .flatMap(List::stream)
                        .toList(),
                permutation.permuteRows(one.vector(permutation.field(), values).repeat(repeats)));
    }

    static void tree(Case one, Poseidon2 permutation, int height, int width) {
        List<BigInteger> values = one.integers(permutation.field(), height * width);
        Digest root = Merkle.of(permutation)
                .commit(Matrix.ofRows(one.vector(permutation.field(), values), width))
                .cap()
                .getFirst();
        one.expect(
                "root",
                reference(permutation)
                        .merkleRoot(values.stream()
                                .gather(Gatherers.windowFixed(width))
                                .toList()),
                Integers.of(((Digest.Elements) root).values()));
    }

    /** The host recomputes what the device hashed. */
    static void opening(Case one, Merkle merkle, PrimeField field, int height, int width) {
        Matrix matrix = Matrix.ofColumns(one.vector(field, one.integers(field, height * width)), width);
        MerkleTree tree = merkle.commit(matrix);
        long[] rows = {0, height / 4, height - 1};
        one.expect(
                "verdict on the opening",
                true,
                merkle.verify(tree.cap(), List.of(matrix.shape()), rows, tree.open(rows)));
    }

    static void stark(Case one, PrimeField field, int rows) {
        Stark stark = STARKS.computeIfAbsent(
                field,
                _ -> Stark.of(
                        Air.of(
                                field,
                                List.of("a", "b"),
                                List.of("start"),
                                List.of(
                                        Expression.parse("is_first * (a - start)"),
                                        Expression.parse("a^2 * a[1] - b"))),
                        FriParameters.DEFAULT
                                .withBlowup(1, 8)
                                .withWork(4, 0)
                                .withFolding(0, 2)
                                .withCapHeight(1)));
        FieldVector a = one.scope().random(field, rows, one.random().nextLong());
        StarkProof proof = stark.prove(Matrix.ofColumns(a.concat(a.mul(a).mul(a.rotate(1))), 2), List.of(a.get(0)));
        one.expect("verdict", true, stark.verify(proof, List.of(a.get(0))));
        one.expect(
                "verdict on another value",
                false,
                stark.verify(proof, List.of(a.get(0).add(field.one()))));
    }

    /** Two tables of one height and a third, with a fixed column, a periodic one, and lookups on a bus and within a table. */
    static void machine(Case one, PrimeField field, int rows) {
        Machine machine = MACHINES.computeIfAbsent(
                field,
                _ -> Machine.of(
                        List.of(
                                Air.builder(field)
                                        .columns("a", "b")
                                        .periodic("k", List.of(field.one(), field.element(-1)))
                                        .constraints("a^3 * k^2 * a[1] - b")
                                        .send("digits", "a", "1")
                                        .build(),
                                Air.builder(field)
                                        .name("twin")
                                        .columns("a")
                                        .publicValues("start")
                                        .constraints("is_first * (a - start)")
                                        .lookup(Lookup.local(List.of(
                                                new Lookup.Term(
                                                        List.of(Expression.parse("a")), Expression.constant(1), 1),
                                                new Lookup.Term(
                                                        List.of(Expression.parse("a[1]")),
                                                        Expression.constant(-1),
                                                        1))))
                                        .send("digits", "a", "a")
                                        .build(),
                                Air.builder(field)
                                        .name("digits")
                                        .fixed("v")
                                        .columns("m")
                                        .receive("digits", "v", "m")
                                        .build()),
                        FriParameters.DEFAULT
                                .withBlowup(1, 8)
                                .withWork(4, 0)
                                .withFolding(0, 2)
                                .withCapHeight(1)));
        Scope scope = one.scope();
        FieldVector a = scope.vector(field, one.random().ints(rows, 0, 16).toArray());
        Map<String, List<FieldElement>> values = Map.of("twin", List.of(a.get(0)));
        Map<String, Matrix> traces = new HashMap<>(Map.of(
                "main", Matrix.ofColumns(a.concat(a.mul(a).mul(a).mul(a.rotate(1))), 2), "twin", Matrix.ofRows(a, 1)));
        try (ProverKey key = machine.setup(Map.of(
                "digits",
                Matrix.ofRows(scope.vector(field, IntStream.range(0, 16).toArray()), 1)))) {
            traces.put("digits", key.withMultiplicities(scope, "digits", "m", traces, values));
            MachineProof proof = key.prove(scope, traces, values);
            Map<String, Long> heights = Map.of("main", (long) rows, "twin", (long) rows);
            one.expect("verdict", true, machine.verify(key.verifierKey(), proof, values, heights));
            one.expect(
                    "verdict on another value",
                    false,
                    machine.verify(key.verifierKey(), proof, Map.of("twin", List.of(field.element(16))), heights));
        }
    }

    private static NaivePoseidon2 reference(Poseidon2 permutation) {
        Poseidon2.Parameters shape = permutation.parameters();
        return REFERENCES.computeIfAbsent(
                permutation,
                _ -> new NaivePoseidon2(
                        shape.field().modulus(),
                        shape.degree(),
                        shape.fullRounds(),
                        permutation.roundConstants(),
                        shape.diagonal()));
    }
}
