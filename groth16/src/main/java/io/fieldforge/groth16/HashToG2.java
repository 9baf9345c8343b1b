package io.fieldforge.groth16;

import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.circom.format.KnownCurve;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import javax.crypto.Cipher;
import javax.crypto.spec.ChaCha20ParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** The point of G2 that snarkjs derives from a hash: the first x of a ChaCha20 stream that is on the curve, times the cofactor. */
final class HashToG2 {
    private static final int KEY_BYTES = 32;
    private static final int NONCE_BYTES = 12;

    private static final Map<KnownCurve, BigInteger> COFACTORS = Map.of(
            KnownCurve.BN254,
            new BigInteger("30644e72e131a029b85045b68181585e06ceecda572a2489345f2299c0f9fa8d", 16),
            KnownCurve.BLS12_381,
            new BigInteger(
                    "5d543a95414e7f1091d50792876a202cd91de4547085abaa68a205b2e5a7ddfa"
                            + "628f1cb4d9e82ef21537e293a6691ae1616ec6e786f0c70cf1c38e31c7238e5",
                    16));

    private final Cipher stream;

    /** A point of the curve that need not be in the subgroup, as a {@link Point} must. */
    private record Affine(FieldElement x, FieldElement y) {
        /** Neither infinity nor an opposite point comes up, but with negligible chance. */
        Affine add(Affine other) {
            FieldElement slope = equals(other)
                    ? x.square().mul(x.field().element(3)).div(y.doubled())
                    : other.y.sub(y).div(other.x.sub(x));
            FieldElement sumX = slope.square().sub(x).sub(other.x);
            return new Affine(sumX, slope.mul(x.sub(sumX)).sub(y));
        }
    }

    /** The key's words are big-endian in the hash. */
    private HashToG2(byte[] hash) {
        byte[] key = new byte[KEY_BYTES];
        ByteBuffer.wrap(key)
                .order(ByteOrder.LITTLE_ENDIAN)
                .asIntBuffer()
                .put(ByteBuffer.wrap(hash, 0, KEY_BYTES).asIntBuffer());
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

    static Point of(Pairing pairing, byte[] hash) {
        Affine base = new HashToG2(hash).onCurve(pairing.g2());
        BigInteger cofactor = Objects.requireNonNull(COFACTORS.get(KnownCurve.of(pairing)));
        Affine multiple = base;
        for (int bit = cofactor.bitLength() - 2; bit >= 0; bit--) {
            multiple = multiple.add(multiple);
            multiple = cofactor.testBit(bit) ? multiple.add(base) : multiple;
        }
        return pairing.g2().point(multiple.x, multiple.y);
    }

    private Affine onCurve(Curve curve) {
        PrimeField prime = curve.baseField().primeField();
        while (true) {
            FieldElement x = curve.baseField().fromCoefficients(List.of(element(prime), element(prime)));
            boolean larger = word().testBit(0);
            Optional<FieldElement> smaller = x.pow(3).add(curve.b()).sqrt();
            if (smaller.isPresent()) {
                return new Affine(x, larger ? smaller.get().neg() : smaller.get());
            }
        }
    }

    /** The integer is taken as the element's Montgomery form. Each 64 bits of it have their upper half drawn first. */
    private FieldElement element(PrimeField field) {
        BigInteger value = field.modulus();
        while (value.compareTo(field.modulus()) >= 0) {
            value = BigInteger.ZERO;
            for (int bit = 0; bit < field.bits(); bit += Long.SIZE) {
                value = value.or(word().shiftLeft(bit + Integer.SIZE)).or(word().shiftLeft(bit));
            }
            value = value.mod(BigInteger.ONE.shiftLeft(field.bits()));
        }
        return field.element(value).div(Zkey.radix(field));
    }

    private BigInteger word() {
        return BigInteger.valueOf(Integer.toUnsignedLong(ByteBuffer.wrap(stream.update(new byte[Integer.BYTES]))
                .order(ByteOrder.LITTLE_ENDIAN)
                .getInt()));
    }
}
