package io.fieldforge.kzg;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.spi.sections.Sections;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Map;

/** The first powers of a ceremony in snarkjs's .ptau form, in Montgomery form. The rest of the file is skipped, or not read at all. */
record PtauFile(MemorySegment g1, MemorySegment g2) {
    private static final byte[] TAG = "ptau".getBytes(UTF_8);
    private static final int HEADER = 1;
    private static final int POWERS_IN_G1 = 2;
    private static final int POWERS_IN_G2 = 3;

    /** It leaves the stream where it was. */
    static boolean isNext(PushbackInputStream stream) throws IOException {
        byte[] start = stream.readNBytes(TAG.length);
        stream.unread(start);
        return Arrays.equals(start, TAG);
    }

    /** At most that many points of each curve. */
    static PtauFile read(InputStream stream, Pairing pairing, long g1Count, long g2Count) throws IOException {
        PrimeField base = pairing.g1().baseField().primeField();
        int each = base.byteLength(Encoding.MONTGOMERY);
        Sections file = new Sections(
                stream,
                "ptau",
                1,
                Map.of(HEADER, 1024L, POWERS_IN_G1, 2 * g1Count * each, POWERS_IN_G2, 4 * g2Count * each));
        if (!file.open(HEADER).modulus().equals(base.modulus())) {
            throw new InvalidInputException("the ceremony is not on " + pairing.g1());
        }
        return new PtauFile(file.whole(POWERS_IN_G1), file.whole(POWERS_IN_G2));
    }
}
