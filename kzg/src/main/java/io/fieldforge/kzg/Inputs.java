package io.fieldforge.kzg;

import static io.fieldforge.kzg.EthereumKzg.BYTES_PER_FIELD_ELEMENT;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.spi.EngineServices;
import io.fieldforge.spi.Workers;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** Checks callers' bytes on the host, before they can share a batch with anyone else's. */
final class Inputs {
    private static final byte[] MODULUS = Bls12381.FR.modulus().toByteArray();

    /** Reading or copying so many blobs is worth waking a thread for. */
    static final int BLOBS_PER_THREAD = 2;

    /** An H100 takes 1.5 ms to decode and check points, however few. A core without IFMA needs two thirds of that for so many. */
    private static final int POINTS_PER_THREAD = 16;

    private Inputs() {}

    static byte[] sized(String what, byte[] bytes, long count, int each) {
        if (bytes.length % each != 0 || bytes.length / each != count) {
            throw new InvalidInputException("%s: expected %s%s bytes, but got %s"
                    .formatted(what, count == 1 ? "" : count + " times ", each, bytes.length));
        }
        return bytes;
    }

    static byte[] elements(String what, byte[] bytes, long count, int each) {
        sized(what, bytes, count, each);
        int part = BLOBS_PER_THREAD * EthereumKzg.BYTES_PER_BLOB;
        // Of several refusals, map throws the first.
        Workers.map(Math.ceilDiv(bytes.length, part), 1, i -> {
            int end = i * part + Math.min(part, bytes.length - i * part);
            for (int at = i * part; at < end; at += BYTES_PER_FIELD_ELEMENT) {
                if (isPastModulus(bytes, at)) {
                    String cause =
                            what + ": field element " + at % each / BYTES_PER_FIELD_ELEMENT + " is past the modulus";
                    throw count == 1 ? new InvalidInputException(cause) : new InvalidInputException(at / each, cause);
                }
            }
            return i;
        });
        return bytes;
    }

    private static boolean isPastModulus(byte[] bytes, int at) {
        return Byte.compareUnsigned(bytes[at], MODULUS[0]) >= 0
                && Arrays.compareUnsigned(bytes, at, at + BYTES_PER_FIELD_ELEMENT, MODULUS, 0, BYTES_PER_FIELD_ELEMENT)
                        >= 0;
    }

    /** A copy, so that a caller who changes the array cannot spoil a shared batch. */
    static byte[] blob(byte[] blob) {
        return elements("blob", blob.clone(), 1, EthereumKzg.BYTES_PER_BLOB);
    }

    static long[] cellIndices(long[] given) {
        long[] indices = given.clone();
        for (int i = 0; i < indices.length; i++) {
            if (indices[i] < 0 || indices[i] >= EthereumKzg.CELLS_PER_EXT_BLOB) {
                throw new InvalidInputException(i, "a cell index is from 0 to 127, not " + indices[i]);
            }
        }
        return indices;
    }

    static FieldElement element(String what, byte[] bytes) {
        return named(what, () -> Bls12381.FR.fromBytes(bytes, Encoding.BIG_ENDIAN));
    }

    static Point point(String what, byte[] bytes) {
        return named(what, () -> Bls12381.G1.fromBytes(bytes, Encoding.ZCASH));
    }

    /** Compressed points, checked in full. */
    static PointVector points(Scope scope, byte[] bytes) {
        return areCheckedOnHost(scope.engine(), bytes)
                ? scope.points(Bls12381.G1, Bls12381.G1.listFromBytes(bytes, Encoding.ZCASH))
                : scope.points(Bls12381.G1, bytes, Encoding.ZCASH);
    }

    /** Whether {@link #points} are so few that the host would be done with them before the engine's GPU. */
    static boolean areCheckedOnHost(Engine engine, byte[] bytes) {
        return EngineServices.of(engine).traits().hasStreams()
                && bytes.length / EthereumKzg.BYTES_PER_PROOF <= POINTS_PER_THREAD * Workers.threads();
    }

    /** Checks each item, and names the index of the first that fails. */
    static <S, T> List<T> each(List<S> items, Function<S, T> check) {
        return Workers.map(items.size(), BLOBS_PER_THREAD, i -> {
            try {
                return check.apply(items.get(i));
            } catch (InvalidInputException e) {
                throw new InvalidInputException(i, String.valueOf(e.getMessage()));
            }
        });
    }

    /** Says which argument a refusal is about. */
    static <T> T named(String what, Supplier<T> read) {
        try {
            return read.get();
        } catch (InvalidInputException e) {
            String cause = what + ": " + e.reason();
            throw e.index().isPresent()
                    ? new InvalidInputException(e.index().getAsLong(), cause)
                    : new InvalidInputException(cause);
        }
    }
}
