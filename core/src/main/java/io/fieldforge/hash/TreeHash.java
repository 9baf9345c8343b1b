package io.fieldforge.hash;

import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.internal.backend.HashOps;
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

    /** On the host. The rows are equally long. */
    List<Digest> hashRows(List<List<FieldElement>> rows);

    /** On the host. Each is a digest that this {@link #gives}. */
    List<Digest> compress(List<Digest> pairs);

    /** Whether this has the kind and the length of this hash's digests. */
    boolean gives(Digest digest);
}
