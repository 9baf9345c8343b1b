package io.fieldforge.internal.compute;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.internal.driver.HostBytes;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** The checks that operands of all kinds share. */
public final class Operands {
    private Operands() {}

    public static FieldElement requireIn(Field field, FieldElement element) {
        requireSame(field, element.field());
        return element;
    }

    /** An operand may be over the field itself, or over its prime field. */
    public static void requireSubfield(Field field, Field given) {
        if (!given.equals(field.primeField())) {
            requireSame(field, given);
        }
    }

    public static void requireOver(Field field, FieldVector vector) {
        requireSame(field, vector.field());
    }

    /** For two fields, or two curves. */
    public static void requireSame(Object expected, Object given) {
        if (!expected.equals(given)) {
            throw new InvalidInputException("expected an operand over " + expected + ", but got one over " + given);
        }
    }

    public static void requireSameLength(long expected, long given) {
        if (expected != given) {
            throw new InvalidInputException("the lengths differ: " + expected + " and " + given);
        }
    }

    /** How many rows of {@code rowLength} make {@code length}. */
    public static long rows(long length, long rowLength) {
        if (rowLength <= 0 || length % rowLength != 0) {
            throw new InvalidInputException("a length of " + length + " is not a whole number of rows of " + rowLength);
        }
        return length / rowLength;
    }

    public static void requireRange(long from, long to, long length) {
        if (from < 0 || to < from || to > length) {
            throw new IndexOutOfBoundsException(
                    "the range " + from + " to " + to + " is not within a length of " + length);
        }
    }

    /** A product of lengths. One that overflows is far past any memory, and is refused as such. */
    public static long times(long a, long b) {
        return Math.multiplyHigh(a, b) != 0 || a * b < 0 ? Long.MAX_VALUE : a * b;
    }

    public static byte[] newBytes(long length, int each) {
        if (length > (Integer.MAX_VALUE - 8) / each) {
            throw new InvalidInputException(
                    length + " items of " + each + " bytes do not fit in an array; use copyTo(segment)");
        }
        return new byte[(int) length * each];
    }

    /** Throws unless each segment has a whole number of elements. */
    public static HostBytes ofElements(List<MemorySegment> segments, Field field, Encoding encoding) {
        String what = "elements of " + field;
        segments.forEach(segment -> count(segment, field.byteLength(encoding), what));
        return HostBytes.of(segments);
    }

    public static long count(MemorySegment bytes, int each, String what) {
        if (bytes.byteSize() % each != 0) {
            throw new InvalidInputException("%s bytes are not a whole number of %s, which take %s each"
                    .formatted(bytes.byteSize(), what, each));
        }
        return bytes.byteSize() / each;
    }
}
