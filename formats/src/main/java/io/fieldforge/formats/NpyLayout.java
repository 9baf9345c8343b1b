package io.fieldforge.formats;

import io.fieldforge.InvalidInputException;
import java.lang.foreign.MemorySegment;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** NumPy's .npy, versions 1 to 3: a signature, a version, the length of a header, a Python dictionary, and the entries. */
final class NpyLayout {
    private static final byte[] SIGNATURE = "\u0093NUMPY".getBytes(StandardCharsets.ISO_8859_1);
    private static final int MAX_HEADER_BYTES = 1 << 16;
    private static final Pattern TYPE = Pattern.compile("['\"]descr['\"]\\s*:\\s*['\"]([<>|])([biuf])([1248])['\"]");
    private static final Pattern ORDER = Pattern.compile("['\"]fortran_order['\"]\\s*:\\s*(True|False)");

    /** Python 2 wrote an L after a length. NumPy has at most 64 axes. */
    private static final Pattern SHAPE =
            Pattern.compile("['\"]shape['\"]\\s*:\\s*\\(((?:\\s*+\\d{1,9}+L?\\s*+(?:,|(?=\\)))){0,64})\\s*\\)");

    private static final Pattern NUMBER = Pattern.compile("\\d+");

    private NpyLayout() {}

    static boolean starts(MemorySegment file) {
        return MemorySegment.ofArray(SIGNATURE).mismatch(file) == SIGNATURE.length;
    }

    static StoredTensor tensorOf(MemorySegment file) {
        ByteBuffer start = file.asSlice(0, Math.min(file.byteSize(), MAX_HEADER_BYTES))
                .asByteBuffer()
                .order(ByteOrder.LITTLE_ENDIAN);
        String header;
        try {
            int version = start.position(SIGNATURE.length).getShort();
            if (version < 1 || version > 3) {
                throw new InvalidInputException("this .npy is not of version 1.0, 2.0 or 3.0");
            }
            long length =
                    version == 1 ? Short.toUnsignedLong(start.getShort()) : Integer.toUnsignedLong(start.getInt());
            byte[] text = new byte[(int) Math.min(length, MAX_HEADER_BYTES)];
            start.get(text);
            header = new String(text, StandardCharsets.ISO_8859_1);
        } catch (BufferUnderflowException _) {
            throw new InvalidInputException("the header of this .npy is cut short, or is over 64 KiB");
        }
        MatchResult type = find(TYPE, header, "a type of integers or floats, of up to 64 bits");
        String kind = type.group(2).toUpperCase(Locale.ROOT) + Byte.SIZE * Integer.parseInt(type.group(3));
        return new StoredTensor(
                StoredTensor.Type.named(kind.equals("B8") ? "BOOL" : kind)
                        .orElseThrow(() -> new InvalidInputException("NumPy has no type " + kind)),
                type.group(1).equals(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN,
                NUMBER.matcher(find(SHAPE, header, "a shape").group(1))
                        .results()
                        .map(length -> Integer.valueOf(length.group()))
                        .toList(),
                find(ORDER, header, "an order").group(1).equals("True"),
                file.asSlice(start.position()));
    }

    private static MatchResult find(Pattern pattern, String header, String what) {
        return pattern.matcher(header)
                .results()
                .findFirst()
                .orElseThrow(() -> new InvalidInputException("the header of this .npy does not give " + what));
    }
}
