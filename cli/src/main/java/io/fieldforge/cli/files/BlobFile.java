package io.fieldforge.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.kzg.EthereumKzg;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** A blob: its raw bytes, or their hex, with or without 0x, quotes, line breaks and # comments. */
public final class BlobFile {
    private static final int SIZE = EthereumKzg.BYTES_PER_BLOB;
    private static final Pattern DECORATION = Pattern.compile("^\\x{feff}|#.*|\\b0[xX]|[\\s\"]");

    private BlobFile() {}

    public static byte[] read(InputFile file) {
        byte[] content = file.bytes(8 * SIZE);
        String digits = DECORATION.matcher(new String(content, UTF_8)).replaceAll("");
        boolean isHex = digits.chars().allMatch(HexFormat::isHexDigit);
        // Half a blob in hex has the size of a raw one, and every element of it is in range.
        boolean isRaw = content.length == SIZE && !(isHex && digits.length() > SIZE - 4);
        byte[] blob = isRaw
                ? content
                : Json.unhex(digits, SIZE)
                        .orElseThrow(() -> file.refusal("a blob is %s raw bytes or %s hex digits, and this is %s"
                                .formatted(
                                        SIZE,
                                        2 * SIZE,
                                        isHex
                                                ? digits.length() + " hex digits"
                                                : content.length + " bytes that are not all hex")));
        for (int at = 0; at < SIZE; at += EthereumKzg.BYTES_PER_FIELD_ELEMENT) {
            if (new BigInteger(1, blob, at, EthereumKzg.BYTES_PER_FIELD_ELEMENT).compareTo(Bls12381.FR.modulus())
                    >= 0) {
                throw file.refusal("field element " + at / EthereumKzg.BYTES_PER_FIELD_ELEMENT
                        + " of the blob is past the modulus");
            }
        }
        return blob;
    }
}
