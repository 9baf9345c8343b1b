package io.fieldforge.groth16;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.QuadraticField;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Elements and points in snarkjs's JSON: decimal strings, and projective coordinates whose last is 1, or 0 for infinity. */
final class SnarkJson {
    private static final int MAX_DEPTH = 8;
    private static final int MAX_DIGITS = 200;
    private static final int MAX_TOKENS = 1 << 19;
    private static final String PROTOCOL = "groth16";
    /** It takes a fifth of a second to load, and only reading needs it. */
    private static final class Reading {
        static final JsonMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                        .streamReadConstraints(StreamReadConstraints.builder()
                                .maxNestingDepth(MAX_DEPTH)
                                .maxStringLength(MAX_DIGITS)
                                .maxNumberLength(MAX_DIGITS)
                                .maxTokenCount(MAX_TOKENS)
                                .build())
                        .build())
                .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .build();
    }

    private SnarkJson() {}

    static JsonNode parse(String json) {
        try {
            return Reading.MAPPER.readTree(json.replaceFirst("^\\x{feff}", ""));
        } catch (JsonProcessingException e) {
            throw new InvalidInputException(
                    "line " + (e.getLocation() == null ? 1 : e.getLocation().getLineNr()) + ": not valid JSON: "
                            + e.getOriginalMessage()
                                    .replaceAll(": enable `.*|, from `[^`]*`", "")
                                    .replaceAll("\\p{C}", "?"));
        }
    }

    static JsonNode object(String json) {
        JsonNode object = parse(json);
        if (!object.isObject() || !object.path("protocol").asText(PROTOCOL).equals(PROTOCOL)) {
            throw new InvalidInputException("expected a JSON object whose protocol is groth16");
        }
        return object;
    }

    static Pairing pairing(JsonNode object) {
        return KnownCurve.named(object.path("curve").asText()).pairing();
    }

    static <T> List<T> each(String what, JsonNode array, Function<JsonNode, T> read) {
        if (!array.isArray()) {
            throw new InvalidInputException(what + " must be a JSON array");
        }
        return IntStream.range(0, array.size())
                .mapToObj(i -> named(what + " at index " + i, () -> read.apply(array.get(i))))
                .toList();
    }

    static FieldElement element(Field field, JsonNode node) {
        if (field instanceof QuadraticField extension && node.isArray() && node.size() == 2) {
            return extension.element(
                    element(field.primeField(), node.get(0)), element(field.primeField(), node.get(1)));
        }
        String digits = node.asText();
        if (field.degree() > 1 || !digits.matches("\\d+|0[xX]\\p{XDigit}+")) {
            throw new InvalidInputException(
                    "expected " + (field.degree() > 1 ? "a pair of integers" : "an integer, in decimal or 0x hex"));
        }
        return field.element(digits.matches("\\d+") ? new BigInteger(digits) : new BigInteger(digits.substring(2), 16));
    }

    static Point point(Curve curve, JsonNode object, String key) {
        return named(key, () -> point(curve, object.path(key)));
    }

    static Point point(Curve curve, JsonNode node) {
        if (!node.isArray() || node.size() < 2 || node.size() > 3) {
            throw new InvalidInputException("expected a point, as an array of three coordinates");
        }
        List<FieldElement> parts =
                node.valueStream().map(part -> element(curve.baseField(), part)).toList();
        if (parts.size() == 2 || parts.getLast().isOne()) {
            return curve.point(parts.get(0), parts.get(1));
        }
        if (!parts.getLast().isZero() || !parts.getFirst().isZero()) {
            throw new InvalidInputException("a third coordinate must be 1, or 0 with x = 0 for infinity");
        }
        return curve.infinity();
    }

    static String print(List<FieldElement> elements) {
        return elements.stream()
                .map(element -> element.field().degree() == 1
                        ? "\"" + element.toBigInteger() + "\""
                        : print(element.coefficients()))
                .collect(Collectors.joining(", ", "[", "]"));
    }

    static String print(Point point) {
        Field field = point.curve().baseField();
        return print(
                point.isInfinity()
                        ? List.of(field.zero(), field.one(), field.zero())
                        : List.of(point.x(), point.y(), field.one()));
    }

    /** Says which part of a file a refusal is about. */
    static <T> T named(String what, Supplier<T> read) {
        try {
            return read.get();
        } catch (InvalidInputException e) {
            throw new InvalidInputException(what + ": " + e.getMessage());
        }
    }
}
