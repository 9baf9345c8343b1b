package io.fieldforge.internal.compiler.ir.limb;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** How a number is cut into limbs, and the Montgomery constants that follow, with R = 2^(limbs·limbBits). */
public record Radix(BigInteger modulus, int limbBits, int limbs) {
    /**
     * Full words, as on a device. A field of up to 32 bits is one 32-bit limb; any other fills whole 64-bit words, so
     * that both limb widths give the same bytes.
     */
    public static Radix packed(BigInteger modulus, int limbBits) {
        int bits = modulus.bitLength();
        return bits <= 32
                ? new Radix(modulus, 32, 1)
                : new Radix(modulus, limbBits, Math.ceilDiv(bits, 64) * 64 / limbBits);
    }

    /**
     * The fewest limbs that hold twice the packed words, and let a column add up in one long. A column of a·b + c·d and its reduction has
     * 3·limbs low halves of products, and as many high halves.
     */
    public static Radix unsaturated(BigInteger modulus) {
        for (int limbs = 1; ; limbs++) {
            int limbBits = 63 - BigInteger.valueOf(3L * limbs).bitLength();
            if (limbs * limbBits > packed(modulus, Long.SIZE).bits()) {
                return new Radix(modulus, limbBits, limbs);
            }
        }
    }

    public int bits() {
        return limbs * limbBits;
    }

    public long mask() {
        return -1L >>> (64 - limbBits);
    }

    /** Whether {@code multiple}·p fits in the limbs. */
    public boolean holds(int multiple) {
        return modulus.multiply(BigInteger.valueOf(multiple)).bitLength() <= bits();
    }

    /** −1/p mod 2^limbBits. */
    public long negatedInverse() {
        return modulus.negate().modInverse(BigInteger.ONE.shiftLeft(limbBits)).longValue();
    }

    /** value·R mod p. */
    public BigInteger toMontgomery(BigInteger value) {
        return value.shiftLeft(bits()).mod(modulus);
    }

    public long[] split(BigInteger value) {
        long[] parts = new long[limbs];
        Arrays.setAll(parts, i -> value.shiftRight(i * limbBits).longValue() & mask());
        return parts;
    }

    public BigInteger join(long[] parts) {
        if (limbBits == Long.SIZE) {
            ByteBuffer bytes = ByteBuffer.allocate(limbs * Long.BYTES);
            for (int i = limbs - 1; i >= 0; i--) {
                bytes.putLong(parts[i]);
            }
            return new BigInteger(1, bytes.array());
        }
        BigInteger value = BigInteger.ZERO;
        for (int i = limbs - 1; i >= 0; i--) {
            value = value.shiftLeft(limbBits).add(unsigned(parts[i]));
        }
        return value;
    }

    static BigInteger unsigned(long word) {
        BigInteger low = BigInteger.valueOf(word & Long.MAX_VALUE);
        return word < 0 ? low.setBit(63) : low;
    }
}
