package io.fieldforge.formats;

import io.fieldforge.InvalidInputException;
import io.fieldforge.tensor.HostTensor;
import io.fieldforge.tensor.Quantisation;
import io.fieldforge.tensor.Shape;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One tensor's bytes in a file. With {@code isColumnMajor}, the first axis counts fastest. */
record StoredTensor(Type type, ByteOrder order, List<Integer> lengths, boolean isColumnMajor, MemorySegment bytes) {
    /** The types of entries, by their names in safetensors. */
    enum Type {
        BOOL(1),
        I8(1),
        I16(2),
        I32(4),
        I64(8),
        U8(1),
        U16(2),
        U32(4),
        U64(8),
        F16(2),
        BF16(2),
        F32(4),
        F64(8);

        private final int bytes;

        Type(int bytes) {
            this.bytes = bytes;
        }

        static Optional<Type> named(String name) {
            return Stream.of(values()).filter(type -> type.name().equals(name)).findFirst();
        }

        boolean isFloat() {
            return compareTo(F16) >= 0;
        }
    }

    private static final ValueLayout.OfShort SHORT =
            ValueLayout.JAVA_SHORT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final ValueLayout.OfInt INT = ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);
    private static final ValueLayout.OfLong LONG = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

    HostTensor read(@Nullable Quantisation quantisation) {
        Shape shape = new Shape(lengths);
        if (shape.size() * type.bytes != bytes.byteSize()) {
            throw new InvalidInputException("a tensor of %s and type %s takes %s bytes, and has %s"
                    .formatted(shape, type, shape.size() * type.bytes, bytes.byteSize()));
        }
        if (!type.isFloat()) {
            return HostTensor.generate(shape, this::integer);
        }
        if (quantisation == null) {
            throw new InvalidInputException(
                    "the entries are floats, of type " + type + "; state a quantisation for them");
        }
        return quantisation.quantise(shape, this::real);
    }

    private long integer(int place) {
        long bits = bitsAt(place);
        if (type == Type.U64 && bits < 0) {
            throw new InvalidInputException(place, Long.toUnsignedString(bits) + " does not fit in 64 signed bits");
        }
        return switch (type) {
            case BOOL -> bits == 0 ? 0 : 1;
            case U8, U16, U32 -> bits & ~(-1L << (Byte.SIZE * type.bytes));
            default -> bits;
        };
    }

    private double real(int place) {
        long bits = bitsAt(place);
        return switch (type) {
            case F16 -> Float.float16ToFloat((short) bits);
            case BF16 -> Float.intBitsToFloat((int) bits << Short.SIZE);
            case F32 -> Float.intBitsToFloat((int) bits);
            default -> Double.longBitsToDouble(bits);
        };
    }

    /** The bits of an entry, with their sign extended. */
    private long bitsAt(int place) {
        long index = isColumnMajor ? withAxesReversed(place) : place;
        long bits = switch (type.bytes) {
            case Byte.BYTES -> bytes.get(ValueLayout.JAVA_BYTE, index);
            case Short.BYTES -> bytes.getAtIndex(SHORT, index);
            case Integer.BYTES -> bytes.getAtIndex(INT, index);
            default -> bytes.getAtIndex(LONG, index);
        };
        return order.equals(ByteOrder.LITTLE_ENDIAN)
                ? bits
                : Long.reverseBytes(bits) >> (Long.SIZE - Byte.SIZE * type.bytes);
    }

    private long withAxesReversed(int place) {
        long index = 0;
        for (int axis = lengths.size() - 1, rest = place; axis >= 0; rest /= lengths.get(axis--)) {
            index = index * lengths.get(axis) + rest % lengths.get(axis);
        }
        return index;
    }
}
