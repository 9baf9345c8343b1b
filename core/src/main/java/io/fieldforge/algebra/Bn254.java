package io.fieldforge.algebra;

import static io.fieldforge.algebra.Parameters.hex;

import io.fieldforge.internal.arithmetic.pairing.Family;
import io.fieldforge.internal.arithmetic.pairing.Twist;
import java.math.BigInteger;

/** BN254 (alt_bn128), the pairing curve of Ethereum's precompiles and of circom. */
public final class Bn254 {
    /** The scalar field, of 254 bits. */
    public static final PrimeField FR =
            PrimeField.known("bn254-fr", 5, "30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001");

    /** The base field, of 254 bits. */
    public static final PrimeField FP =
            PrimeField.known("bn254-fp", 3, "30644e72e131a029b85045b68181585d97816a916871ca8d3c208c16d87cfd47");

    /** The extension with u² = −1. */
    public static final QuadraticField FP2 = Parameters.extension("bn254-fp2", FP, -1);

    /** y² = x³ + 3. */
    public static final Curve G1 = new Curve("bn254-g1", FP.zero(), FP.element(3), FP.one(), FP.element(2), FR);

    private static final Twist TWIST = new Twist(Family.BN, new BigInteger("44e992b44a6909f1", 16), FP2, 9);

    /** y² = x³ + 3/(9 + u). */
    public static final Curve G2 = new Curve(
            "bn254-g2",
            FP2.zero(),
            FP2.element(3).div(hex(FP2, "9", "1")),
            hex(
                    FP2,
                    "1800deef121f1e76426a00665e5c4479674322d4f75edadd46debd5cd992f6ed",
                    "198e9393920d483a7260bfb731fb5d25f1aa493335a9e71297e485b7aef312c2"),
            hex(
                    FP2,
                    "12c85ea5db8c6deb4aab71808dcb408fe3d1e7690c43d37b4ce6cc0166fa7daa",
                    "090689d0585ff075ec9e99ad690c3395bc4b313370b38ef355acdadcd122975b"),
            FR,
            TWIST);

    /** The pairing of {@link #G1} and {@link #G2}. */
    public static final Pairing PAIRING = new Pairing(G1, G2, TWIST);

    private Bn254() {}
}
