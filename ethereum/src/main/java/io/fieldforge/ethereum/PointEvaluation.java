package io.fieldforge.ethereum;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.kzg.EthereumKzg;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** EIP-4844's precompile, which checks a blob's value at a point, against the setup of Ethereum's ceremony. */
final class PointEvaluation {
    private static final int INPUT_BYTES = 192;
    private static final EthereumKzg KZG = EthereumKzg.mainnet(Host.ENGINE);

    private PointEvaluation() {}

    /** From a versioned hash, z, y, a commitment and a proof, to the elements in a blob and the modulus. */
    static byte[] run(CallData input) {
        byte[] versionedHash = input.exactly(INPUT_BYTES).next(CallData.WORD);
        byte[] z = input.next(CallData.WORD);
        byte[] y = input.next(CallData.WORD);
        byte[] commitment = input.next(EthereumKzg.BYTES_PER_COMMITMENT);
        if (!Arrays.equals(versionedHash, EthereumKzg.kzgToVersionedHash(commitment))) {
            throw new InvalidInputException("the versioned hash is not that of the commitment");
        }
        if (!KZG.verifyKzgProof(commitment, z, y, input.next(EthereumKzg.BYTES_PER_PROOF))) {
            throw new InvalidInputException("the proof is wrong");
        }
        // The modulus has 255 bits, so its signed form is one word.
        return ByteBuffer.allocate(2 * CallData.WORD)
                .putInt(CallData.WORD - Integer.BYTES, EthereumKzg.FIELD_ELEMENTS_PER_BLOB)
                .put(CallData.WORD, Bls12381.FR.modulus().toByteArray())
                .array();
    }
}
