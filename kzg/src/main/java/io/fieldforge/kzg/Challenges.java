package io.fieldforge.kzg;

import static io.fieldforge.kzg.EthereumKzg.BYTES_PER_BLOB;
import static io.fieldforge.kzg.EthereumKzg.BYTES_PER_CELL;
import static io.fieldforge.kzg.EthereumKzg.BYTES_PER_COMMITMENT;
import static io.fieldforge.kzg.EthereumKzg.BYTES_PER_PROOF;
import static io.fieldforge.kzg.EthereumKzg.FIELD_ELEMENTS_PER_BLOB;
import static io.fieldforge.kzg.EthereumKzg.FIELD_ELEMENTS_PER_CELL;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.spi.Workers;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.stream.LongStream;

/** The Fiat-Shamir challenges of Ethereum's consensus specification. */
final class Challenges {
    private static final int MAX_CELLS_OF_ONE_HASH = 512;
    private static final int CELLS_PER_PART = 32;

    private final MessageDigest hash = sha256();

    private Challenges(String domain, long... numbers) {
        hash.update(domain.getBytes(UTF_8));
        LongStream.of(numbers).forEach(this::number);
    }

    /** Of item {@code blob} of one array, and item {@code commitment} of another. */
    static FieldElement forBlob(byte[] blobs, int blob, byte[] commitments, int commitment) {
        return new Challenges("FSBLOBVERIFY_V1_", 0, FIELD_ELEMENTS_PER_BLOB)
                .item(blobs, blob, BYTES_PER_BLOB)
                .item(commitments, commitment, BYTES_PER_COMMITMENT)
                .finish();
    }

    static FieldElement forOpenings(
            byte[] commitments, List<FieldElement> points, List<FieldElement> values, byte[] proofs) {
        Challenges challenge = new Challenges("RCKZGBATCH___V1_", FIELD_ELEMENTS_PER_BLOB, points.size());
        for (int i = 0; i < points.size(); i++) {
            challenge.item(commitments, i, BYTES_PER_COMMITMENT);
            challenge.hash.update(points.get(i).toBytes(Encoding.BIG_ENDIAN));
            challenge.hash.update(values.get(i).toBytes(Encoding.BIG_ENDIAN));
            challenge.item(proofs, i, BYTES_PER_PROOF);
        }
        return challenge.finish();
    }

    static FieldElement forCells(DistinctCommitments commitments, long[] cellIndices, byte[] cells, byte[] proofs) {
        return ofCommitments("RCKZGCBATCH__V1_", commitments)
                .cells(0, cellIndices.length, commitments, cellIndices, cells, proofs)
                .finish();
    }

    /**
     * The challenge never leaves the verifier, so any hash of the whole input will do. The specification's one long hash would take
     * longer than all the rest on a GPU, so a large batch is hashed in parts, side by side.
     */
    static FieldElement forManyCells(DistinctCommitments commitments, long[] cellIndices, byte[] cells, byte[] proofs) {
        int count = cellIndices.length;
        if (count <= MAX_CELLS_OF_ONE_HASH) {
            return forCells(commitments, cellIndices, cells, proofs);
        }
        Challenges whole = ofCommitments("FFKZGCPARTS__V1_", commitments);
        Workers.map(
                        Math.ceilDiv(count, CELLS_PER_PART),
                        part -> new Challenges("FFKZGCPART___V1_", part)
                                .cells(
                                        part * CELLS_PER_PART,
                                        Math.min(count, (part + 1) * CELLS_PER_PART),
                                        commitments,
                                        cellIndices,
                                        cells,
                                        proofs)
                                .hash
                                .digest())
                .forEach(whole.hash::update);
        return whole.finish();
    }

    private static Challenges ofCommitments(String domain, DistinctCommitments commitments) {
        Challenges challenge = new Challenges(
                domain,
                FIELD_ELEMENTS_PER_BLOB,
                FIELD_ELEMENTS_PER_CELL,
                commitments.count(),
                commitments.indices().length);
        challenge.hash.update(commitments.bytes());
        return challenge;
    }

    private Challenges cells(
            int from, int to, DistinctCommitments commitments, long[] cellIndices, byte[] cells, byte[] proofs) {
        for (int i = from; i < to; i++) {
            number(commitments.indices()[i])
                    .number(cellIndices[i])
                    .item(cells, i, BYTES_PER_CELL)
                    .item(proofs, i, BYTES_PER_PROOF);
        }
        return this;
    }

    static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JVM has SHA-256", e);
        }
    }

    private Challenges number(long value) {
        hash.update(ByteBuffer.allocate(Long.BYTES).putLong(value).array());
        return this;
    }

    private Challenges item(byte[] items, int index, int each) {
        hash.update(items, index * each, each);
        return this;
    }

    private FieldElement finish() {
        return Bls12381.FR.reduce(new BigInteger(1, hash.digest()));
    }
}
