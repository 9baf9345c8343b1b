package io.fieldforge.hash;

import io.fieldforge.InvalidInputException;
import io.fieldforge.compute.Scope;
import io.fieldforge.internal.arithmetic.digest.ByteFunction;
import io.fieldforge.internal.backend.HashOps;
import io.fieldforge.internal.compute.Operands;
import io.fieldforge.internal.compute.ScopeState;
import io.fieldforge.internal.driver.Span;
import java.lang.foreign.MemorySegment;

/** A hash from bytes to 32 bytes. */
public enum ByteHash {
    /** Ethereum's Keccak-256, which is padded otherwise than SHA3-256. */
    KECCAK_256(ByteFunction.KECCAK_256),
    /** SHA-256. */
    SHA_256(ByteFunction.SHA_256);

    private final ByteFunction function;

    ByteHash(ByteFunction function) {
        this.function = function;
    }

    /** Returns the digest of one message, on the host. */
    public byte[] hash(byte[] message) {
        return function.hash(message);
    }

    /**
     * Returns the digests of equally long messages, one after another, from the scope's device.
     *
     * @param messages one message after another
     * @param length the bytes of each
     * @throws InvalidInputException if the length is not positive, or the bytes are not a whole number of messages
     */
    public byte[] hashAll(Scope scope, byte[] messages, int length) {
        int count = (int) Operands.rows(messages.length, length);
        byte[] digests = Operands.newBytes(count, ByteFunction.DIGEST_BYTES);
        int words = Math.ceilDiv(length, Integer.BYTES);
        byte[] aligned =
                length % Integer.BYTES == 0 ? messages : Operands.newBytes((long) count * words, Integer.BYTES);
        for (int i = 0; i < count && length % Integer.BYTES != 0; i++) {
            System.arraycopy(messages, i * length, aligned, i * words * Integer.BYTES, length);
        }
        if (count > 0) {
            ScopeState.of(scope).run(call -> {
                Span in = call.temporary().allocate((long) count * words, Integer.BYTES);
                Span out = call.temporary().allocate(count, ByteFunction.DIGEST_BYTES);
                call.stream().upload(in, MemorySegment.ofArray(aligned));
                call.stream().hashes().digest(function, out, 1, HashOps.Table.ofRows(in, words), length);
                call.stream().download(MemorySegment.ofArray(digests), out);
            });
        }
        return digests;
    }

    ByteFunction function() {
        return function;
    }
}
