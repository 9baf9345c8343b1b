package io.fieldforge.hot;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.checks.cases.Case;
import io.fieldforge.checks.cases.PairingCases;
import io.fieldforge.ethereum.Bls;
import io.fieldforge.ethereum.BlsKey;
import io.fieldforge.ethereum.Precompiles;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.util.List;
import supranational.blst.P1;
import supranational.blst.P2;

/** Signatures that blst makes, and a precompile's sums of products against blst's. */
final class SignatureCases {
    private SignatureCases() {}

    static void againstBlst(Case one) {
        List<BigInteger> secrets = one.integers(Bls12381.FR, one.size(8)).stream()
                .map(BigInteger.ONE::max)
                .toList();
        byte[] message = PairingCases.messages(one.random(), 1, 1).getFirst();
        BigInteger sum =
                secrets.stream().reduce(BigInteger.ZERO, BigInteger::add).mod(Bls12381.FR.modulus());
        List<BlsKey> keys = BlsKey.allFromBytes(secrets.stream()
                .map(secret -> P1.generator().mult(secret).compress())
                .toList());
        byte[] signature = new P2().hash_to(message, Bls.CIPHERSUITE).mult(sum).compress();
        one.expect("an aggregate signature", sum.signum() != 0, Bls.fastAggregateVerify(keys, message, signature));
        one.expect("its use for another message", false, Bls.fastAggregateVerify(keys, signature, signature));

        ByteArrayOutputStream terms = new ByteArrayOutputStream();
        for (BlsKey key : keys) {
            terms.writeBytes(key.point().toBytes(Encoding.EIP_2537));
            terms.writeBytes(message);
        }
        byte[] expected = P1.generator()
                .mult(sum.multiply(new BigInteger(1, message)).mod(Bls12381.FR.modulus()))
                .compress();
        one.expect(
                "G1MSM",
                Bls12381.G1.fromBytes(expected, Encoding.ZCASH),
                Bls12381.G1.fromBytes(Precompiles.run(0x0c, terms.toByteArray()), Encoding.EIP_2537));
    }
}
