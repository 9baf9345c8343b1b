package io.fieldforge.hash;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.internal.arithmetic.field.Permutation;
import io.fieldforge.internal.compute.Operands;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * A kind of Merkle tree over the rows of matrices, as Plonky3's {@code MerkleTreeMmcs} has it. Thread-safe.
 *
 * <p>A leaf is the hash of one row of each of the highest matrices, side by side in their order. Where a level has as many nodes as
 * some lower matrices have rows, each node is compressed once more, with the hash of their row. A row's hash has no padding, so the
 * verifier must know each matrix's shape, and must not take it from the prover.
 *
 * {@snippet :
 * Merkle merkle = Merkle.of(Poseidon2.BABY_BEAR_16);
 * Matrix matrix = Matrix.ofColumns(scope.random(SmallFields.BABY_BEAR, 5 * 1024, 1), 5);
 * MerkleTree tree = merkle.commit(matrix);
 * long[] rows = {3, 700};
 * boolean valid = merkle.verify(tree.cap(), List.of(matrix.shape()), rows, tree.open(rows));
 * }
 */
public final class Merkle {
    /** The highest cap. */
    public static final int MAX_CAP_HEIGHT = 20;

    /** A digest over a field has this many bits at least: eight elements of 31. */
    private static final int DIGEST_BITS = 248;

    private final TreeHash hash;
    private final int capHeight;

    /**
     * Some rows, and the fewest digests that prove them.
     *
     * @param queries the answer for each index that was asked for
     * @param siblings the digests that the rows do not give, from the leaves up and from left to right
     */
    public record Opening(List<Query> queries, List<Digest> siblings) {}

    /**
     * What one index opens.
     *
     * @param rows the row of each matrix; one of half the height has its row at half the index
     */
    public record Query(List<List<FieldElement>> rows) {}

    private Merkle(TreeHash hash, int capHeight) {
        this.hash = hash;
        this.capHeight = capHeight;
    }

    /**
     * Returns trees of Poseidon2. A digest is the state's first elements, enough for 248 bits. A row goes into the state at the rate
     * of the width less that, and two digests are compressed by one permutation.
     *
     * @throws InvalidInputException if its state cannot hold two digests
     */
    public static Merkle of(Poseidon2 permutation) {
        int length = Math.ceilDiv(DIGEST_BITS, permutation.field().bits());
        if (permutation.width() < 2 * length) {
            throw new InvalidInputException(permutation + " cannot hold two digests of " + length + " elements");
        }
        IntFunction<SpongeHash.Use> atRate =
                rate -> new SpongeHash.Use(permutation.sponge(), new Permutation.Mode(0, rate, length));
        return new Merkle(new SpongeHash(_ -> atRate.apply(permutation.width() - length), atRate.apply(2 * length)), 0);
    }

    /**
     * Returns trees of a hash of bytes, over any field. An element is little-endian, in 4 bytes up to 32 bits and else in whole words
     * of 8. As in Plonky3, those of BabyBear and KoalaBear are in Montgomery form.
     */
    public static Merkle of(ByteHash function) {
        return new Merkle(new SerializingHash(function.function()), 0);
    }

    /** Returns trees of circomlib's {@link Poseidon}, whose rows have up to {@value Poseidon#MAX_INPUTS} elements. */
    public static Merkle ofPoseidon() {
        return new Merkle(
                new SpongeHash(
                        width -> Poseidon.of(Math.clamp(width, 0, Integer.MAX_VALUE))
                                .use(),
                        Poseidon.of(2).use()),
                0);
    }

    /**
     * Returns these trees with a commitment of 2^height nodes, or of all leaves if those are fewer, which shortens each opening.
     *
     * @param height the number of levels that are left off the top
     * @throws InvalidInputException unless it is from 0 to {@value #MAX_CAP_HEIGHT}
     */
    public Merkle withCapHeight(int height) {
        if (height < 0 || height > MAX_CAP_HEIGHT) {
            throw new InvalidInputException("a cap's height is from 0 to " + MAX_CAP_HEIGHT + ", not " + height);
        }
        return new Merkle(hash, height);
    }

    /**
     * Builds a tree on the device, in the first matrix's scope. The matrices must stay open and unchanged as long as it is used.
     *
     * @param matrices one or more matrices over one field
     * @throws InvalidInputException if there are none, the hash does not take their rows, or one has fewer rows than the cap has nodes
     */
    public MerkleTree commit(Matrix... matrices) {
        Levels levels = new Levels(Stream.of(matrices).map(Matrix::shape).toList(), capHeight);
        for (Matrix matrix : matrices) {
            Operands.requireSame(matrices[0].field(), matrix.field());
            if (!hash.takes(matrix.field())) {
                throw new InvalidInputException("the tree's hash is over another field than " + matrix.field());
            }
        }
        return new MerkleTree(hash, levels, List.of(matrices));
    }

    /**
     * Returns whether a digest has the kind, the length and the field of this tree's.
     *
     * @param digest what a prover gave, which may be anything
     */
    public boolean isDigest(Digest digest) {
        return hash.gives(digest);
    }

    /**
     * Returns whether an opening is of these rows of the committed matrices. It runs on the host, and needs no engine.
     *
     * @param shapes the size of each matrix
     * @param indices the rows of the highest matrix that were asked for
     * @param opening what the prover gave, which may be anything
     * @throws InvalidInputException if there is no shape or no index, or an index is past the rows
     */
    public boolean verify(List<Digest> cap, List<Matrix.Shape> shapes, long[] indices, Opening opening) {
        Levels levels = new Levels(shapes, capHeight);
        levels.requireRows(indices);
        return new OpeningCheck(hash, levels, indices, opening).leadsTo(cap);
    }
}
