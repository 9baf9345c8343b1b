package io.fieldforge.internal.values;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;

/**
 * Where an encoding keeps its flags, and their values.
 *
 * @param mask the bits of the flag byte, which is the first of a big-endian point and the last of a little-endian one
 * @param ownByte whether that byte is apart from the coordinates
 * @param finite the flags of an uncompressed point, or of a compressed one whose sign is clear
 */
record PointFlags(int mask, boolean ownByte, int infinity, int finite, int signSet, boolean byParity) {
    static PointFlags of(Curve curve, Encoding encoding) {
        int spareBits = -curve.baseField().primeField().bits() & 7;
        PointFlags zcash = new PointFlags(0xe0, false, 0xc0, 0x80, 0xa0, false);
        PointFlags flags = switch (encoding) {
            case BIG_ENDIAN, LITTLE_ENDIAN, MONTGOMERY, EVM, EIP_2537 -> new PointFlags(0, false, 0, 0, 0, false);
            case ZCASH -> zcash;
            case ZCASH_UNCOMPRESSED -> new PointFlags(0xe0, false, 0x40, 0, 0, false);
            case GNARK -> spareBits >= 3 ? zcash : new PointFlags(0xc0, false, 0x40, 0x80, 0xc0, false);
            case ARKWORKS -> new PointFlags(spareBits < 2 ? 0xff : 0xc0, spareBits < 2, 0x40, 0, 0x80, false);
            case PASTA -> new PointFlags(0x80, false, 0, 0, 0x80, true);
            case SEC1 -> new PointFlags(0xff, true, 0, 2, 3, true);
            case SEC1_UNCOMPRESSED -> new PointFlags(0xff, true, 0, 4, 4, true);
        };
        if (!flags.ownByte && Integer.bitCount(flags.mask) > spareBits) {
            throw new InvalidInputException("%s needs %s spare bits in a coordinate, and %s has %s; use %s"
                    .formatted(encoding, Integer.bitCount(flags.mask), curve, spareBits, curve.compressedEncoding()));
        }
        // The even point with x = 0 would be all zeros, like infinity.
        if (encoding == Encoding.PASTA && curve.b().sqrt().isPresent()) {
            throw new InvalidInputException("PASTA cannot tell infinity from x = 0 on " + curve + "; use SEC1");
        }
        return flags;
    }
}
