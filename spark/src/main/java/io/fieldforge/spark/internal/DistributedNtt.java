package io.fieldforge.spark.internal;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;

/**
 * Transforms of blocks. One that is larger than a block takes Bailey's four steps: transforms of the columns, a twiddle, and transforms
 * of the rows. A transposition before, between and after them keeps the natural order.
 */
public final class DistributedNtt {
    private static final Encoding ENCODING = Encoding.BIG_ENDIAN;

    private DistributedNtt() {}

    /** The input is read and checked before this returns. Partitions of the result are in order. */
    public static JavaRDD<Block> transform(JavaRDD<Block> values, Domain domain, long count, boolean inverse) {
        if (count < 1 || count > Long.MAX_VALUE / domain.size()) {
            throw new InvalidInputException(
                    "the number of transforms must be positive, and their length below 2^63, not " + count);
        }
        int each = domain.field().byteLength(ENCODING);
        long size = domain.size();
        long perTask = Long.highestOneBit(
                Math.clamp(count * size / values.context().defaultParallelism(), 1, Settings.blockItems(each)));
        if (size <= perTask) {
            JavaRDD<Strip> strips =
                    Transposition.cutting(count * size, perTask, each).apply(values);
            return evaluated(step(strips, domain, inverse, null).persist(StorageLevel.DISK_ONLY()));
        }
        // With j = j₁·n₂ + j₂, the coset's factor gʲ splits into a coset for the columns and one for the rows.
        long height = 1L << (domain.logSize() / 2);
        Domain columns = Domain.ofRoot(domain.root().pow(size / height), height)
                .coset(domain.shift().pow(size / height));
        Domain rows = Domain.ofRoot(domain.root().pow(height), size / height).coset(domain.shift());
        // The inverse takes the same steps backwards.
        Domain first = inverse ? rows : columns;
        Domain second = inverse ? columns : rows;
        Transposition outer =
                new Transposition(count, first.size(), second.size(), Math.max(1, perTask / first.size()), each);
        Transposition inner =
                new Transposition(count, second.size(), first.size(), Math.max(1, perTask / second.size()), each);
        JavaRDD<Block> twiddled = step(
                outer.apply(values), first, inverse, inverse ? domain.root().inverse() : domain.root());
        JavaRDD<Strip> crossed = inner.apply(twiddled);
        // One partition needs all of the earlier stages, whose output Spark then keeps.
        Refusals.unwrapping(() -> crossed.map(Strip::index).collectPartitions(new int[] {0}));
        return outer.apply(step(crossed, second, inverse, null)).map(strip -> strip.toBlock(strip.bytes()));
    }

    private static JavaRDD<Block> evaluated(JavaRDD<Block> blocks) {
        Refusals.unwrapping(blocks::count);
        return blocks;
    }

    /** Transforms each line of each strip. With a twiddle w, it then multiplies value k of line j by w^(j·k). */
    private static JavaRDD<Block> step(
            JavaRDD<Strip> strips, Domain domain, boolean inverse, @Nullable FieldElement twiddle) {

        return strips.map(strip -> {
            try (Scope scope = TaskDevice.current().engine().scope()) {
                FieldVector values = Refusals.endingTheJob(
                        () -> strip.decode("", bytes -> scope.vector(domain.field(), bytes, ENCODING)));
                FieldVector result = inverse ? values.inverseNttInPlace(domain) : values.nttInPlace(domain);
                if (twiddle != null) {
                    twiddle(result, domain.size(), twiddle, strip.shape().firstColumn(strip.index()));
                }
                return strip.toBlock(result.toBytes(ENCODING));
            }
        });
    }

    /** Each line's factors are those of the line before, times the root's powers. */
    private static void twiddle(FieldVector lines, long length, FieldElement root, long firstLine) {
        FieldElement one = root.field().one();
        FieldVector powers = lines.scope().powers(one, root, length);
        FieldVector factors = lines.scope().powers(one, root.pow(firstLine), length);
        for (long at = 0; at < lines.length(); at += length) {
            lines.slice(at, at + length).mulInPlace(factors);
            factors.mulInPlace(powers);
        }
    }
}
