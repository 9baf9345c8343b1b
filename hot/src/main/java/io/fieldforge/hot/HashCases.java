package io.fieldforge.hot;

import io.fieldforge.algebra.SmallFields;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.hash.ByteHash;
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
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/** Hashes and trees, held against the reference; and STARKs, held against their verifier on the host. */
final class HashCases {
    private final Map<Poseidon2, NaivePoseidon2> references = Stream.of(
                    Poseidon2.BABY_BEAR_16, Poseidon2.KOALA_BEAR_16, Poseidon2.GOLDILOCKS_8)
            .collect(Collectors.toMap(permutation -> permutation, HashCases::reference));

    private final Stark stark = Stark.of(
            Air.of(
                    SmallFields.KOALA_BEAR,
                    List.of("a", "b"),
                    List.of("start"),
                    List.of(Expression.parse("is_first * (a - start)"), Expression.parse("a^2 * a[1] - b"))),
            new FriParameters(1, 8, 4, 0, 0, 2, 1));

    void permutations(Case one) {
        Poseidon2 permutation = one.pick(List.of(Poseidon2.BABY_BEAR_16, Poseidon2.GOLDILOCKS_8));
        List<BigInteger> state = one.integers(permutation.field(), permutation.width());
        List<BigInteger> expected =
                Objects.requireNonNull(references.get(permutation)).permute(state);
        int count = 1 + one.random().nextInt(40);
        one.expect(
                "permutations",
                Collections.nCopies(count, expected).stream()
                        .flatMap(List::stream)
                        .toList(),
                permutation.permuteRows(one.vector(permutation.field(), state).repeat(count)));
    }

    void trees(Case one) {
        Poseidon2 permutation = one.pick(List.of(Poseidon2.BABY_BEAR_16, Poseidon2.KOALA_BEAR_16));
        int width = 1 + one.random().nextInt(12);
        List<BigInteger> values =
                one.integers(permutation.field(), width << one.random().nextInt(3));
        Matrix matrix = Matrix.ofRows(one.vector(permutation.field(), values), width);
        one.expect(
                "root",
                Objects.requireNonNull(references.get(permutation))
                        .merkleRoot(values.stream()
                                .gather(Gatherers.windowFixed(width))
                                .toList()),
                Integers.of(((Digest.Elements)
                                Merkle.of(permutation).commit(matrix).cap().getFirst())
                        .values()));
        Merkle ofBytes = Merkle.of(one.pick(List.of(ByteHash.values())));
        MerkleTree tree = ofBytes.commit(matrix);
        one.expect("opening", true, ofBytes.verify(tree.cap(), List.of(matrix.shape()), new long[] {0}, tree.open(0)));
    }

    void proofs(Case one) {
        FieldVector a = one.scope()
                .random(
                        SmallFields.KOALA_BEAR,
                        2L << one.random().nextInt(12),
                        one.random().nextLong());
        StarkProof proof = stark.prove(Matrix.ofColumns(a.concat(a.mul(a).mul(a.rotate(1))), 2), List.of(a.get(0)));
        one.expect("verdict", true, stark.verify(proof, List.of(a.get(0))));
        one.expect(
                "verdict on another value",
                false,
                stark.verify(proof, List.of(a.get(0).add(a.field().one()))));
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
