package io.fieldforge.internal.arithmetic.digest;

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
    private static final List<Move> MOVES = moves();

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
        while (words.hasRemaining()) {
            for (int i = 0; i < RATE_BYTES / Long.BYTES; i++) {
                state[i] ^= words.get();
            }
            permute(state);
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

    private static void permute(long[] state) {
        long[] parities = new long[SIDE];
        long[] moved = new long[WORDS];
        for (long constant : ROUND_CONSTANTS) {
            for (int x = 0; x < SIDE; x++) {
                parities[x] = state[x] ^ state[x + 5] ^ state[x + 10] ^ state[x + 15] ^ state[x + 20];
            }
            for (int x = 0; x < SIDE; x++) {
                long change = parities[(x + 4) % SIDE] ^ Long.rotateLeft(parities[(x + 1) % SIDE], 1);
                for (int row = 0; row < WORDS; row += SIDE) {
                    state[row + x] ^= change;
                }
            }
            for (Move move : MOVES) {
                moved[move.to] = Long.rotateLeft(state[move.from], move.bits);
            }
            for (int row = 0; row < WORDS; row += SIDE) {
                for (int x = 0; x < SIDE; x++) {
                    state[row + x] = moved[row + x] ^ (~moved[row + (x + 1) % SIDE] & moved[row + (x + 2) % SIDE]);
                }
            }
            state[0] ^= constant;
        }
    }
}
