package io.fieldforge.kzg;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A blob's value at a point, and its proof. The arrays are the caller's own. */
public final class ProofAndY {
    private final byte[] proof;
    private final byte[] y;

    ProofAndY(byte[] proof, byte[] y) {
        this.proof = proof;
        this.y = y;
    }

    /** Returns the proof, a compressed G1 point of 48 bytes. */
    public byte[] getProof() {
        return proof;
    }

    /** Returns the value, a big-endian field element of 32 bytes. */
    public byte[] getY() {
        return y;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ProofAndY that && Arrays.equals(proof, that.proof) && Arrays.equals(y, that.y);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(proof);
    }
}
