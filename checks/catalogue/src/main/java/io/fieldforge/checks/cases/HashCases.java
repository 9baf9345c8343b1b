package io.fieldforge.checks.cases;

import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.hash.Digest;
import io.fieldforge.hash.Matrix;
import io.fieldforge.hash.Merkle;
import io.fieldforge.hash.MerkleTree;
import io.fieldforge.hash.Poseidon2;
import io.fieldforge.reference.NaivePoseidon2;
import io.fieldforge.stark.Air;
import io.fieldforge.stark.FriParameters;
import io.fieldforge.stark.Stark;
import io.fieldforge.stark.StarkProof;
import java.math.BigInteger;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Gatherers;

/** Hashes and trees, held against the reference; and openings and STARKs, held against their verifiers on the host. */
final class HashCases {
    private static final Map<Poseidon2, NaivePoseidon2> REFERENCES = new ConcurrentHashMap<>();
    private static final Map<PrimeField, Stark> STARKS = new ConcurrentHashMap<>();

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
