package io.fieldforge.algebra;

import static io.fieldforge.algebra.Parameters.hex;

import io.fieldforge.internal.arithmetic.pairing.Family;
import io.fieldforge.internal.arithmetic.pairing.Twist;
import java.math.BigInteger;

/** BLS12-381, the pairing curve of Ethereum's consensus layer and of Zcash. */
public final class Bls12381 {
    /** The scalar field, of 255 bits. */
    public static final PrimeField FR =
            PrimeField.known("bls12-381-fr", 7, "73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001");

    /** The base field, of 381 bits. */
    public static final PrimeField FP = PrimeField.known(
            "bls12-381-fp",
            2,
            "1a0111ea397fe69a4b1ba7b6434bacd764774b84f38512bf6730d2a0f6b0f6241eabfffeb153ffffb9feffffffffaaab");

    /** The extension with u² = −1. */
    public static final QuadraticField FP2 = Parameters.extension("bls12-381-fp2", FP, -1);

    /** y² = x³ + 4. */
    public static final Curve G1 = new Curve(
            "bls12-381-g1",
            FP.zero(),
            FP.element(4),
            hex(FP, "17f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb"),
            hex(FP, "08b3f481e3aaa0f1a09e30ed741d8ae4fcf5e095d5d00af600db18cb2c04b3edd03cc744a2888ae40caa232946c5e7e1"),
            FR);

    private static final Twist TWIST = new Twist(Family.BLS12, new BigInteger("-d201000000010000", 16), FP2, 1);

    /** y² = x³ + 4(1 + u). */
    public static final Curve G2 = new Curve(
            "bls12-381-g2",
            FP2.zero(),
            hex(FP2, "4", "4"),
            hex(
                    FP2,
                    "024aa2b2f08f0a91260805272dc51051c6e47ad4fa403b02b4510b647ae3d1770bac0326a805bbefd48056c8c121bdb8",
                    "13e02b6052719f607dacd3a088274f65596bd0d09920b61ab5da61bbdc7f5049334cf11213945d57e5ac7d055d042b7e"),
            hex(
                    FP2,
                    "0ce5d527727d6e118cc9cdc6da2e351aadfd9baa8cbdd3a76d429a695160d12c923ac9cc3baca289e193548608b82801",
                    "0606c4a02ea734cc32acd2b02bc28b99cb3e287e85a763af267492ab572e99ab3f370d275cec1da1aaa9075ff05f79be"),
            FR,
            TWIST);

    /** The pairing of {@link #G1} and {@link #G2}. */
    public static final Pairing PAIRING = new Pairing(G1, G2, TWIST);

    private Bls12381() {}
}
