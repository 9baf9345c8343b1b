package ethereum.ckzg4844;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.kzg.EthereumKzg;
import io.fieldforge.kzg.Setup;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.net.URL;
import java.nio.file.Path;

/**
 * c-kzg's Java class, on {@code io.fieldforge.kzg.EthereumKzg}, which documents each function. A setup must be loaded first. Malformed input
 * throws {@link CKZGException} with c-kzg's message, and a wrong proof gives false. Thread-safe.
 */
public class CKZG4844JNI {
    /** The order of BLS12-381. */
    public static final BigInteger BLS_MODULUS = Bls12381.FR.modulus();

    /** A big-endian integer under that. */
    public static final int BYTES_PER_FIELD_ELEMENT = EthereumKzg.BYTES_PER_FIELD_ELEMENT;

    /** The values in a blob. */
    public static final int FIELD_ELEMENTS_PER_BLOB = EthereumKzg.FIELD_ELEMENTS_PER_BLOB;

    /** The values in a cell. */
    public static final int FIELD_ELEMENTS_PER_CELL = EthereumKzg.FIELD_ELEMENTS_PER_CELL;

    /** A compressed point of G1. */
    public static final int BYTES_PER_COMMITMENT = EthereumKzg.BYTES_PER_COMMITMENT;

    /** A compressed point of G1. */
    public static final int BYTES_PER_PROOF = EthereumKzg.BYTES_PER_PROOF;

    /** The size of a blob. */
    public static final int BYTES_PER_BLOB = EthereumKzg.BYTES_PER_BLOB;

    /** The size of a cell. */
    public static final int BYTES_PER_CELL = EthereumKzg.BYTES_PER_CELL;

    /** The cells of an extended blob. */
    public static final int CELLS_PER_EXT_BLOB = EthereumKzg.CELLS_PER_EXT_BLOB;

    /** A compressed point of G1. */
    protected static final int BYTES_PER_G1 = BYTES_PER_COMMITMENT;

    /** A compressed point of G2. */
    protected static final int BYTES_PER_G2 = 2 * BYTES_PER_G1;

    /** The bits of the modulus. */
    protected static final int BITS_PER_FIELD_ELEMENT = 255;

    /** The values in an extended blob. */
    protected static final int FIELD_ELEMENTS_PER_EXT_BLOB = 2 * FIELD_ELEMENTS_PER_BLOB;

    private static final LoadedSetup SETUP = new LoadedSetup();

    private CKZG4844JNI() {}

    /** Does nothing, as there is no native library. */
    public static void loadNativeLibrary() {}

    /** Loads and checks a setup's text file. {@code precompute} is from 0 to 15, and has no effect. */
    public static void loadTrustedSetup(String file, long precompute) {
        SETUP.load(precompute, engine -> {
            try {
                return Setup.load(engine, Bls12381.PAIRING, Path.of(file));
            } catch (IOException e) {
                throw new RuntimeException(
                        "Couldn't load Trusted Setup. File might not exist or there is a permission issue.", e);
            }
        });
    }

    /** Loads and checks a setup from its compressed points. */
    public static void loadTrustedSetup(
            byte[] g1MonomialBytes, byte[] g1LagrangeBytes, byte[] g2MonomialBytes, long precompute) {
        SETUP.load(precompute, engine -> {
            if (g1MonomialBytes.length == 0 || g1LagrangeBytes.length == 0) {
                throw new InvalidInputException("both kinds of G1 points are needed");
            }
            return Setup.of(engine, Bls12381.PAIRING, g1MonomialBytes, g1LagrangeBytes, g2MonomialBytes);
        });
    }

    /** Loads and checks a setup's text, which is a resource of a class. */
    public static <T> void loadTrustedSetupFromResource(String resource, Class<T> clazz, long precompute) {
        URL place = clazz.getResource(resource);
        if (place == null) {
            throw new IllegalArgumentException("Resource " + resource + " does not exist.");
        }
        SETUP.load(precompute, engine -> {
            try (InputStream stream = place.openStream()) {
                return Setup.load(engine, Bls12381.PAIRING, stream);
            } catch (IOException e) {
                throw new UncheckedIOException("Error loading trusted setup from resource " + resource, e);
            }
        });
    }

    /** Frees the setup, once the calls that use it have ended. */
    public static void freeTrustedSetup() {
        SETUP.free();
    }

    /** Returns the commitment to a blob. */
    public static byte[] blobToKzgCommitment(byte[] blob) {
        return SETUP.call("blobToKzgCommitment", kzg -> kzg.blobToKzgCommitment(blob(blob)));
    }

