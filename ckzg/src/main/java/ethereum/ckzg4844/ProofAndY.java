package ethereum.ckzg4844;

/** A polynomial's value at a point, with its proof. The arrays are not copied. */
public class ProofAndY {
    private final byte[] proof;
    private final byte[] y;

    /** Takes 48 bytes and 32. */
    public ProofAndY(byte[] proof, byte[] y) {
        this.proof = proof;
        this.y = y;
    }

    /** Calls the constructor. */
    public static ProofAndY of(byte[] proof, byte[] y) {
        return new ProofAndY(proof, y);
    }

    /** Returns the compressed point. */
    public byte[] getProof() {
        return proof;
    }

    /** Returns the big-endian value. */
    public byte[] getY() {
        return y;
    }
}
