package io.fieldforge.cli.files;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** JSON files, with the limits that all of them share. */
public final class Json {
    private static final int MAX_DEPTH = 8;
    private static final int MAX_STRING = 8192;
    /** A blob's hex fits, and so does the longest expression, which has a message of its own just past its limit. */
    private static final int MAX_LONG_STRING = 2 << 20;

    private static final long MAX_DOCUMENT_BYTES = 256 << 20;
    private static final long MAX_TOKENS = 1 << 19;
    private static final JsonMapper DOCUMENTS = new JsonMapper(factory(limits().maxStringLength(MAX_LONG_STRING)
            .maxDocumentLength(MAX_DOCUMENT_BYTES)
            .maxTokenCount(MAX_TOKENS)));
    private static final JsonFactory NUMBERS = factory(limits());

    /** A top-level value, and the line on which it starts. */
    public record Document(JsonNode value, int line) {}

    private Json() {}

    public static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    public static String hex(byte[] bytes) {
        return "0x" + HexFormat.of().formatHex(bytes);
    }

    /** The values of a file, one after another. */
    public static List<Document> readAll(InputFile file) {
        return file.read(stream -> readAll(file, stream));
    }

    static List<Document> readAll(InputFile file, InputStream stream) throws IOException {
        List<Document> documents = new ArrayList<>();
        try (JsonParser json = DOCUMENTS.createParser(InputFile.reader(stream))) {
            while (json.nextToken() != null) {
                int line = json.currentTokenLocation().getLineNr();
                documents.add(new Document(DOCUMENTS.readTree(json), line));
            }
        } catch (JsonProcessingException e) {
            throw file.refusal(lineOf(e), describe(e));
        }
        if (documents.isEmpty()) {
            throw file.refusal("it is empty, and should hold JSON");
        }
        return documents;
    }

    public static JsonNode read(InputFile file) {
        List<Document> documents = readAll(file);
        if (documents.size() > 1) {
            throw file.refusal(documents.get(1).line, "there is more after the JSON value");
        }
        return documents.getFirst().value;
    }

    public static void writeLines(List<JsonNode> values, OutputStream out) throws IOException {
        for (JsonNode value : values) {
            out.write(DOCUMENTS.writeValueAsBytes(value));
            out.write('\n');
        }
    }

    public static void writePretty(JsonNode value, OutputStream out) throws IOException {
        out.write(DOCUMENTS.writerWithDefaultPrettyPrinter().writeValueAsBytes(value));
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
        String digits = word.regionMatches(true, 0, "0x", 0, 2) ? word.substring(2) : word;
        return digits.length() == 2 * length && digits.chars().allMatch(HexFormat::isHexDigit)
                ? Optional.of(HexFormat.of().parseHex(digits))
                : Optional.empty();
    }

    static JsonParser numbersParser(Reader reader) throws IOException {
        return NUMBERS.createParser(reader);
    }

    static int lineOf(JsonProcessingException failure) {
        return failure.getLocation() == null
                ? 1
                : Math.max(1, failure.getLocation().getLineNr());
    }

    /** Less the parser's hints about its own settings, and less a word that it quotes, which may be a secret. */
    static String describe(JsonProcessingException failure) {
        return "not valid JSON: "
                + failure.getOriginalMessage()
                        .replaceAll(", from `[^`]*`| \\((start marker|for \\w+ starting) at .*|(?<=token) '.*?'", "")
                        .replaceAll("\\p{C}", "?");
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

    private static StreamReadConstraints.Builder limits() {
        return StreamReadConstraints.builder()
                .maxNestingDepth(MAX_DEPTH)
                .maxStringLength(MAX_STRING)
                .maxNumberLength(Numbers.MAX_LENGTH);
    }

    private static JsonFactory factory(StreamReadConstraints.Builder limits) {
        return JsonFactory.builder()
                .streamReadConstraints(limits.build())
                .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .enable(JsonReadFeature.ALLOW_YAML_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
                .build();
    }
}
