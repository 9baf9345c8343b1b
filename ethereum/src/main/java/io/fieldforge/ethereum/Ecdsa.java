package io.fieldforge.ethereum;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.P256;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.Secp256k1;
import io.fieldforge.hash.ByteHash;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The two precompiles for ECDSA. Neither fails: whatever is wrong, the output is empty. */
final class Ecdsa {
    private static final int FIRST_RECOVERY_ID = 27;
    private static final int ADDRESS_BYTES = 20;
    private static final int P256_INPUT_BYTES = 5 * CallData.WORD;

    private Ecdsa() {}

    /** From a hash, v, r and s, to the address of the key (s·R − hash·G)/r. An s in the upper half is taken. */
    static byte[] recover(CallData input) {
        Curve curve = Secp256k1.CURVE;
        FieldElement hash = curve.scalarField().reduce(input.nextWord());
        BigInteger parity = input.nextWord().subtract(BigInteger.valueOf(FIRST_RECOVERY_ID));
        BigInteger r = input.nextWord();
        BigInteger s = input.nextWord();
        if (parity.signum() < 0 || parity.bitLength() > 1 || !isScalar(curve, r) || !isScalar(curve, s)) {
            return new byte[0];
        }
        FieldElement x = curve.baseField().element(r);
        Optional<FieldElement> y = x.pow(3)
                .add(curve.b())
                .sqrt()
                .map(root -> root.toBigInteger().testBit(0) == parity.testBit(0) ? root : root.neg());
        FieldElement inverse = curve.scalarField().element(r).inverse();
        return y.map(root -> curve.msm(
                        List.of(curve.point(x, root), curve.generator()),
                        List.of(
                                curve.scalarField().element(s).mul(inverse),
                                hash.mul(inverse).neg())))
                .filter(key -> !key.isInfinity())
                .map(Ecdsa::address)
                .orElse(new byte[0]);
    }

    /** From a hash, r, s and the key Q, to 1 if the x of (hash·G + r·Q)/s is r modulo the order (EIP-7951). */
    static byte[] verifyOnP256(CallData input) {
        Curve curve = P256.CURVE;
        PrimeField scalars = curve.scalarField();
        FieldElement hash = scalars.reduce(input.nextWord());
        BigInteger r = input.nextWord();
        BigInteger s = input.nextWord();
        if (input.length() != P256_INPUT_BYTES || !isScalar(curve, r) || !isScalar(curve, s)) {
            return new byte[0];
        }
        Point key;
        try {
            key = curve.fromBytes(input.next(2 * CallData.WORD), Encoding.BIG_ENDIAN);
        } catch (InvalidInputException offCurve) {
            return new byte[0];
        }
        FieldElement inverse = scalars.element(s).inverse();
        Point nonce = curve.msm(
                List.of(curve.generator(), key),
                List.of(hash.mul(inverse), scalars.element(r).mul(inverse)));
        boolean holds = !key.isInfinity()
                && !nonce.isInfinity()
                && nonce.x().toBigInteger().mod(scalars.modulus()).equals(r);
        return holds ? CallData.wordOf(true) : new byte[0];
    }

    private static boolean isScalar(Curve curve, BigInteger value) {
        return value.signum() > 0 && value.compareTo(curve.scalarField().modulus()) < 0;
    }

    private static byte[] address(Point key) {
        byte[] word = ByteHash.KECCAK_256.hash(key.toBytes(Encoding.BIG_ENDIAN));
        Arrays.fill(word, 0, CallData.WORD - ADDRESS_BYTES, (byte) 0);
        return word;
    }
}
