package io.fieldforge.kzg;

import static io.fieldforge.kzg.Domains.CELL_LABELS;
import static io.fieldforge.kzg.Domains.EXTENDED;
import static io.fieldforge.kzg.Domains.FIELD;

import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Ordering;
import io.fieldforge.compute.Scope;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Erasure decoding. If Z(X) = z(X⁶⁴) is zero on the missing cells, then f·Z is known on the whole extended domain, and
 * f is that divided by Z on a coset, where Z has no zeros.
 */
final class Recovery {
    private static final Domain COSET = EXTENDED.coset(FIELD.generator());
    private static final Domain COSET_LABELS =
            CELL_LABELS.coset(FIELD.generator().pow(Domains.CELL.size()));
    /** The value of X⁶⁴ on each cell. */
    private static final List<FieldElement> LABELS = IntStream.range(0, EthereumKzg.CELLS_PER_EXT_BLOB)
            .mapToObj(cell -> CELL_LABELS.element(Integer.reverse(cell) >>> -CELL_LABELS.logSize()))
            .toList();

    private Recovery() {}

    static FieldVector coefficients(Scope scope, List<PartialBlob> blobs) {
        List<byte[]> vanishing = blobs.stream().map(PartialBlob::vanishing).toList();
        return scope.tidy(() -> {
            FieldVector z = scope.vector(FIELD, BlobProver.concat(vanishing), Encoding.MONTGOMERY);
            FieldVector inverses =
                    z.ntt(COSET_LABELS, Ordering.NATURAL_TO_REVERSED).inverse();
            return Domains.upload(scope, blobs.stream().map(PartialBlob::cells).toList())
                    .mulInPlace(overCells(z.ntt(CELL_LABELS, Ordering.NATURAL_TO_REVERSED)))
                    .inverseNttInPlace(EXTENDED, Ordering.REVERSED_TO_NATURAL)
                    .nttInPlace(COSET, Ordering.NATURAL_TO_REVERSED)
                    .mulInPlace(overCells(inverses))
                    .inverseNttInPlace(COSET, Ordering.REVERSED_TO_NATURAL)
                    .columns(EXTENDED.size(), 0, Domains.BLOB.size());
        });
    }

    /** Each value, once for every element of its cell. */
    private static FieldVector overCells(FieldVector values) {
        return values.repeat(Domains.CELL.size()).transpose(Domains.CELL.size(), values.length());
    }

    /** The 128 coefficients of z. */
    static byte[] vanishingOn(BitSet missing) {
        FieldElement[] z = new FieldElement[LABELS.size()];
        Arrays.fill(z, FIELD.zero());
        z[0] = FIELD.one();
        int degree = 0;
        for (int cell : missing.stream().toArray()) {
            for (int i = ++degree; i >= 0; i--) {
                z[i] = (i > 0 ? z[i - 1] : FIELD.zero()).sub(z[i].mul(LABELS.get(cell)));
            }
        }
        return BlobProver.concat(Stream.of(z)
                .map(coefficient -> coefficient.toBytes(Encoding.MONTGOMERY))
                .toList());
    }
}
