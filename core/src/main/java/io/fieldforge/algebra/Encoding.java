package io.fieldforge.algebra;

import java.nio.ByteOrder;

/**
 * How elements and points are written as bytes. Every element or point of one field or curve has the same length. An
 * integer takes the fewest bytes that hold the modulus, except in {@link #MONTGOMERY} and {@link #EIP_2537}. For a field element, only the
 * byte order, the form and the order of c0 and c1 matter.
 */
public enum Encoding {
    /** Big-endian; c0 before c1; a point is x then y, and infinity is all zeros. */
    BIG_ENDIAN,
    /** As {@link #BIG_ENDIAN}, with each integer little-endian. */
    LITTLE_ENDIAN,
    /**
     * As {@link #LITTLE_ENDIAN}, with each value times R = 2^(8·length), in 4 bytes for a field of up to 32 bits and
     * else in whole 8-byte words. This is the layout on a GPU, and in snarkjs's files.
     */
    MONTGOMERY,
    /**
     * As {@link #BIG_ENDIAN}, with c1 before c0: Ethereum's BN254 precompiles. Its BLS12-381 precompiles have another
     * layout, {@link #EIP_2537}.
     */
    EVM,
    /** Compressed, big-endian, c1 first, with three flag bits on top: BLS12-381 in Zcash, Ethereum and blst. */
    ZCASH,
    /** The uncompressed form of {@link #ZCASH}. */
    ZCASH_UNCOMPRESSED,
    /** Compressed, big-endian, c1 first, with two flag bits on top; the same as {@link #ZCASH} where three fit. */
    GNARK,
    /**
     * Compressed, little-endian, with two flag bits in the last byte, or in one more byte where they do not fit. For
     * BLS12-381, arkworks uses {@link #ZCASH} instead.
     */
    ARKWORKS,
    /** Compressed, little-endian, with the parity of y in the top bit; infinity is all zeros. */
    PASTA,
    /** 02 or 03 by the parity of y, then big-endian x. Infinity is all zeros, at full length. */
    SEC1,
    /** 04, then big-endian x and y. Infinity is all zeros, at full length. */
    SEC1_UNCOMPRESSED,
    /**
     * As {@link #BIG_ENDIAN}, with zeros in front of each integer up to a multiple of 32 bytes: Ethereum's BLS12-381
     * precompiles (EIP-2537), where a coordinate takes 64 bytes and a scalar 32. Padding that is not zero is refused.
     */
    EIP_2537;

    /** Returns the order of each integer's bytes. */
    public ByteOrder order() {
        return switch (this) {
            case LITTLE_ENDIAN, MONTGOMERY, ARKWORKS, PASTA -> ByteOrder.LITTLE_ENDIAN;
            default -> ByteOrder.BIG_ENDIAN;
        };
    }

    /** Returns whether a point is x and a sign, rather than x and y. */
    public boolean isCompressed() {
        return switch (this) {
            case ZCASH, GNARK, ARKWORKS, PASTA, SEC1 -> true;
            default -> false;
        };
    }
}