    /** Returns a blob's value at z, with its proof. */
    public static ProofAndY computeKzgProof(byte[] blob, byte[] z) {
        io.fieldforge.kzg.ProofAndY opening =
                SETUP.call("computeKzgProof", kzg -> kzg.computeKzgProof(blob(blob), element("z", z)));
        return new ProofAndY(opening.getProof(), opening.getY());
    }

    /** Returns the proof that a blob matches its commitment. */
    public static byte[] computeBlobKzgProof(byte[] blob, byte[] commitment) {
        return SETUP.call(
                "computeBlobKzgProof", kzg -> kzg.computeBlobKzgProof(blob(blob), points("commitment", commitment, 1)));
    }

    /** Returns whether the committed polynomial is y at z. */
    public static boolean verifyKzgProof(byte[] commitment, byte[] z, byte[] y, byte[] proof) {
        return SETUP.call(
                "verifyKzgProof",
                kzg -> kzg.verifyKzgProof(
                        points("commitment", commitment, 1),
                        element("z", z),
                        element("y", y),
                        points("proof", proof, 1)));
    }

    /** Returns whether a blob matches its commitment. */
    public static boolean verifyBlobKzgProof(byte[] blob, byte[] commitment, byte[] proof) {
        return SETUP.call(
                "verifyBlobKzgProof",
                kzg -> kzg.verifyBlobKzgProof(
                        blob(blob), points("commitment", commitment, 1), points("proof", proof, 1)));
    }

    /** Returns whether each of {@code count} blobs matches its commitment. */
    public static boolean verifyBlobKzgProofBatch(byte[] blobs, byte[] commitments, byte[] proofs, long count) {
        return SETUP.call(
                "verifyBlobKzgProofBatch",
                kzg -> kzg.verifyBlobKzgProofBatch(
                        sized("blobs", blobs, count * BYTES_PER_BLOB),
                        points("commitments", commitments, count),
                        points("proofs", proofs, count),
                        count));
    }

    /** Returns the cells of a blob. */
    public static byte[] computeCells(byte[] blob) {
        return SETUP.call("computeCells", kzg -> kzg.computeCells(blob(blob)));
    }

    /** Returns the cells of a blob, with their proofs. */
    public static CellsAndProofs computeCellsAndKzgProofs(byte[] blob) {
        return renamed(SETUP.call("computeCellsAndKzgProofs", kzg -> kzg.computeCellsAndKzgProofs(blob(blob))));
    }

    /** Returns all cells and proofs, from at least half of the cells. Unlike c-kzg, it refuses cells that no one blob has. */
    public static CellsAndProofs recoverCellsAndKzgProofs(long[] cellIndices, byte[] cells) {
        return renamed(SETUP.call(
                "recoverCellsAndKzgProofs",
                kzg -> kzg.recoverCellsAndKzgProofs(cellIndices, cells(cells, cellIndices.length))));
    }

    /** Returns whether each cell is at its index in the blob of its commitment. */
    public static boolean verifyCellKzgProofBatch(byte[] commitments, long[] cellIndices, byte[] cells, byte[] proofs) {
        return SETUP.call("verifyCellKzgProofBatch", kzg -> {
            int count = commitments.length / BYTES_PER_COMMITMENT;
            if (commitments.length % BYTES_PER_COMMITMENT != 0) {
                throw wrongSize("commitments", commitments.length, BYTES_PER_COMMITMENT);
            }
            if (cellIndices.length != count) {
                throw wrongSize("cellIndices", cellIndices.length, count);
            }
            return kzg.verifyCellKzgProofBatch(
                    commitments, cellIndices, cells(cells, count), points("proofs", proofs, count));
        });
    }

    private static CellsAndProofs renamed(io.fieldforge.kzg.CellsAndProofs result) {
        return new CellsAndProofs(result.getCells(), result.getProofs());
    }

    private static byte[] blob(byte[] bytes) {
        return sized("blob", bytes, BYTES_PER_BLOB);
    }

    private static byte[] element(String name, byte[] bytes) {
        return sized(name, bytes, BYTES_PER_FIELD_ELEMENT);
    }

    private static byte[] points(String name, byte[] bytes, long count) {
        return sized(name, bytes, count * BYTES_PER_G1);
    }

    private static byte[] cells(byte[] bytes, long count) {
        return sized("cells", bytes, count * BYTES_PER_CELL);
    }

    private static byte[] sized(String name, byte[] bytes, long expected) {
        if (bytes.length != expected) {
            throw wrongSize(name, bytes.length, expected);
        }
        return bytes;
    }

    private static CKZGException wrongSize(String name, int size, long expected) {
        return new CKZGException(
                CKZGException.CKZGError.C_KZG_BADARGS.errorCode,
                "Invalid " + name + " size. Expected " + Long.toUnsignedString(expected) + " bytes but got " + size
                        + ".");
    }
}
