package io.fieldforge.kzg;

import static io.fieldforge.kzg.EthereumKzg.BYTES_PER_COMMITMENT;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/** Each commitment of a batch once, in order of first appearance, and for each cell the index of its own. */
record DistinctCommitments(byte[] bytes, long[] indices) {
    static DistinctCommitments of(byte[] commitments) {
        Map<ByteBuffer, Integer> seen = new HashMap<>();
        ByteArrayOutputStream distinct = new ByteArrayOutputStream();
        long[] indices = new long[commitments.length / BYTES_PER_COMMITMENT];
        for (int i = 0; i < indices.length; i++) {
            int from = i * BYTES_PER_COMMITMENT;
            indices[i] = seen.computeIfAbsent(ByteBuffer.wrap(commitments, from, BYTES_PER_COMMITMENT), _ -> {
                distinct.write(commitments, from, BYTES_PER_COMMITMENT);
                return seen.size();
            });
        }
        return new DistinctCommitments(distinct.toByteArray(), indices);
    }

    int count() {
        return bytes.length / BYTES_PER_COMMITMENT;
    }
}
