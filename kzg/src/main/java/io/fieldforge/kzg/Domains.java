package io.fieldforge.kzg;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Ordering;
import io.fieldforge.compute.Scope;
import java.lang.foreign.MemorySegment;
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

    private Domains() {}

    /** The coefficients of blobs, one after another. */
    static FieldVector coefficients(Scope scope, List<byte[]> blobs) {
        return upload(scope, blobs).inverseNttInPlace(BLOB, Ordering.REVERSED_TO_NATURAL);
    }

    /** The elements of some arrays, as one vector. */
    static FieldVector upload(Scope scope, List<byte[]> arrays) {
        return scope.vector(FIELD, arrays.stream().map(MemorySegment::ofArray).toList(), Encoding.BIG_ENDIAN);
    }
}
