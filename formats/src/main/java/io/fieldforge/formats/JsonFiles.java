package io.fieldforge.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fieldforge.InvalidInputException;
import io.fieldforge.json.JsonReader;
import io.fieldforge.spi.Workers;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** JSON files, with the limits that all of them share. */
public final class JsonFiles {
    private static final int MAX_DEPTH = 8;
    private static final int MAX_STRING = 8192;
    /** A blob's hex fits, and so does the longest expression, which has a message of its own just past its limit. */
    private static final int MAX_LONG_STRING = 2 << 20;

    private static final long MAX_DOCUMENT_BYTES = 256 << 20;
    private static final long MAX_TOKENS = 1 << 19;
    private static final JsonReader DOCUMENTS = new JsonReader(
            JsonReader.limits(MAX_DEPTH, MAX_LONG_STRING)
                    .maxNumberLength(Numbers.MAX_LENGTH)
                    .maxDocumentLength(MAX_DOCUMENT_BYTES)
                    .maxTokenCount(MAX_TOKENS),
            "this JSON is past a limit: a depth of 8, 600 digits to a number, 2^21 characters to a string, 2^19 tokens or 256 MiB",
            JsonReader.Option.HAND_WRITTEN);

    /** For an array of numbers, which may be a trace. */
    static final JsonReader NUMBERS = new JsonReader(
            JsonReader.limits(MAX_DEPTH, MAX_STRING).maxNumberLength(Numbers.MAX_LENGTH),
            "this JSON is past a limit: a depth of 8, or 600 characters to a value",
            JsonReader.Option.HAND_WRITTEN,
            JsonReader.Option.SECRET);

    /** A top-level value, and the line on which it starts. */
    public record Document(JsonNode value, int line) {}

    private JsonFiles() {}

    /** Returns a new, empty object. */
    public static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    /** Returns the bytes as hex digits after 0x. */
    public static String hex(byte[] bytes) {
        return "0x" + HexFormat.of().formatHex(bytes);
    }

    /** Returns the values of a file, which follow one another. */
    public static List<Document> readAll(InputFile file) {
        return file.read(stream -> readAll(file, stream));
    }

    static List<Document> readAll(InputFile file, InputStream stream) throws IOException {
        List<Document> documents = new ArrayList<>();
        try {
            DOCUMENTS.read(InputFile.reader(stream), 1, json -> {
                while (json.nextToken() != null) {
                    int line = json.currentTokenLocation().getLineNr();
                    documents.add(new Document(JsonReader.treeAt(json), line));
                }
                return documents;
            });
        } catch (InvalidInputException e) {
            throw file.blamed(e);
        }
        if (documents.isEmpty()) {
            throw file.refusal("it is empty, and should hold JSON");
        }
        return documents;
    }

    /** Returns the one value of a file. */
    public static JsonNode read(InputFile file) {
        List<Document> documents = readAll(file);
        if (documents.size() > 1) {
            throw file.refusal(documents.get(1).line, "there is more after the JSON value");
        }
        return documents.getFirst().value;
    }

    /**
     * Writes each value on a line.
     *
     * @throws IOException if the stream fails
     */
    public static void writeLines(List<JsonNode> values, OutputStream out) throws IOException {
        for (int first = 0; first < values.size(); first += Workers.threads()) {
            List<JsonNode> some = values.subList(first, Math.min(values.size(), first + Workers.threads()));
            for (byte[] line :
                    Workers.map(some.size(), 1, i -> some.get(i).toString().getBytes(UTF_8))) {
                out.write(line);
                out.write('\n');
            }
        }
    }

    /**
     * Writes a value with indentation.
     *
     * @throws IOException if the stream fails
     */
    public static void writePretty(JsonNode value, OutputStream out) throws IOException {
        out.write(value.toPrettyString().getBytes(UTF_8));
        out.write('\n');
    }

    /** Where objects of hex strings, and of arrays of them, first differ from a file's. */
    public static Optional<String> firstDifference(List<JsonNode> results, InputFile file) {
        List<Document> expected = readAll(file);
        if (expected.size() != results.size()) {
            return Optional.of("the result has " + results.size() + " lines, not " + expected.size());
        }
        return IntStream.range(0, results.size())
                .boxed()
                .flatMap(i -> results.get(i)
                        .propertyStream()
                        .flatMap(entry -> differences(
                                "index " + i + ", " + entry.getKey(),
                                entry.getValue(),
                                expected.get(i).value.path(entry.getKey()))))
                .findFirst()
                .map(place -> "the result differs at " + place);
    }

    /** The bytes of hex digits, with or without 0x, if there are exactly {@code length}. */
    static Optional<byte[]> unhex(String word, int length) {
        int first = word.regionMatches(true, 0, "0x", 0, 2) ? 2 : 0;
        try {
            return word.length() == first + 2 * length
                    ? Optional.of(HexFormat.of().parseHex(word, first, word.length()))
                    : Optional.empty();
        } catch (NumberFormatException _) {
            return Optional.empty();
        }
    }

    private static Stream<String> differences(String place, JsonNode result, JsonNode expected) {
        if (result.isArray()) {
            return IntStream.range(0, Math.max(result.size(), expected.size()))
                    .boxed()
                    .flatMap(i -> differences(place + "[" + i + "]", result.path(i), expected.path(i)));
        }
        return result.isTextual() && result.asText().equalsIgnoreCase(expected.asText())
                ? Stream.of()
                : Stream.of(place);
    }
}
