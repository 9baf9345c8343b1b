package io.fieldforge.internal.arithmetic.digest;

import io.fieldforge.spi.DiskCache;
import java.math.BigInteger;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A hash of bytes. */
public enum ByteFunction {
    KECCAK_256,
    SHA_256;

    public static final int DIGEST_BYTES = 32;

    public byte[] hash(byte[] message) {
        return forOneThread().apply(message);
    }

    /** For many messages, since finding the JDK's SHA-256 takes as long as hashing a short one. */
    public UnaryOperator<byte[]> forOneThread() {
        return this == KECCAK_256 ? Keccak::hash : DiskCache.sha256()::digest;
    }

    /** SHA-256's constants: the first 32 bits after the point of the square or cube roots of the first primes. */
    public static long[] fractionsOfRoots(int count, int degree) {
        return IntStream.iterate(2, n -> n + 1)
                .filter(n -> IntStream.range(2, n).noneMatch(divisor -> n % divisor == 0))
                .limit(count)
                .mapToLong(prime ->
                        root(BigInteger.valueOf(prime).shiftLeft(Integer.SIZE * degree), degree) & 0xffff_ffffL)
                .toArray();
    }

    /** Rounded down, and found a bit at a time. */
    private static long root(BigInteger value, int degree) {
        long root = 0;
        for (long bit = 1L << (value.bitLength() / degree); bit > 0; bit >>= 1) {
            root += BigInteger.valueOf(root + bit).pow(degree).compareTo(value) <= 0 ? bit : 0;
        }
        return root;
    }
}
