package io.fieldforge.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.kzg.EthereumKzg;
import java.io.ByteArrayInputStream;
import java.io.SequenceInputStream;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A blob: its raw bytes, or their hex, with or without 0x, quotes, line breaks and # comments. */
public final class BlobFile {
    private static final int SIZE = EthereumKzg.BYTES_PER_BLOB;
    private static final int MAX_BYTES = 8 * SIZE;

    /** That is 0x and a line's end. */
    private static final int MOST_DECORATION_OF_HALF = 3;

    private static final Pattern JSON_START = Pattern.compile("\\x{feff}?\\s*\\{");
    private static final Pattern DECORATION = Pattern.compile("^\\x{feff}|#.*|\\b0[xX]|[\\s\"]");

    private BlobFile() {}

    /** Returns the one blob of a file, or all those of a beacon node's replies. */
    public static List<byte[]> read(InputFile file) {
        return file.read(stream -> {
            byte[] start = stream.readNBytes(MAX_BYTES + 1);
            if (start.length != SIZE
                    && JSON_START.matcher(new String(start, UTF_8)).lookingAt()) {
                return JsonFiles.readAll(file, new SequenceInputStream(new ByteArrayInputStream(start), stream))
                        .stream()
                        .flatMap(reply -> Sidecar.allOf(file, reply).stream())
                        .map(Sidecar::blob)
                        .toList();
            }
            if (start.length > MAX_BYTES) {
                throw file.refusal("it is larger than the limit of " + MAX_BYTES + " bytes");
            }
            return List.of(file.blaming(() -> inRange(parse(file, start))));
        });
    }

    private static byte[] parse(InputFile file, byte[] content) {
        // These two are the usual files, and are told without the slow search for decoration.
        if (content.length == SIZE && hasOtherThanHex(content)) {
            return content;
        }
        String text = new String(content, UTF_8);
        return JsonFiles.unhex(text.stripTrailing(), SIZE).orElseGet(() -> parseDecorated(file, content, text));
    }

    private static boolean hasOtherThanHex(byte[] content) {
        return IntStream.range(0, content.length)
                .filter(i -> !HexFormat.isHexDigit(content[i]))
                .skip(MOST_DECORATION_OF_HALF)
                .findAny()
                .isPresent();
    }

    private static byte[] parseDecorated(InputFile file, byte[] content, String text) {
        String digits = DECORATION.matcher(text).replaceAll("");
        boolean isHex = digits.chars().allMatch(HexFormat::isHexDigit);
        // Half a blob in hex has the size of a raw one, and every element of it is in range.
        boolean isRaw = content.length == SIZE && !(isHex && digits.length() >= SIZE - MOST_DECORATION_OF_HALF);
        return isRaw
                ? content
                : JsonFiles.unhex(digits, SIZE)
                        .orElseThrow(() -> file.refusal("a blob is %s raw bytes or %s hex digits, and this is %s"
                                .formatted(
                                        SIZE,
                                        2 * SIZE,
                                        isHex
                                                ? digits.length() + " hex digits"
                                                : content.length + " bytes that are not all hex")));
    }

    static byte[] inRange(byte[] blob) {
        for (int at = 0; at < SIZE; at += EthereumKzg.BYTES_PER_FIELD_ELEMENT) {
            if (new BigInteger(1, blob, at, EthereumKzg.BYTES_PER_FIELD_ELEMENT).compareTo(Bls12381.FR.modulus())
                    >= 0) {
                throw new InvalidInputException("field element " + at / EthereumKzg.BYTES_PER_FIELD_ELEMENT
                        + " of the blob is past the modulus");
            }
        }
        return blob;
    }
}
