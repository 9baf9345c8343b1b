package io.fieldforge.internal.arithmetic.digest;

import static java.lang.Long.rotateLeft;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Keccak-256 as Ethereum uses it: FIPS 202's permutation and sponge, with the first padding byte 0x01. */
public final class Keccak {
    public static final int RATE_BYTES = 136;
    private static final int ROUNDS = 24;
    private static final int SIDE = 5;
    private static final int WORDS = SIDE * SIDE;
    private static final long[] ROUND_CONSTANTS = roundConstants();

    /** Steps ρ and π take the word at one index, rotated left, to another. The word at (x, y) has the index x + 5y. */
    public record Move(int from, int to, int bits) {}

    private Keccak() {}

    static byte[] hash(byte[] message) {
        byte[] padded = Arrays.copyOf(message, (message.length / RATE_BYTES + 1) * RATE_BYTES);
        padded[message.length] = 1;
        padded[padded.length - 1] |= (byte) 0x80;
        LongBuffer words =
                ByteBuffer.wrap(padded).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
        long[] state = new long[WORDS];
        long[] spare = new long[WORDS];
        while (words.hasRemaining()) {
            for (int i = 0; i < RATE_BYTES / Long.BYTES; i++) {
                state[i] ^= words.get();
            }
            permute(state, spare);
        }
        byte[] digest = new byte[ByteFunction.DIGEST_BYTES];
        ByteBuffer.wrap(digest).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().put(state, 0, digest.length / Long.BYTES);
        return digest;
    }

    /** Bit 2^j − 1 of each is the next output of the register x⁸ + x⁶ + x⁵ + x⁴ + 1. */
    public static long[] roundConstants() {
        long[] constants = new long[ROUNDS];
        int register = 1;
        for (int step = 0; step < 7 * ROUNDS; step++) {
            constants[step / 7] |= (register & 1L) << ((1 << (step % 7)) - 1);
            register = (register << 1) ^ ((register >> 7) * 0x171);
        }
        return constants;
    }

    /** (x, y) goes to (y, 2x + 3y). Along that walk from (1, 0), the rotations are the triangular numbers. */
    public static List<Move> moves() {
        List<Move> moves = new ArrayList<>(List.of(new Move(0, 0, 0)));
        int from = 1;
        for (int step = 1; step < WORDS; step++) {
            int x = from % SIDE;
            int y = from / SIDE;
            int to = y + SIDE * ((2 * x + 3 * y) % SIDE);
            moves.add(new Move(from, to, step * (step + 1) / 2 % Long.SIZE));
            from = to;
        }
        return List.copyOf(moves);
    }

    /** The rounds take turns in writing to the state and to the spare array. */
    private static void permute(long[] state, long[] spare) {
        for (int round = 0; round < ROUNDS; round += 2) {
            round(spare, state, ROUND_CONSTANTS[round]);
            round(state, spare, ROUND_CONSTANTS[round + 1]);
        }
    }

    /** The {@link #moves} are written out, since the JIT keeps words in registers only where their indices are constants. */
    private static void round(long[] out, long[] in, long constant) {
        long d0 = parity(in, 4) ^ rotateLeft(parity(in, 1), 1);
        long d1 = parity(in, 0) ^ rotateLeft(parity(in, 2), 1);
        long d2 = parity(in, 1) ^ rotateLeft(parity(in, 3), 1);
        long d3 = parity(in, 2) ^ rotateLeft(parity(in, 4), 1);
        long d4 = parity(in, 3) ^ rotateLeft(parity(in, 0), 1);
        chi(
                out,
                0,
                in[0] ^ d0,
                rotateLeft(in[6] ^ d1, 44),
                rotateLeft(in[12] ^ d2, 43),
                rotateLeft(in[18] ^ d3, 21),
                rotateLeft(in[24] ^ d4, 14));
        chi(
                out,
                5,
                rotateLeft(in[3] ^ d3, 28),
                rotateLeft(in[9] ^ d4, 20),
                rotateLeft(in[10] ^ d0, 3),
                rotateLeft(in[16] ^ d1, 45),
                rotateLeft(in[22] ^ d2, 61));
        chi(
                out,
                10,
                rotateLeft(in[1] ^ d1, 1),
                rotateLeft(in[7] ^ d2, 6),
                rotateLeft(in[13] ^ d3, 25),
                rotateLeft(in[19] ^ d4, 8),
                rotateLeft(in[20] ^ d0, 18));
        chi(
                out,
                15,
                rotateLeft(in[4] ^ d4, 27),
                rotateLeft(in[5] ^ d0, 36),
                rotateLeft(in[11] ^ d1, 10),
                rotateLeft(in[17] ^ d2, 15),
                rotateLeft(in[23] ^ d3, 56));
        chi(
                out,
                20,
                rotateLeft(in[2] ^ d2, 62),
                rotateLeft(in[8] ^ d3, 55),
                rotateLeft(in[14] ^ d4, 39),
                rotateLeft(in[15] ^ d0, 41),
                rotateLeft(in[21] ^ d1, 2));
        out[0] ^= constant;
    }

    private static long parity(long[] in, int x) {
        return in[x] ^ in[x + 5] ^ in[x + 10] ^ in[x + 15] ^ in[x + 20];
    }

    private static void chi(long[] out, int row, long a, long b, long c, long d, long e) {
        out[row] = a ^ (~b & c);
        out[row + 1] = b ^ (~c & d);
        out[row + 2] = c ^ (~d & e);
        out[row + 3] = d ^ (~e & a);
        out[row + 4] = e ^ (~a & b);
    }
}
