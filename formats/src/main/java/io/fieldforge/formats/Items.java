package io.fieldforge.formats;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Encoding;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Encoded elements or points of a file, on the host, while it is open.
 *
 * @param lines the line of each, if the file is text
 * @param places which of the file's items these are, if it has several parts
 */
public record Items(
        InputFile file,
        MemorySegment bytes,
        Encoding encoding,
        int each,
        @Nullable MemorySegment lines,
        @Nullable BitSet places) {
    /** Gives {@code use} the items of a binary file, which have {@code each} bytes. */
    public static <T> T mapped(InputFile file, Encoding encoding, int each, Function<Items, T> use) {
        return file.map(bytes -> {
            if (bytes.byteSize() % each != 0) {
                throw file.refusal(bytes.byteSize() + " bytes are not a whole number of items of " + each);
            }
            return use.apply(new Items(file, bytes, encoding, each, null, null));
        });
    }

    /** Returns the number of items. */
    public long count() {
        return bytes.byteSize() / each;
    }

    /** Decodes the bytes. A refusal names the file, and the item's line if it has one. */
    public <T> T decode(Function<MemorySegment, T> decode) {
        try {
            return decode.apply(bytes);
        } catch (InvalidInputException e) {
            throw refusal(e);
        }
    }

    /** Names the file, and turns an index into that item's line. */
    public InvalidInputException refusal(InvalidInputException cause) {
        return lines != null && cause.index().isPresent()
                ? file.refusal(
                        lines.getAtIndex(JAVA_INT_UNALIGNED, cause.index().getAsLong()),
                        cause.reason().replaceFirst("^(points|scalars): ", ""))
                : file.refusal(String.valueOf(cause.getMessage()));
    }

    /** Those of these items that are at the places of another file's part. */
    public MemorySegment beside(Items part) {
        BitSet chosen = part.places;
        if (chosen == null || part.count() == count()) {
            return bytes;
        }
        ByteBuffer picked = ByteBuffer.allocate(Math.toIntExact(part.count() * each));
        chosen.stream()
                .forEach(i -> picked.put(bytes.asSlice((long) i * each, each).asByteBuffer()));
        return MemorySegment.ofArray(picked.array());
    }
}
