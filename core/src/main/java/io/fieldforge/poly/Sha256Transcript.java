package io.fieldforge.poly;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.spi.DiskCache;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.stream.Stream;

/** {@link Transcript#sha256} specifies it. */
final class Sha256Transcript implements Transcript {
    private static final byte START = 0;
    private static final byte ABSORB = 1;
    private static final byte SQUEEZE = 2;
    /** Keeps the bias of the reduction under 2^−128. */
    private static final int SURPLUS_BITS = 128;

    private final MessageDigest sha256;
    private byte[] state = new byte[32];

    Sha256Transcript(String protocol) {
        sha256 = DiskCache.sha256();
        step(START, protocol, new byte[0]);
    }

    @Override
    public void absorb(String label, byte[] data) {
        step(ABSORB, label, data);
    }

    @Override
    public FieldElement challenge(String label, Field field) {
        return field.fromCoefficients(Stream.generate(() -> draw(label, field.primeField()))
                .limit(field.degree())
                .toList());
    }

    private FieldElement draw(String label, PrimeField field) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        while (Byte.SIZE * bytes.size() < field.bits() + SURPLUS_BITS) {
            step(SQUEEZE, label, new byte[0]);
            bytes.writeBytes(state);
        }
        return field.reduce(new BigInteger(1, bytes.toByteArray()));
    }

    private void step(byte tag, String label, byte[] data) {
        byte[] name = label.getBytes(UTF_8);
        sha256.update(state);
        sha256.update(ByteBuffer.allocate(1 + Integer.BYTES)
                .put(tag)
                .putInt(name.length)
                .array());
        sha256.update(name);
        state = sha256.digest(data);
    }
}
