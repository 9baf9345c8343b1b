package io.fieldforge.hash;

import io.fieldforge.spi.DiskCache;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Arrays;

/** RFC 9380's expand_message_xmd with SHA-256. One serves one thread. */
final class MessageExpander {
    private static final int BLOCK_BYTES = 64;
    private static final int MAX_TAG_BYTES = 255;
    private static final byte[] FOR_LONG_TAGS = "H2C-OVERSIZE-DST-".getBytes(StandardCharsets.US_ASCII);

    private final MessageDigest sha256 = DiskCache.sha256();

    /** With its length after it. */
    private final byte[] tag;

    MessageExpander(byte[] tag) {
        byte[] fitting = tag;
        if (tag.length > MAX_TAG_BYTES) {
            sha256.update(FOR_LONG_TAGS);
            fitting = sha256.digest(tag);
        }
        this.tag = Arrays.copyOf(fitting, fitting.length + 1);
        this.tag[fitting.length] = (byte) fitting.length;
    }

    /** For a length of up to 255 digests. */
    byte[] expand(byte[] message, int length) {
        sha256.update(new byte[BLOCK_BYTES]);
        sha256.update(message);
        sha256.update(new byte[] {(byte) (length >> Byte.SIZE), (byte) length, 0});
        byte[] seed = sha256.digest(tag);
        byte[] uniform = new byte[length];
        byte[] block = new byte[seed.length];
        for (int at = 0; at < length; at += block.length) {
            for (int i = 0; i < block.length; i++) {
                block[i] ^= seed[i];
            }
            sha256.update(block);
            sha256.update((byte) (at / block.length + 1));
            block = sha256.digest(tag);
            System.arraycopy(block, 0, uniform, at, Math.min(block.length, length - at));
        }
        return uniform;
    }
}
