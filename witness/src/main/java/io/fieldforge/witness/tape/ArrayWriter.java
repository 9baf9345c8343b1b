package io.fieldforge.witness.tape;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Writes arrays one after another, each after its length. A tape has millions of ints, which are copied in bulk. */
public final class ArrayWriter {
    private final List<ByteBuffer> parts = new ArrayList<>();

    public ArrayWriter ints(int... values) {
        room(Math.multiplyExact(Integer.BYTES, values.length)).asIntBuffer().put(values);
        return this;
    }

    public <T> ArrayWriter list(List<T> items, Consumer<T> writer) {
        ints(items.size());
        items.forEach(writer);
        return this;
    }

    ArrayWriter integer(BigInteger value) {
        return bytes(value.toByteArray());
    }

    ArrayWriter text(String text) {
        return bytes(text.getBytes(UTF_8));
    }

    public byte[] toBytes() {
        ByteBuffer all = ByteBuffer.allocate(
                parts.stream().mapToInt(ByteBuffer::capacity).reduce(0, Math::addExact));
        parts.forEach(part -> all.put(part.rewind()));
        return all.array();
    }

    private ArrayWriter bytes(byte[] bytes) {
        room(bytes.length).put(bytes);
        return this;
    }

    private ByteBuffer room(int bytes) {
        parts.add(ByteBuffer.allocate(Integer.BYTES + bytes).order(ByteOrder.LITTLE_ENDIAN));
        return parts.getLast().putInt(bytes);
    }
}
