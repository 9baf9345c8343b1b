package io.fieldforge.formats;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Recognises gnark's binary files, which have no tag, so that a refusal can name them. */
public final class GnarkFiles {
    private static final String REFUSAL = "this is one of gnark's files; only those of circom and snarkjs are read";

    private GnarkFiles() {}

    /**
     * Returns the file, unless it starts as gnark's proving key does: with the size of its domain, and that number's inverse.
     *
     * @throws InvalidInputException if it does
     */
    public static MemorySegment refuseProvingKey(MemorySegment file) {
        int each = Bn254.FR.byteLength(Encoding.BIG_ENDIAN);
        if (file.byteSize() >= Long.BYTES + each) {
            BigInteger size = new BigInteger(1, file.asSlice(0, Long.BYTES).toArray(JAVA_BYTE));
            BigInteger product = size.multiply(
                    new BigInteger(1, file.asSlice(Long.BYTES, each).toArray(JAVA_BYTE)));
            if (size.bitCount() == 1
                    && curves().anyMatch(
                                    curve -> curve.scalarField().reduce(product).isOne())) {
                throw new InvalidInputException(REFUSAL);
            }
        }
        return file;
    }

    /**
     * Returns the file, unless it starts with a point of G1, as gnark's verifying key and proof do. Text is not tried.
     *
     * @throws InvalidInputException if it does
     */
    public static byte[] refuseKeyOrProof(byte[] file) {
        boolean binary = IntStream.range(0, Math.min(file.length, 64))
                        .filter(i -> file[i] < 0)
                        .count()
                > 8;
        if (binary
                && curves().anyMatch(curve -> startsWithPoint(file, curve, Encoding.GNARK)
                        || startsWithPoint(file, curve, Encoding.BIG_ENDIAN))) {
            throw new InvalidInputException(REFUSAL);
        }
        return file;
    }

    private static Stream<Curve> curves() {
        return Stream.of(Bn254.G1, Bls12381.G1);
    }

    private static boolean startsWithPoint(byte[] file, Curve curve, Encoding encoding) {
        try {
            return !curve.fromBytes(Arrays.copyOf(file, curve.byteLength(encoding)), encoding)
                    .isInfinity();
        } catch (InvalidInputException _) {
            return false;
        }
    }
}
