package io.fieldforge.formats;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Encoding;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** BLS signatures as text. Each line has a public key, a message and a signature, in hex, and the first may be a heading. */
public final class SignatureFile {
    private static final int KEY_BYTES = Bls12381.G1.byteLength(Encoding.ZCASH);
    private static final int SIGNATURE_BYTES = Bls12381.G2.byteLength(Encoding.ZCASH);
    private static final int COLUMNS = 3;
    private static final Pattern HEADING = Pattern.compile("(?i).*key\\w* (message|msg|.*root)\\w* sig\\w*");

    /** One line, whose points have their lengths, and are not yet decoded. */
    @SuppressWarnings("ArrayRecordComponent") // Nothing compares these.
    public record Entry(int line, byte[] key, byte[] message, byte[] signature) {}

    private SignatureFile() {}

    /** Refuses a file with no signature, so that a failed export cannot pass for a valid one. */
    public static List<Entry> read(InputFile file) {
        List<Entry> entries = new ArrayList<>();
        TextItems.readRows(file, COLUMNS + 1, (words, line) -> {
            if (entries.isEmpty() && HEADING.matcher(String.join(" ", words)).matches()) {
                return;
            }
            if (words.size() != COLUMNS) {
                throw new InvalidInputException("a line has three values: a public key, a message and a signature");
            }
            entries.add(new Entry(
                    line,
                    point(words.getFirst(), "public key", KEY_BYTES),
                    message(words.get(1)),
                    point(words.getLast(), "signature", SIGNATURE_BYTES)));
        });
        if (entries.isEmpty()) {
            throw file.refusal("it has no signatures");
        }
        return entries;
    }

    private static byte[] point(String word, String name, int length) {
        return JsonFiles.unhex(word, length)
                .orElseThrow(() -> new InvalidInputException(
                        "a " + name + " is " + 2 * length + " hex digits, and " + Numbers.quoted(word) + " is not"));
    }

    private static byte[] message(String word) {
        return JsonFiles.unhex(word, word.replaceFirst("^0[xX]", "").length() / 2)
                .orElseThrow(() -> new InvalidInputException(
                        "a message is an even number of hex digits, and " + Numbers.quoted(word) + " is not"));
    }
}
