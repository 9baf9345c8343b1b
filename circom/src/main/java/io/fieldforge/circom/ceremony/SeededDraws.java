package io.fieldforge.circom.ceremony;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.CurvePoint;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.circom.Beacon;
import io.fieldforge.spi.DiskCache;
import io.fieldforge.spi.Watch;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import javax.crypto.Cipher;
import javax.crypto.spec.ChaCha20ParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Scalars and points from a ChaCha20 stream, drawn as snarkjs draws them, so that a beacon gives both the same secrets. */
public final class SeededDraws {
    private static final int KEY_BYTES = 32;
    private static final int NONCE_BYTES = 12;
    private static final int HASHES_BETWEEN_CHECKPOINTS = 1 << 20;

    private final Cipher stream;

    /** The key is the start of the seed, as big-endian words. */
    SeededDraws(byte[] seed) {
        byte[] key = new byte[KEY_BYTES];
        ByteBuffer.wrap(key)
                .order(ByteOrder.LITTLE_ENDIAN)
                .asIntBuffer()
                .put(ByteBuffer.wrap(seed, 0, KEY_BYTES).asIntBuffer());
        try {
            stream = Cipher.getInstance("ChaCha20");
            stream.init(
                    Cipher.ENCRYPT_MODE,
                    new SecretKeySpec(key, "ChaCha20"),
                    new ChaCha20ParameterSpec(new byte[NONCE_BYTES], 0));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this JVM has no ChaCha20", e);
        }
    }

    /** They are secret if either the generator's bytes or the text are. */
    public static SeededDraws of(RandomGenerator random, String entropy) {
        byte[] drawn = new byte[Blake2b.DIGEST_BYTES];
        random.nextBytes(drawn);
        return new SeededDraws(
                new Blake2b().update(drawn).update(entropy.getBytes(UTF_8)).digest());
    }

    public static SeededDraws of(Beacon beacon) {
        MessageDigest sha256 = DiskCache.sha256();
        byte[] hash = HexFormat.of().parseHex(beacon.hex());
        for (long i = 0; i < 1L << beacon.logIterations(); i++) {
            if (i % HASHES_BETWEEN_CHECKPOINTS == 0) {
                Watch.current().checkpoint();
            }
            hash = sha256.digest(hash);
        }
        return new SeededDraws(hash);
    }

    /** The integer is taken as the element's Montgomery form. Each 64 bits of it have their upper half drawn first. */
    public FieldElement element(PrimeField field) {
        BigInteger value = field.modulus();
        while (value.compareTo(field.modulus()) >= 0) {
            value = BigInteger.ZERO;
            for (int bit = 0; bit < field.bits(); bit += Long.SIZE) {
                value = value.or(word().shiftLeft(bit + Integer.SIZE)).or(word().shiftLeft(bit));
            }
            value = value.mod(BigInteger.ONE.shiftLeft(field.bits()));
        }
        return field.fromBytes(field.element(value).toBytes(Encoding.LITTLE_ENDIAN), Encoding.MONTGOMERY);
    }

    /** The first x that is on the curve, times the cofactor. */
    Point point(Curve curve) {
        Field field = curve.baseField();
        while (true) {
            FieldElement x = field.fromCoefficients(Stream.generate(() -> element(field.primeField()))
                    .limit(field.degree())
                    .toList());
            boolean larger = word().testBit(0);
            Optional<FieldElement> smaller = x.pow(3).add(curve.b()).sqrt();
            if (smaller.isPresent()) {
                return CurvePoint.of(curve, x, larger ? smaller.get().neg() : smaller.get())
                        .clearCofactor()
                        .mul(toPlainCofactor(curve));
            }
        }
    }

    /** On BLS12-381, clearing multiplies G1 by 1 − z where the cofactor is (1 − z)²/3, and G2 by 3(z² − 1) times its cofactor. */
    private static FieldElement toPlainCofactor(Curve curve) {
        PrimeField field = Bls12381.FR;
        FieldElement minusZ = field.element(new BigInteger("d201000000010000", 16));
        if (curve.equals(Bls12381.G1)) {
            return minusZ.add(field.one()).div(field.element(3));
        }
        return curve.equals(Bls12381.G2)
                ? minusZ.square().sub(field.one()).mul(field.element(3)).inverse()
                : curve.scalarField().one();
    }

    private BigInteger word() {
        return BigInteger.valueOf(Integer.toUnsignedLong(ByteBuffer.wrap(stream.update(new byte[Integer.BYTES]))
                .order(ByteOrder.LITTLE_ENDIAN)
                .getInt()));
    }
}
