package io.fieldforge.kzg;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.PrimeField;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;

/** The first powers of a ceremony in snarkjs's .ptau form, in Montgomery form. The rest of the file is skipped, or not read at all. */
record PtauFile(MemorySegment g1, MemorySegment g2) {
    private static final byte[] TAG = "ptau".getBytes(UTF_8);
    private static final int HEADER = 1;
    private static final int POWERS_IN_G1 = 2;
    private static final int POWERS_IN_G2 = 3;
    private static final int PIECE_BYTES = 1 << 24;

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
        Map<Integer, Long> wanted = Map.of(
                HEADER,
                Integer.BYTES + (long) each,
                POWERS_IN_G1,
                2 * g1Count * each,
                POWERS_IN_G2,
                4 * g2Count * each);
        Map<Integer, MemorySegment> found = new HashMap<>();
        try {
            ByteBuffer start =
                    take(stream, TAG.length + 2 * Integer.BYTES).asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
            if (start.getInt(TAG.length) != 1) {
                throw new InvalidInputException(
                        "this .ptau file has version " + start.getInt(TAG.length) + ", and the newest known is 1");
            }
            long unread = 0;
            while (found.size() < wanted.size()) {
                stream.skipNBytes(unread);
                ByteBuffer head =
                        take(stream, Integer.BYTES + Long.BYTES).asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
                int section = head.getInt();
                long size = head.getLong();
                if (size < 0 || found.containsKey(section)) {
                    throw new InvalidInputException("the .ptau file is damaged at section " + section);
                }
                long taken = Math.min(size, wanted.getOrDefault(section, 0L));
                if (wanted.containsKey(section)) {
                    found.put(section, take(stream, taken));
                }
                unread = size - taken;
            }
        } catch (EOFException _) {
            throw new InvalidInputException("the .ptau file is truncated, or lacks its header or its powers");
        }
        byte[] modulus = base.element(-1).toBytes(Encoding.LITTLE_ENDIAN);
        modulus[0]++;
        byte[] header = Objects.requireNonNull(found.get(HEADER)).toArray(JAVA_BYTE);
        if (header.length < Integer.BYTES
                || !Arrays.equals(modulus, Arrays.copyOfRange(header, Integer.BYTES, header.length))) {
            throw new InvalidInputException("the ceremony is not on " + pairing.g1());
        }
        return new PtauFile(
                Objects.requireNonNull(found.get(POWERS_IN_G1)), Objects.requireNonNull(found.get(POWERS_IN_G2)));
    }

    /** Memory is taken only for bytes that have come, whatever size the file claims. */
    private static MemorySegment take(InputStream stream, long bytes) throws IOException {
        Queue<byte[]> pieces = new ArrayDeque<>();
        for (long done = 0; done < bytes; done += PIECE_BYTES) {
            int length = (int) Math.min(PIECE_BYTES, bytes - done);
            byte[] piece = stream.readNBytes(length);
            if (piece.length < length) {
                throw new EOFException();
            }
            pieces.add(piece);
        }
        MemorySegment all = Arena.ofAuto().allocate(bytes);
        for (long done = 0; done < bytes; done += PIECE_BYTES) {
            byte[] piece = pieces.remove();
            MemorySegment.copy(piece, 0, all, JAVA_BYTE, done, piece.length);
        }
        return all;
    }
}
