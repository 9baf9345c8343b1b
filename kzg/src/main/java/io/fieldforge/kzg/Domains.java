package io.fieldforge.kzg;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Ordering;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.Scope;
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
    static FieldVector coefficients(Scope scope, byte[] blobs) {
        return scope.vector(FIELD, blobs, Encoding.BIG_ENDIAN).inverseNttInPlace(BLOB, Ordering.REVERSED_TO_NATURAL);
    }
}
