package io.fieldforge.examples;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.ethereum.Bls;
import io.fieldforge.ethereum.BlsKey;
import io.fieldforge.ethereum.Precompiles;
import io.fieldforge.ethereum.SignedMessage;
import io.fieldforge.hash.HashToCurve;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Verifies a batch of BLS signatures, finds the forged one in another, and calls a precompile. */
public final class Signatures {
    private Signatures() {}

    public static void main(String[] arguments) {
        byte[] root = new byte[32];
        List<byte[]> publicKeys = List.of(publicKey(11), publicKey(12), publicKey(13));
        byte[] ofTwo = Bls.aggregate(List.of(signature(11, root), signature(12, root)));
        byte[] ofThird = signature(13, root);

        List<BlsKey> keys = BlsKey.allFromBytes(publicKeys);
        SignedMessage attestation = new SignedMessage(BlsKey.aggregate(keys.subList(0, 2)), root, ofTwo);
        boolean valid = Bls.verifyAll(List.of(attestation, new SignedMessage(keys.get(2), root, ofThird)));
        BitSet forged = Bls.findInvalid(List.of(attestation, new SignedMessage(keys.get(0), root, ofThird)));

        byte[] sum = Precompiles.run(0x0b, new byte[256]);
        System.out.println(valid && forged.toString().equals("{1}") && Arrays.equals(sum, new byte[128]));
    }

    private static byte[] publicKey(long secret) {
        return Bls12381.G1.generator().mul(secret).toBytes(Encoding.ZCASH);
    }

    /** Only for toy secrets: a real one would leak through the time that this takes. */
    private static byte[] signature(long secret, byte[] message) {
        return HashToCurve.of(Bls12381.G2, Bls.CIPHERSUITE)
                .hash(message)
                .mul(secret)
                .toBytes(Encoding.ZCASH);
    }
}
