package io.fieldforge.cli.selftest;

import io.fieldforge.algebra.Bn254;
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
import io.fieldforge.stark.Stark;
import io.fieldforge.stark.StarkProof;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.Gatherers;

/** Hashes, Merkle trees and STARKs. */
final class HashChecks {
    private static final int ROWS = 32;
    private static final int COLUMNS = 11;

    private HashChecks() {}

    static Check poseidon2(Poseidon2 permutation) {
        return new Check("poseidon2 " + permutation.field() + " " + permutation.width(), trial -> {
            NaivePoseidon2 naive = reference(permutation);
            List<BigInteger> states = trial.integers(permutation.field(), 19 * permutation.width());
            trial.expect(
                    "the permutations",
                    states.stream()
                            .gather(Gatherers.windowFixed(permutation.width()))
                            .flatMap(state -> naive.permute(state).stream())
                            .toList(),
                    permutation.permuteRows(trial.vector(permutation.field(), states)));
        });
    }

    static Check merkle(Poseidon2 permutation) {
        return new Check("merkle " + permutation.field(), trial -> {
            List<BigInteger> values = trial.integers(permutation.field(), ROWS * COLUMNS);
            MerkleTree tree =
                    Merkle.of(permutation).commit(Matrix.ofRows(trial.vector(permutation.field(), values), COLUMNS));
            trial.expect(
                    "the root",
                    reference(permutation)
                            .merkleRoot(values.stream()
                                    .gather(Gatherers.windowFixed(COLUMNS))
                                    .toList()),
                    Trial.integers(((Digest.Elements) tree.cap().getFirst()).values()));
        });
    }

    /** The host recomputes what the device hashed. */
    static Check opening(String name, Merkle merkle) {
        return new Check("merkle " + name, trial -> {
            Matrix matrix = Matrix.ofColumns(trial.scope().random(Bn254.FR, 2 * ROWS, 1), 2);
            MerkleTree tree = merkle.commit(matrix);
            long[] rows = {0, 7, ROWS - 1};
            trial.require(
                    merkle.verify(tree.cap(), List.of(matrix.shape()), rows, tree.open(rows)),
                    "an opening does not lead to the root");
        });
    }

    static Check stark(PrimeField field) {
        return new Check("stark " + field, trial -> {
            Stark stark = Stark.of(Air.of(
                    field,
                    List.of("a", "cube"),
                    List.of("first"),
                    List.of(Expression.parse("is_first * (a - first)"), Expression.parse("a[1]^3 - cube[1]"))));
            FieldVector a = trial.scope().random(field, 1024, 1);
            StarkProof proof = stark.prove(Matrix.ofColumns(a.concat(a.mul(a).mul(a)), 2), List.of(a.get(0)));
            trial.require(stark.verify(proof, List.of(a.get(0))), "the proof is rejected");
            trial.require(!stark.verify(proof, List.of(a.get(1))), "the proof is accepted for another value");
        });
    }

    private static NaivePoseidon2 reference(Poseidon2 permutation) {
        Poseidon2.Parameters shape = permutation.parameters();
        return new NaivePoseidon2(
                shape.field().modulus(),
                shape.degree(),
                shape.fullRounds(),
                permutation.roundConstants(),
                shape.diagonal());
    }
}
