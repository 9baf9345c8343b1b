package io.fieldforge.groth16;

import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.circom.format.SectionWriter;
import io.fieldforge.spi.sections.Cursor;
import java.math.BigInteger;

/**
 * With a ceremony that is just large enough, snarkjs hashes a difference with the bytes after the last power of τ, which are no point.
 * Its check of a key compares that hash, so it must be had exactly. The coordinates are past the modulus, and each operation subtracts
 * or adds the modulus at most once and wraps around, so this is arithmetic on words and not in the field.
 */
final class StrayPoint {
    private final PrimeField field;
    private final BigInteger p;
    private final int bytes;
    private final BigInteger radix;

    StrayPoint(PrimeField field) {
        this.field = field;
        p = field.modulus();
        bytes = field.byteLength(Encoding.MONTGOMERY);
        radix = BigInteger.ONE.shiftLeft(Byte.SIZE * bytes);
    }

    /** The stray point less a real one, by mmadd-2007-bl of the Explicit-Formulas Database, as it is hashed. */
    byte[] minus(Cursor stray, Point real) {
        BigInteger x1 = stray.integer(bytes);
        BigInteger y1 = stray.integer(bytes);
        BigInteger h = sub(word(real.x()), x1);
        BigInteger r = twice(sub(word(real.y().neg()), y1));
        BigInteger i = twice(twice(mul(h, h)));
        BigInteger j = mul(h, i);
        BigInteger v = mul(x1, i);
        BigInteger x3 = sub(sub(mul(r, r), j), twice(v));
        BigInteger y3 = sub(mul(sub(v, x3), r), twice(mul(y1, j)));
        FieldElement z = element(twice(h));
        return SectionWriter.join(
                element(x3).div(z.square()).toBytes(Encoding.EVM),
                element(y3).div(z.square().mul(z)).toBytes(Encoding.EVM));
    }

    private BigInteger word(FieldElement value) {
        return value.toBigInteger().multiply(radix).mod(p);
    }

    private FieldElement element(BigInteger word) {
        return field.reduce(word).div(field.reduce(radix));
    }

    private BigInteger twice(BigInteger a) {
        return reducedOnce(a.add(a));
    }

    private BigInteger sub(BigInteger a, BigInteger b) {
        return a.compareTo(b) >= 0 ? a.subtract(b) : a.subtract(b).add(p).mod(radix);
    }

    /** Montgomery's product. */
    private BigInteger mul(BigInteger a, BigInteger b) {
        BigInteger product = a.multiply(b);
        BigInteger multiple = product.negate().multiply(p.modInverse(radix)).mod(radix);
        return reducedOnce(product.add(multiple.multiply(p)).divide(radix));
    }

    private BigInteger reducedOnce(BigInteger a) {
        return a.compareTo(p) < 0 ? a : a.subtract(p).mod(radix);
    }
}
