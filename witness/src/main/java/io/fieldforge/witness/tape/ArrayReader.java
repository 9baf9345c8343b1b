package io.fieldforge.witness.tape;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Reads what an {@link ArrayWriter} wrote. The cache has checked it. */
public final class ArrayReader {
    private final ByteBuffer bytes;

    public ArrayReader(byte[] bytes) {
        this.bytes = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    public int[] ints() {
        int[] values = new int[bytes.getInt() / Integer.BYTES];
        bytes.asIntBuffer().get(values);
        bytes.position(bytes.position() + Integer.BYTES * values.length);
        return values;
    }

    public <T> List<T> list(Supplier<T> reader) {
        List<T> items = new ArrayList<>();
        for (int left = ints()[0]; left > 0; left--) {
            items.add(reader.get());
        }
        return items;
    }

    BigInteger integer() {
        return new BigInteger(next());
    }

    String text() {
        return new String(next(), UTF_8);
    }

    private byte[] next() {
        byte[] next = new byte[bytes.getInt()];
        bytes.get(next);
        return next;
    }
}
