package io.fieldforge.kzg;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Ordering;
import io.fieldforge.compute.Scope;
import io.fieldforge.spi.Workers;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.List;

/** The domains of Ethereum's blobs. Values on each are in bit-reversed order. */
final class Domains {
    static final PrimeField FIELD = Bls12381.FR;
    static final Domain BLOB = Domain.of(FIELD, EthereumKzg.FIELD_ELEMENTS_PER_BLOB);
    static final Domain EXTENDED = Domain.of(FIELD, 2 * BLOB.size());
    /** The half of {@link #EXTENDED} that is not {@link #BLOB}: cells 64 to 127. */
    static final Domain EXTENSION = BLOB.coset(EXTENDED.root());

    static final Domain CELL = Domain.of(FIELD, EthereumKzg.FIELD_ELEMENTS_PER_CELL);
    /** X⁶⁴ takes one of these values on all of each cell. */
    static final Domain CELL_LABELS = Domain.of(FIELD, EthereumKzg.CELLS_PER_EXT_BLOB);

    static final int BLOBS_PER_TRANSFER = 64;

    private Domains() {}

    /** The coefficients of blobs, one after another. */
    static FieldVector coefficients(Scope scope, List<byte[]> blobs) {
        return upload(scope, blobs).inverseNttInPlace(BLOB, Ordering.REVERSED_TO_NATURAL);
    }

    /** Arrays of one length, as one vector. They go through a buffer of a few megabytes. */
    static FieldVector upload(Scope scope, List<byte[]> arrays) {
        if (arrays.size() == 1) {
            return scope.vector(FIELD, arrays.getFirst(), Encoding.BIG_ENDIAN);
        }
        int each = arrays.getFirst().length;
        long elements = each / EthereumKzg.BYTES_PER_FIELD_ELEMENT;
        FieldVector all = scope.zeros(FIELD, elements * arrays.size());
        ByteBuffer buffer = ByteBuffer.allocate(each * Math.min(arrays.size(), BLOBS_PER_TRANSFER));
        for (int from = 0; from < arrays.size(); from += BLOBS_PER_TRANSFER) {
            int to = Math.min(arrays.size(), from + BLOBS_PER_TRANSFER);
            List<byte[]> part = arrays.subList(from, to);
            Workers.map(part.size(), i -> buffer.put(i * each, part.get(i)));
            try (FieldVector piece = scope.vector(
                    FIELD, MemorySegment.ofBuffer(buffer).asSlice(0, (long) part.size() * each), Encoding.BIG_ENDIAN)) {
                all.slice(from * elements, to * elements).setInPlace(piece);
            }
        }
        return all;
    }
}
