package io.fieldforge.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PushbackInputStream;
import java.util.Locale;
import java.util.function.Supplier;

/** A STARK proof, in JSON or in postcard. */
public final class ProofFile {
    private static final int LOOKED_AT = 64;

    private ProofFile() {}

    /** Gives the file to the parser of its form. Postcard starts with the length of a cap, which is a power of two, and is not text. */
    public static <T> T read(InputFile file, InputFile.Parser<T> json, InputFile.Parser<T> postcard) {
        return file.blaming(() -> file.read(stream -> {
            PushbackInputStream bytes = new PushbackInputStream(stream, LOOKED_AT);
            byte[] start = bytes.readNBytes(LOOKED_AT);
            bytes.unread(start);
            boolean isPostcard = start.length > 0
                    && Integer.bitCount(Byte.toUnsignedInt(start[0])) == 1
                    && !new String(start, UTF_8).matches("[\\s\\p{Graph}]*");
            return (isPostcard ? postcard : json).parse(bytes);
        }));
    }

    /** Returns the content for a file of this name: postcard if that ends in .postcard, and else JSON. */
    public static byte[] content(String name, Supplier<String> json, Supplier<byte[]> postcard) {
        return name.toLowerCase(Locale.ROOT).endsWith(".postcard")
                ? postcard.get()
                : json.get().getBytes(UTF_8);
    }
}
