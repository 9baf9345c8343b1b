package io.fieldforge.algebra;

import static io.fieldforge.algebra.Parameters.hex;

/** secp256k1, the signature curve of Bitcoin and Ethereum. */
public final class Secp256k1 {
    /** The scalar field. */
    public static final PrimeField FR =
            PrimeField.known("secp256k1-fr", 7, "fffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141");

    /** The base field. */
    public static final PrimeField FP =
            PrimeField.known("secp256k1-fp", 3, "fffffffffffffffffffffffffffffffffffffffffffffffffffffffefffffc2f");

    /** y² = x³ + 7. */
    public static final Curve CURVE = new Curve(
            "secp256k1",
            FP.zero(),
            FP.element(7),
            hex(FP, "79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798"),
            hex(FP, "483ada7726a3c4655da4fbfc0e1108a8fd17b448a68554199c47d08ffb10d4b8"),
            FR);

    private Secp256k1() {}
}
