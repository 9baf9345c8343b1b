package io.fieldforge.spark.internal;

import io.fieldforge.InvalidInputException;
import java.io.Serializable;
import java.util.List;
import java.util.function.Function;

/**
 * One task's part of a vector after a {@link Transposition}.
 *
 * @param origins the blocks that its items came from
 */
record Strip(Transposition shape, int index, byte[] bytes, List<Origin> origins) implements Serializable {
    /** A {@link Block} without its bytes. */
    record Origin(long offset, int count, String file, long position) implements Serializable {}

    /** Decodes the bytes. A refusal names the file that the bad item came from, and its index there. */
    <T> T decode(String what, Function<byte[], T> decoder) {
        try {
            return decoder.apply(bytes);
        } catch (InvalidInputException e) {
            long source = shape.sourceOf(index, e.index().orElseThrow(() -> e));
            Origin origin = origins.stream()
                    .filter(each -> source >= each.offset && source < each.offset + each.count)
                    .findFirst()
                    .orElseThrow();
            InvalidInputException located =
                    new InvalidInputException(source - origin.offset + origin.position, what + e.reason());
            throw new InvalidInputException(Block.prefix(origin.file) + located.getMessage());
        }
    }

    Block toBlock(byte[] result) {
        return new Block(shape.offsetOf(index), result);
    }
}
