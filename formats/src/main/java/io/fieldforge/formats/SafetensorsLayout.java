package io.fieldforge.formats;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fieldforge.InvalidInputException;
import io.fieldforge.json.JsonReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;

/** A .safetensors file: the length of a header in 8 bytes, that header as a JSON object with a key for each tensor, and the entries. */
final class SafetensorsLayout {
    /** The format's own limit. */
    private static final int MAX_HEADER_BYTES = 100_000_000;

    private static final JsonReader HEADERS = new JsonReader(
            JsonReader.limits(3, MAX_HEADER_BYTES)
                    .maxNumberLength(Numbers.MAX_LENGTH)
                    .maxTokenCount(1 << 22),
            "the header is past a limit: a depth of 3, or 2^22 tokens");

    private final ObjectNode header;
    private final MemorySegment data;

    SafetensorsLayout(MemorySegment file) {
        long length = file.byteSize() > Long.BYTES
                ? file.get(ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN), 0)
                : 0;
        if (length < 2
                || length > Math.min(MAX_HEADER_BYTES, file.byteSize() - Long.BYTES)
                || file.get(ValueLayout.JAVA_BYTE, Long.BYTES) != '{') {
            throw new InvalidInputException(
                    "this is neither a .npy nor a whole .safetensors file; unpack a .npz, and convert a .pt");
        }
        try {
            header = (ObjectNode) HEADERS.tree(InputFile.reader(
                    new ByteArrayInputStream(file.asSlice(Long.BYTES, length).toArray(ValueLayout.JAVA_BYTE))));
        } catch (IOException _) {
            throw new InvalidInputException("the header is not UTF-8 text");
        }
        header.remove("__metadata__");
        data = file.asSlice(Long.BYTES + length);
    }

    List<String> names() {
        return header.propertyStream().map(Map.Entry::getKey).sorted().toList();
    }

    StoredTensor tensor(String name) {
        JsonNode entry = header.path(name);
        if (entry.isMissingNode()) {
            throw new InvalidInputException("it has no tensor " + Numbers.quoted(name));
        }
        JsonNode shape = entry.path("shape");
        JsonNode offsets = entry.path("data_offsets");
        if (!shape.isArray()
                || !shape.valueStream().allMatch(JsonNode::isInt)
                || !offsets.isArray()
                || offsets.size() != 2
                || !offsets.valueStream().allMatch(offset -> offset.isInt() || offset.isLong())) {
            throw new InvalidInputException(
                    "the tensor " + Numbers.quoted(name) + " needs a shape and two offsets, all integers");
        }
        long from = offsets.get(0).asLong();
        long to = offsets.get(1).asLong();
        if (from < 0 || from > to || to > data.byteSize()) {
            throw new InvalidInputException(
                    "the tensor " + Numbers.quoted(name) + " lies outside the file, which may be cut short");
        }
        String type = entry.path("dtype").asText();
        return new StoredTensor(
                StoredTensor.Type.named(type)
                        .orElseThrow(() -> new InvalidInputException("the type " + Numbers.quoted(type) + " is none of "
                                + List.of(StoredTensor.Type.values()))),
                ByteOrder.LITTLE_ENDIAN,
                shape.valueStream().map(JsonNode::asInt).toList(),
                false,
                data.asSlice(from, to - from));
    }
}
