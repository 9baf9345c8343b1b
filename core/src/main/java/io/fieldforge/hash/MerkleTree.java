package io.fieldforge.hash;

import io.fieldforge.InvalidInputException;
import io.fieldforge.compute.Scope;
import io.fieldforge.internal.backend.HashOps;
import io.fieldforge.internal.compute.Call;
import io.fieldforge.internal.compute.Region;
import io.fieldforge.internal.compute.ScopeState;
import io.fieldforge.internal.driver.Span;
import java.util.List;
import java.util.stream.IntStream;

/** A Merkle tree on a device, from {@link Merkle#commit}. It belongs to a scope, as a vector does. */
public final class MerkleTree implements AutoCloseable {
    private final TreeHash hash;
    private final Levels levels;
    private final List<Matrix> matrices;
    private final Region digests;
    private final List<Digest> cap;

    /** Some rows of a tree's highest matrix, for {@link #openAll}. */
    public record Rows(MerkleTree tree, long... indices) {}

    MerkleTree(TreeHash hash, Levels levels, List<Matrix> matrices) {
        this.hash = hash;
        this.levels = levels;
        this.matrices = matrices;
        digests = matrices.getFirst()
                .region()
                .call(call -> call.result(
                        levels.start(levels.cap()) + levels.cap(), hash.digestBytes(), all -> build(call, all)));
        cap = digests.query(call -> hash.download(call, level(call.read(digests), levels.cap())));
    }

    /** Returns the commitment: the root alone, unless the tree has a {@link Merkle#withCapHeight cap}. */
    public List<Digest> cap() {
        return cap;
    }

    /**
     * Returns some rows with their proof.
     *
     * @param indices rows of the highest matrix, in any order, and repeated or not
     * @throws InvalidInputException if there are none, or one is past the rows
     */
    public Merkle.Opening open(long... indices) {
        return digests.query(call -> new Openings(List.of(new Rows(this, indices))).gather(call))
                .getFirst();
    }

    /**
     * Returns {@link #open} of several trees, from one trip to the device.
     *
     * @param scope the scope of the trees that are not shared
     * @throws InvalidInputException as {@link #open} does, or if the trees differ in their hash or their field
     */
    public static List<Merkle.Opening> openAll(Scope scope, List<Rows> requests) {
        return requests.isEmpty() ? List.of() : ScopeState.of(scope).call(new Openings(requests)::gather);
    }

    /** Makes the tree and its matrices read-only and the engine's, so that any thread can open it. Returns it. */
    public MerkleTree share() {
        matrices.forEach(Matrix::share);
        digests.share();
        return this;
    }

    /** Frees the digests, and leaves the matrices. */
    @Override
    public void close() {
        digests.close();
    }

    TreeHash hash() {
        return hash;
    }

    Levels levels() {
        return levels;
    }

    List<Matrix> matrices() {
        return matrices;
    }

    Region digests() {
        return digests;
    }

    private void build(Call call, Span all) {
        hashRows(call, all, 1, levels.leaves());
        for (long nodes = levels.leaves() / 2; nodes >= levels.cap(); nodes /= 2) {
            Span pairs = level(all, 2 * nodes);
            if (levels.joining(nodes).length > 0) {
                Span joined = call.temporary().like(pairs);
                hash.compress(call, joined, 2, pairs);
                hashRows(call, joined.from(1), 2, nodes);
                pairs = joined;
            }
            hash.compress(call, level(all, nodes), 1, pairs);
        }
    }

    /** Several matrices of one height are first copied into one. */
    private void hashRows(Call call, Span out, int step, long height) {
        List<Matrix> joining =
                IntStream.of(levels.joining(height)).mapToObj(matrices::get).toList();
        HashOps.Table rows = joining.getFirst().read(call);
        if (joining.size() > 1) {
            long width = levels.width(height);
            rows = new HashOps.Table(
                    call.temporary().allocate(width * height, rows.items().itemBytes()), height, width, 1, height);
            long done = 0;
            for (Matrix matrix : joining) {
                matrix.copyColumns(call, rows.items().slice(done, matrix.shape().width() * height));
                done += matrix.shape().width() * height;
            }
        }
        hash.hashRows(call, out, step, joining.getFirst().field(), rows);
    }

    private Span level(Span all, long nodes) {
        return all.slice(levels.start(nodes), nodes);
    }
}
