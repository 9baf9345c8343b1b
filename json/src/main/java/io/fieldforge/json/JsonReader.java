package io.fieldforge.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.fieldforge.InvalidInputException;
import java.io.IOException;
import java.io.PushbackReader;
import java.io.Reader;
import java.util.Objects;
import java.util.Set;

/**
 * Reads JSON from anyone, within limits. A key that appears twice is refused, a byte-order mark is passed over, and the source is left
 * open. A failure becomes an {@link InvalidInputException} that starts with "line N: ". Thread-safe.
 */
public final class JsonReader {
    private static final int BYTE_ORDER_MARK = 0xfeff;

    private final JsonFactory factory;
    private final Set<Option> options;
    private final String excess;

    public enum Option {
        /** Comments after # and a comma after the last item are taken, as people write them. */
        HAND_WRITTEN,

        /** A refusal quotes nothing of the text but a key. */
        SECRET
    }

    /** Takes the tokens of a text. */
    public interface Parsing<T> {
        T from(JsonParser json) throws IOException;
    }

    /** A mapper takes a fifth of a second to load, and only trees need one. */
    private static final class Trees {
        static final JsonMapper MAPPER = new JsonMapper();
    }

    /** {@code excess} is the refusal of a text that is past a limit. */
    public JsonReader(StreamReadConstraints.Builder limits, String excess, Option... options) {
        this.options = Set.of(options);
        this.excess = excess;
        boolean lenient = this.options.contains(Option.HAND_WRITTEN);
        factory = JsonFactory.builder()
                .streamReadConstraints(limits.build())
                .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
                .configure(JsonReadFeature.ALLOW_YAML_COMMENTS, lenient)
                .configure(JsonReadFeature.ALLOW_TRAILING_COMMA, lenient)
                .build();
    }

    /** Limits to which more can be added. The length is that of a string or a number. */
    public static StreamReadConstraints.Builder limits(int depth, int length) {
        return StreamReadConstraints.builder()
                .maxNestingDepth(depth)
                .maxStringLength(length)
                .maxNumberLength(length);
    }

    /** The value at which a parser stands, or else its next one. */
    public static JsonNode treeAt(JsonParser json) throws IOException {
        return Objects.requireNonNullElse(Trees.MAPPER.<JsonNode>readTree(json), MissingNode.getInstance());
    }

    /** The one value of a text. */
    public JsonNode tree(Reader text) throws IOException {
        return read(text, 1, json -> {
            JsonNode value = treeAt(json);
            requireEnd(json);
            return value;
        });
    }

    public static void requireEnd(JsonParser json) throws IOException {
        if (json.nextToken() != null) {
            throw new JsonParseException(json, "there is more after the first value");
        }
    }

    /** Parses a text that starts in that line of its file. */
    public <T> T read(Reader text, int firstLine, Parsing<T> parsing) throws IOException {
        PushbackReader start = new PushbackReader(text);
        int first = start.read();
        if (first >= 0 && first != BYTE_ORDER_MARK) {
            start.unread(first);
        }
        try (JsonParser json = factory.createParser(start)) {
            try {
                return parsing.from(json);
            } catch (JsonProcessingException e) {
                JsonLocation place = Objects.requireNonNullElse(e.getLocation(), json.currentLocation());
                throw new InvalidInputException(
                        "line " + (firstLine - 1 + Math.max(1, place.getLineNr())) + ": " + describe(e, place));
            }
        }
    }

    private String describe(JsonProcessingException failure, JsonLocation place) {
        if (failure instanceof StreamConstraintsException) {
            return excess;
        }
        String message = failure.getOriginalMessage();
        if (options.contains(Option.SECRET) && !message.startsWith("Duplicate field")) {
            return "not valid JSON at column " + place.getColumnNr();
        }
        // The parser's hints about its own settings are of no use to anyone.
        return "not valid JSON: "
                + message.replaceAll(": enable `.*|, from `[^`]*`| \\((start marker|for \\w+ starting) at .*", "")
                        .replaceAll("\\p{C}", "?");
    }
}
