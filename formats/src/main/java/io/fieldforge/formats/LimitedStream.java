package io.fieldforge.formats;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Fails once more than a limit has been read, for a pipe, whose size is not known ahead. */
final class LimitedStream extends FilterInputStream {
    private final String refusal;
    private long left;

    LimitedStream(InputStream source, long limit, String refusal) {
        super(source);
        this.left = limit;
        this.refusal = refusal;
    }

    @Override
    public int read() throws IOException {
        int value = in.read();
        count(value < 0 ? 0 : 1);
        return value;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        int count = in.read(target, offset, length);
        count(Math.max(0, count));
        return count;
    }

    private void count(int bytes) throws IOException {
        left -= bytes;
        if (left < 0) {
            throw new IOException(refusal);
        }
    }
}
