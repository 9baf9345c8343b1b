package io.fieldforge.groth16;

import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Point;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** BLAKE2b with 64 bytes of output and no key (RFC 7693), which the JDK lacks. snarkjs chains a key's contributions with it. */
final class Blake2b {
    static final int DIGEST_BYTES = 64;

    private static final int BLOCK_BYTES = 128;
    private static final int ROUNDS = 12;

    /** The first 64 bits after the point of the square roots of the first primes. */
    private static final long[] START = IntStream.of(2, 3, 5, 7, 11, 13, 17, 19)
            .mapToLong(prime ->
                    BigInteger.valueOf(prime).shiftLeft(2 * Long.SIZE).sqrt().longValue())
            .toArray();

    /** The order in which each round takes a block's words, a hex digit for each. */
    private static final long[] ORDERS = {
        0x0123456789abcdefL, 0xea489fd61c02b753L, 0xb8c052fdae367194L, 0x7931dcbe265a40f8L, 0x905724afe1bc683dL,
        0x2c6a0b834d75fe19L, 0xc51fed4a0763928bL, 0xdb7ec13950f4862aL, 0x6fe9b308c2d714a5L, 0xa2847615fb9e3cd0L
    };

    private final long[] state = START.clone();
    private final ByteBuffer block = ByteBuffer.allocate(BLOCK_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    private long length;

    Blake2b() {
        state[0] ^= 0x0101_0000 | DIGEST_BYTES;
    }

    Blake2b update(byte[] bytes) {
        for (int done = 0; done < bytes.length; ) {
            // A full block waits, since the last one is marked.
            if (!block.hasRemaining()) {
                compress(false);
            }
            int more = Math.min(block.remaining(), bytes.length - done);
            block.put(bytes, done, more);
            done += more;
            length += more;
        }
        return this;
    }

    /** Big-endian, with c1 before c0, as snarkjs hashes points. */
    Blake2b update(List<Point> points) {
        points.forEach(point -> update(point.toBytes(Encoding.EVM)));
        return this;
    }

    byte[] digest() {
        block.put(new byte[block.remaining()]);
        compress(true);
        byte[] digest = new byte[DIGEST_BYTES];
        ByteBuffer.wrap(digest).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().put(state);
        return digest;
    }

    private void compress(boolean last) {
        long[] v = Arrays.copyOf(state, 16);
        System.arraycopy(START, 0, v, state.length, START.length);
        v[12] ^= length;
        v[14] ^= last ? -1 : 0;
        for (int round = 0; round < ROUNDS; round++) {
            long order = ORDERS[round % ORDERS.length];
            // The four columns of the 4 by 4 words, and then the four diagonals.
            for (int step = 0; step < 8; step++, order <<= 8) {
                int a = step % 4;
                int slant = step / 4;
                int b = 4 + (a + slant) % 4;
                int c = 8 + (a + 2 * slant) % 4;
                int d = 12 + (a + 3 * slant) % 4;
                for (int half = 0; half < 2; half++) {
                    v[a] += v[b] + block.getLong(Long.BYTES * (int) (order << (4 * half) >>> 60));
                    v[d] = Long.rotateRight(v[d] ^ v[a], half == 0 ? 32 : 16);
                    v[c] += v[d];
                    v[b] = Long.rotateRight(v[b] ^ v[c], half == 0 ? 24 : 63);
                }
            }
        }
        Arrays.setAll(state, i -> state[i] ^ v[i] ^ v[i + state.length]);
        block.clear();
    }
}
