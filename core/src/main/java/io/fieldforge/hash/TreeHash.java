package io.fieldforge.hash;

import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.internal.backend.HashOps;
import io.fieldforge.internal.compiler.ir.routine.Rows;
import io.fieldforge.internal.compute.Call;
import io.fieldforge.internal.driver.Span;
import java.util.List;

/** How a Merkle tree hashes rows, and pairs of digests. On a device, a digest is one item, and they are written {@code step} items apart. */
interface TreeHash {
    int digestBytes();

    /** Whether rows can have elements of this field. */
    boolean takes(Field field);

    void hashRows(Call call, Span out, int step, PrimeField field, HashOps.Table rows);

    /** Takes each two neighbours to one. */
    void compress(Call call, Span out, int step, Span pairs);

    List<Digest> download(Call call, Span digests);

    /** On the host, where a digest is a row of words. The elements are {@code count} rows of that width, one after another, and may be spoilt. */
    Rows hashRows(PrimeField field, int count, int width, Rows elements);

    /** On the host. Takes twice that many digests. */
    Rows compress(int count, Rows pairs);

    /** Writes a digest that this {@link #gives} to the first row. */
    void copyWords(Digest digest, Rows target);

    /** Whether this has the kind and the length of this hash's digests. */
    boolean gives(Digest digest);
}
