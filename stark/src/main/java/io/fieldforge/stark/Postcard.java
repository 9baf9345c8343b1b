package io.fieldforge.stark;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fieldforge.InvalidInputException;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The type of a value in serde's postcard form, which has no names or tags. It turns such bytes into the tree that serde's JSON has, and back, so
 * one reader and one writer of proofs serve both forms.
 */
sealed interface Postcard {
    /** Lengths and sizes take seven bits in each byte, lowest first. The top bit says that more follow. */
    int VARINT_BITS = 7;

    int MORE = 1 << VARINT_BITS;

    void write(JsonNode value, ByteArrayOutputStream out);

    JsonNode read(Source in);

    default byte[] toBytes(JsonNode value) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        write(value, out);
        return out.toByteArray();
    }

    /** Reads hostile bytes, whose lists may have so many items in all. */
    default JsonNode fromBytes(byte[] bytes, long mostItems) {
        Source in = new Source(ByteBuffer.wrap(bytes), mostItems);
        JsonNode value = read(in);
        if (in.bytes.hasRemaining()) {
            throw in.refusal("its end");
        }
        return value;
    }

    /** The bytes that are left, and the items that their lists may still have. */
    final class Source {
        private final ByteBuffer bytes;
        private long items;

        private Source(ByteBuffer bytes, long items) {
            this.bytes = bytes;
            this.items = items;
        }

        private int nextByte() {
            if (!bytes.hasRemaining()) {
                throw refusal("more bytes");
            }
            return Byte.toUnsignedInt(bytes.get());
        }

        /** Only the shortest form of a number is taken, so that a proof has one encoding. */
        private int nextVarint() {
            long value = 0;
            for (int shift = 0; shift < Integer.SIZE; shift += VARINT_BITS) {
                int next = nextByte();
                value |= (long) (next % MORE) << shift;
                if (next < MORE && (next > 0 || shift == 0) && value <= Integer.MAX_VALUE) {
                    return (int) value;
                }
                if (next < MORE) {
                    break;
                }
            }
            throw refusal("a number under 2^31, in its shortest form");
        }

        private InvalidInputException refusal(String wanted) {
            return new InvalidInputException("after " + bytes.position() + " bytes of the proof: expected " + wanted);
        }
    }

    /** An unsigned integer of up to four bytes, lowest first. */
    record Word(int bytes) implements Postcard {
        @Override
        public void write(JsonNode value, ByteArrayOutputStream out) {
            ByteBuffer word = ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
            out.write(word.putInt(value.intValue()).array(), 0, bytes);
        }

        @Override
        public JsonNode read(Source in) {
            int word = 0;
            for (int i = 0; i < bytes; i++) {
                word |= in.nextByte() << (Byte.SIZE * i);
            }
            return IntNode.valueOf(word);
        }
    }

    /** A usize. */
    record Size() implements Postcard {
        @Override
        public void write(JsonNode value, ByteArrayOutputStream out) {
            int rest = value.intValue();
            for (; Integer.compareUnsigned(rest, MORE) >= 0; rest >>>= VARINT_BITS) {
                out.write(rest | MORE);
            }
            out.write(rest);
        }

        @Override
        public JsonNode read(Source in) {
            return IntNode.valueOf(in.nextVarint());
        }
    }

    /** A byte that is 0 for null, or 1 before the value. */
    record Option(Postcard value) implements Postcard {
        @Override
        public void write(JsonNode node, ByteArrayOutputStream out) {
            out.write(node.isNull() ? 0 : 1);
            if (!node.isNull()) {
                value.write(node, out);
            }
        }

        @Override
        public JsonNode read(Source in) {
            return switch (in.nextByte()) {
                case 0 -> NullNode.getInstance();
                case 1 -> value.read(in);
                default -> throw in.refusal("0 or 1");
            };
        }
    }

    /** So many items, with no length before them. */
    record Array(int length, Postcard item) implements Postcard {
        @Override
        public void write(JsonNode value, ByteArrayOutputStream out) {
            if (value.size() != length) {
                throw new InvalidInputException(
                        "postcard has room for " + length + " values here, and the proof has " + value.size());
            }
            value.forEach(each -> item.write(each, out));
        }

        @Override
        public JsonNode read(Source in) {
            ArrayNode items = JsonNodeFactory.instance.arrayNode(length);
            for (int i = 0; i < length; i++) {
                items.add(item.read(in));
            }
            return items;
        }
    }

    /** A length, and then the items. */
    record Vec(Postcard item) implements Postcard {
        @Override
        public void write(JsonNode value, ByteArrayOutputStream out) {
            new Size().write(IntNode.valueOf(value.size()), out);
            value.forEach(each -> item.write(each, out));
        }

        @Override
        public JsonNode read(Source in) {
            int length = in.nextVarint();
            in.items -= length;
            if (length > in.bytes.remaining() || in.items < 0) {
                throw in.refusal("a list that a proof can hold, not one of " + length + " items");
            }
            return new Array(length, item).read(in);
        }
    }

    /** The fields in their order. Type markers take no bytes, and are left out. */
    record Struct(List<Map.Entry<String, Postcard>> fields) implements Postcard {
        Struct() {
            this(List.of());
        }

        Struct with(String name, Postcard type) {
            return new Struct(Stream.concat(fields.stream(), Stream.of(Map.entry(name, type)))
                    .toList());
        }

        @Override
        public void write(JsonNode value, ByteArrayOutputStream out) {
            fields.forEach(field -> field.getValue().write(value.path(field.getKey()), out));
        }

        @Override
        public JsonNode read(Source in) {
            ObjectNode value = JsonNodeFactory.instance.objectNode();
            fields.forEach(field -> value.set(field.getKey(), field.getValue().read(in)));
            return value;
        }
    }
}
