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

    /** The name in the files of early releases of snarkjs, which knew only BN254. */
    private static final String EARLY_PROTOCOL = "groth";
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
            int end = json.length();
            // rapidsnark writes out its whole buffer.
            while (end > 0 && (json.charAt(end - 1) == 0 || Character.isWhitespace(json.charAt(end - 1)))) {
                end--;
            }
            return Reading.MAPPER.readTree(json.substring(0, end).replaceFirst("^\\x{feff}", ""));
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
        if ((object.has("G1") && object.has("G2")) || object.has("Krs")) {
            throw new InvalidInputException("this is gnark's JSON; only that of snarkjs is read");
        }
        if (!object.isObject()
                || !List.of(PROTOCOL, EARLY_PROTOCOL)
                        .contains(object.path("protocol").asText(PROTOCOL))) {
            throw new InvalidInputException("expected a JSON object whose protocol is groth16");
        }
        return object;
    }

    static Pairing pairing(JsonNode object) {
        boolean early = !object.has("curve") && object.path("protocol").asText().equals(EARLY_PROTOCOL);
        return (early ? KnownCurve.BN254 : KnownCurve.named(object.path("curve").asText())).pairing();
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
            return finitePoint(curve, parts.get(0), parts.get(1));
        }
        if (!parts.getLast().isZero() || !parts.getFirst().isZero()) {
            throw new InvalidInputException("a third coordinate must be 1, or 0 with x = 0 for infinity");
        }
        return curve.infinity();
    }

    private static Point finitePoint(Curve curve, FieldElement x, FieldElement y) {
        try {
            return curve.point(x, y);
        } catch (InvalidInputException e) {
            if (x.field() instanceof QuadraticField field && isOnCurve(curve, swapped(field, x), swapped(field, y))) {
                throw new InvalidInputException(
                        "each pair is in Solidity's order, [c1, c0]; snarkjs's JSON has [c0, c1], so swap them");
            }
            throw e;
        }
    }

    private static boolean isOnCurve(Curve curve, FieldElement x, FieldElement y) {
        return y.square().equals(x.square().add(curve.a()).mul(x).add(curve.b()));
    }

    private static FieldElement swapped(QuadraticField field, FieldElement element) {
        return field.element(
                element.coefficients().getLast(), element.coefficients().getFirst());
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
