package io.fieldforge.algebra;

import static io.fieldforge.algebra.Parameters.hex;

/** NIST P-256, also called secp256r1. */
public final class P256 {
    /** The scalar field. */
    public static final PrimeField FR =
            PrimeField.known("p256-fr", 7, "ffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551");

    /** The base field. */
    public static final PrimeField FP =
            PrimeField.known("p256-fp", 6, "ffffffff00000001000000000000000000000000ffffffffffffffffffffffff");

    /** y² = x³ − 3x + b. */
    public static final Curve CURVE = new Curve(
            "p256",
            FP.element(-3),
            hex(FP, "5ac635d8aa3a93e7b3ebbd55769886bc651d06b0cc53b0f63bce3c3e27d2604b"),
            hex(FP, "6b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296"),
            hex(FP, "4fe342e2fe1a7f9b8ee7eb4a7c0f9e162bce33576b315ececbb6406837bf51f5"),
            FR);

    private P256() {}
}
