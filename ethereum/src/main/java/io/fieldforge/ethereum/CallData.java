package io.fieldforge.ethereum;

import io.fieldforge.InvalidInputException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/** The input of a precompile, read from front to back. Past its end it has zeros, as the EVM's call data has. */
final class CallData {
    /** An EVM word. */
    static final int WORD = 32;

    private final byte[] bytes;
    private int at;

    CallData(byte[] bytes) {
        this.bytes = bytes;
    }

    int length() {
        return bytes.length;
    }

    /** Throws unless there are exactly so many bytes. */
    CallData exactly(int length) {
        if (bytes.length != length) {
            throw new InvalidInputException("the input has " + bytes.length + " bytes, and must have " + length);
        }
        return this;
    }

    /** Throws unless the input is whole records. Returns, for each of their parts, that part of all records, one after another. */
    List<byte[]> columns(int firstBytes, int secondBytes) {
        int each = firstBytes + secondBytes;
        if (bytes.length % each != 0) {
            throw new InvalidInputException(
                    "the input has " + bytes.length + " bytes, which is no multiple of " + each);
        }
        ByteBuffer first = ByteBuffer.allocate(bytes.length / each * firstBytes);
        ByteBuffer second = ByteBuffer.allocate(bytes.length / each * secondBytes);
        for (int start = 0; start < bytes.length; start += each) {
            first.put(bytes, start, firstBytes);
            second.put(bytes, start + firstBytes, secondBytes);
        }
        return List.of(first.array(), second.array());
    }

    CallData notEmpty() {
        if (bytes.length == 0) {
            throw new InvalidInputException("the input is empty");
        }
        return this;
    }

    byte[] next(int length) {
        int start = Math.min(at, bytes.length);
        at += length;
        return Arrays.copyOfRange(bytes, start, start + length);
    }

    BigInteger nextWord() {
        return new BigInteger(1, next(WORD));
    }

    static byte[] wordOf(boolean truth) {
        byte[] word = new byte[WORD];
        word[WORD - 1] = (byte) (truth ? 1 : 0);
        return word;
    }
}
