package io.fieldforge.circom.ceremony;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Point;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** BLAKE2b with 64 bytes of output and no key (RFC 7693), which the JDK lacks. snarkjs chains contributions with it. */
public final class Blake2b {
    public static final int DIGEST_BYTES = 64;

    /** An unfinished hash in a file: the block, the state, the bytes before the block and those in it, and a spare word. */
    static final int STATE_BYTES = 216;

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
    private final long[] v = new long[16];
    private final long[] words = new long[16];
    private long length;

    public Blake2b() {
        state[0] ^= 0x0101_0000 | DIGEST_BYTES;
    }

    /** Takes up a hash from its {@link #saved} state. */
    static Blake2b resumed(byte[] saved) {
        Blake2b hash = new Blake2b();
        LongBuffer rest = ByteBuffer.wrap(saved, BLOCK_BYTES, STATE_BYTES - BLOCK_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .asLongBuffer()
                .get(hash.state);
        hash.length = rest.get();
        long waiting = rest.get();
        if (waiting < 0 || waiting > BLOCK_BYTES) {
            throw new InvalidInputException("its partial hash is damaged");
        }
        return hash.update(Arrays.copyOf(saved, (int) waiting));
    }

    byte[] saved() {
        ByteBuffer saved =
                ByteBuffer.allocate(STATE_BYTES).order(ByteOrder.LITTLE_ENDIAN).put(block.array());
        saved.asLongBuffer().put(state).put(length - block.position()).put(block.position());
        return saved.array();
    }

    public Blake2b update(byte[] bytes) {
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
    public Blake2b update(List<Point> points) {
        points.forEach(point -> update(point.toBytes(Encoding.EVM)));
        return this;
    }

    /** Ends the hash. */
    public byte[] digest() {
        block.put(new byte[block.remaining()]);
        compress(true);
        byte[] digest = new byte[DIGEST_BYTES];
        ByteBuffer.wrap(digest).order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().put(state);
        return digest;
    }

    private void compress(boolean last) {
        Arrays.setAll(words, i -> block.getLong(Long.BYTES * i));
        System.arraycopy(state, 0, v, 0, state.length);
        System.arraycopy(START, 0, v, state.length, START.length);
        v[12] ^= length;
        v[14] ^= last ? -1 : 0;
        for (int round = 0; round < ROUNDS; round++) {
            long order = ORDERS[round % ORDERS.length];
            // The four columns of the 4 by 4 words, and then the four diagonals.
            mix(0, 4, 8, 12, order >>> 56);
            mix(1, 5, 9, 13, order >>> 48);
            mix(2, 6, 10, 14, order >>> 40);
            mix(3, 7, 11, 15, order >>> 32);
            mix(0, 5, 10, 15, order >>> 24);
            mix(1, 6, 11, 12, order >>> 16);
            mix(2, 7, 8, 13, order >>> 8);
            mix(3, 4, 9, 14, order);
        }
        Arrays.setAll(state, i -> state[i] ^ v[i] ^ v[i + state.length]);
        block.clear();
    }

    /** The lowest two hex digits of the order choose the block's words. */
    private void mix(int a, int b, int c, int d, long order) {
        long first = v[a] + v[b] + words[(int) (order >>> 4) & 15];
        long fourth = Long.rotateRight(v[d] ^ first, 32);
        long third = v[c] + fourth;
        long second = Long.rotateRight(v[b] ^ third, 24);
        v[a] = first + second + words[(int) order & 15];
        v[d] = Long.rotateRight(fourth ^ v[a], 16);
        v[c] = third + v[d];
        v[b] = Long.rotateRight(second ^ v[c], 63);
    }
}
