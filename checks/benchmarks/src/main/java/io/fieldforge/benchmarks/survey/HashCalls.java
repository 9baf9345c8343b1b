package io.fieldforge.benchmarks.survey;

import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.hash.ByteHash;
import io.fieldforge.hash.Challenger;
import io.fieldforge.hash.Matrix;
import io.fieldforge.hash.Merkle;
import io.fieldforge.hash.MerkleTree;
import io.fieldforge.hash.Poseidon;
import io.fieldforge.hash.Poseidon2;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Function;

/** Hashes and Merkle trees. Work on bits is counted as products of a 31-bit field, at five operations on 32 bits for one. */
final class HashCalls {
    private static final int SHA_256_BLOCK = 450;
    private static final int KECCAK_PERMUTATION = 1000;

    /** Poseidon2 of width 16, in products of the field: 512 in the full rounds' S-boxes, and its sums at a third of a product. */
    private static final int POSEIDON2 = 1100;

    /** Poseidon of width 3 with sparse matrices: 8 rounds of 18 products, and 57 of 8. */
    private static final int POSEIDON = 600;

    private static final int WIDTH = 16;
    private static final int MESSAGE_BYTES = 64;
    private static final int WORK_BITS = 12;

    private HashCalls() {}

    static void narrow(Sample s) {
        Poseidon2 permutation = Poseidon2.of(s.field, WIDTH);
        FieldVector values = s.batch(s.field, 1);
        List<FieldElement> state = values.slice(0, WIDTH).toList();
        long height = Long.highestOneBit(values.length() / WIDTH);
        FieldVector entries = values.slice(0, height * WIDTH);
        Matrix byRows = Matrix.ofRows(entries, WIDTH);
        Merkle merkle = Merkle.of(permutation);
        MerkleTree tree = merkle.commit(byRows);
        long[] queries = new Random(1).longs(100, 0, height).toArray();
        Merkle.Opening opening = tree.open(queries);
        Cost rows = new Cost(1, 2.0 * WIDTH * s.field.byteLength(Encoding.MONTGOMERY), 0, 0);
        Function<Integer, Cost> forEachRow = products -> new Cost(products, rows.bytes(), 0, 0).times((double) height);
        s.add("permuteRows", forEachRow.apply(POSEIDON2), () -> permutation.permuteRows(entries));
        s.add("permute", Cost.onHost(POSEIDON2), () -> permutation.permute(state));
        s.add("commit/rows", forEachRow.apply(3 * POSEIDON2), () -> merkle.commit(Matrix.ofRows(entries, WIDTH)));
        s.add("commit/columns", forEachRow.apply(3 * POSEIDON2), () -> merkle.commit(Matrix.ofColumns(entries, WIDTH)));
        s.add(
                "commit/keccak",
                forEachRow.apply(2 * KECCAK_PERMUTATION),
                () -> Merkle.of(ByteHash.KECCAK_256).commit(byRows));
        s.add(
                "commit/sha256",
                forEachRow.apply(4 * SHA_256_BLOCK),
                () -> Merkle.of(ByteHash.SHA_256).commit(byRows));
        s.add("open", Cost.onHost(queries.length * (WIDTH + 8 * Sample.log2(height))), () -> tree.open(queries));
        s.add(
                "openAll",
                Cost.onHost(4 * queries.length * (WIDTH + 8 * Sample.log2(height))),
                () -> MerkleTree.openAll(s.scope, Collections.nCopies(4, new MerkleTree.Rows(tree, queries))));
        s.add(
                "Merkle.verify",
                forEachRow
                        .apply(POSEIDON2)
                        .times(queries.length * (2 + Sample.log2(height)) / (double) height)
                        .plus(Cost.onHost(queries.length * (WIDTH + 8 * Sample.log2(height)))),
                () -> merkle.verify(tree.cap(), List.of(byRows.shape()), queries, opening));
        s.add("Matrix.columns", forEachRow.apply(0), byRows::columns);
        s.add(
                "Matrix.extend",
                forEachRow.apply((int) (3 * WIDTH * Sample.log2(height) / 2)),
                () -> byRows.extend(Domain.of(s.field, height), 2));
        s.add("Challenger", Cost.onHost(6 * POSEIDON2), () -> {
            Challenger challenger = new Challenger(permutation);
            challenger.observe(state);
            challenger.absorb("elements", state.subList(0, 8));
            challenger.absorb("bytes", new byte[16]);
            return List.of(
                    challenger.sample(s.field),
                    challenger.challenge("", s.field),
                    challenger.sampleBits(8),
                    challenger.checkWork(state.getFirst(), 1));
        });
        s.add(
                "proveWork",
                new Cost(POSEIDON2 << WORK_BITS, 0, 0, POSEIDON2),
                () -> new Challenger(permutation).proveWork(s.scope, WORK_BITS));

        byte[] messages = new byte[(int) height * MESSAGE_BYTES];
        new Random(1).nextBytes(messages);
        Cost moved = new Cost(0, 0, 2.0 * messages.length, 0);
        s.add(
                "hashAll/keccak",
                forEachRow.apply(KECCAK_PERMUTATION).plus(moved),
                () -> ByteHash.KECCAK_256.hashAll(s.scope, messages, MESSAGE_BYTES));
        s.add(
                "hashAll/sha256",
                forEachRow.apply(2 * SHA_256_BLOCK).plus(moved),
                () -> ByteHash.SHA_256.hashAll(s.scope, messages, MESSAGE_BYTES));
        byte[] message = Arrays.copyOf(messages, MESSAGE_BYTES);
        s.add("ByteHash.hash", Cost.onHost(KECCAK_PERMUTATION / 10.0), () -> ByteHash.KECCAK_256.hash(message));
    }

    static void wide(Sample s) {
        FieldVector values = s.batch(s.field, 1);
        FieldVector pairs = values.slice(0, Long.highestOneBit(values.length()));
        List<FieldElement> pair = pairs.slice(0, 2).toList();
        Cost hashes = new Cost(POSEIDON * (double) pairs.length() / 2, 0, 0, 0);
        s.add("Poseidon.hashRows", hashes, () -> Poseidon.of(2).hashRows(pairs));
        s.add("Poseidon.hash", Cost.onHost(POSEIDON), () -> Poseidon.of(2).hash(pair));
        s.add("commit/poseidon", hashes.times(2), () -> Merkle.ofPoseidon().commit(Matrix.ofRows(pairs, 2)));
    }
}
