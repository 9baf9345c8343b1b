package io.fieldforge.circom.format;

import com.fasterxml.jackson.databind.JsonNode;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.QuadraticField;
import io.fieldforge.json.JsonReader;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.CharBuffer;
import java.util.List;
import java.util.SequencedMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Elements and points in snarkjs's JSON: decimal strings, and projective coordinates whose last is 1, or 0 for infinity. */
public final class SnarkJson {
    private static final int MAX_DEPTH = 8;
    private static final int MAX_DIGITS = 200;
    private static final int MAX_TOKENS = 1 << 19;
    public static final String GROTH16 = "groth16";
    public static final String PLONK = "plonk";

    /** The name in the files of early releases of snarkjs, which knew only BN254. */
    private static final String EARLY_PROTOCOL = "groth";

    private static final JsonReader READER = new JsonReader(
            JsonReader.limits(MAX_DEPTH, MAX_DIGITS).maxTokenCount(MAX_TOKENS),
            "this is past a limit of snarkjs's JSON: a depth of 8, 200 digits to a value, or 2^19 tokens");

    private SnarkJson() {}

    public static JsonNode parse(String json) {

        try {
            int end = json.length();
            // rapidsnark writes out its whole buffer.
            while (end > 0 && (json.charAt(end - 1) == 0 || Character.isWhitespace(json.charAt(end - 1)))) {
                end--;
            }
            return READER.tree(Reader.of(CharBuffer.wrap(json, 0, end)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static JsonNode object(String json, String protocol) {
        JsonNode object = parse(json);
        if ((object.has("G1") && object.has("G2")) || object.has("Krs")) {
            throw new InvalidInputException("this is gnark's JSON; only that of snarkjs is read");
        }
        String named = object.path("protocol").asText(protocol);
        if (named.equals("fflonk")) {
            throw Protocol.fflonkRefusal();
        }
        if (!object.isObject() || !(named.equals(EARLY_PROTOCOL) ? GROTH16 : named).equals(protocol)) {
            throw new InvalidInputException("expected a JSON object whose protocol is " + protocol);
        }
        return object;
    }

    public static Pairing pairing(JsonNode object) {
        boolean early = !object.has("curve") && object.path("protocol").asText().equals(EARLY_PROTOCOL);
        return (early ? KnownCurve.BN254 : KnownCurve.named(object.path("curve").asText())).pairing();
    }

    public static <T> List<T> each(String what, JsonNode array, Function<JsonNode, T> read) {
        if (!array.isArray()) {
            throw new InvalidInputException(what + " must be a JSON array");
        }
        return IntStream.range(0, array.size())
                .mapToObj(i -> named(what + " at index " + i, () -> read.apply(array.get(i))))
                .toList();
    }

    public static FieldElement element(Field field, JsonNode node) {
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

    public static Point point(Curve curve, JsonNode object, String key) {
        return named(key, () -> point(curve, object.path(key)));
    }

    public static Point point(Curve curve, JsonNode node) {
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

    public static String print(List<FieldElement> elements) {
        return elements.stream()
                .map(element -> element.field().degree() == 1
                        ? "\"" + element.toBigInteger() + "\""
                        : print(element.coefficients()))
                .collect(Collectors.joining(", ", "[", "]"));
    }

    public static String print(Point point) {
        return print(projective(point));
    }

    private static List<FieldElement> projective(Point point) {
        Field field = point.curve().baseField();
        return point.isInfinity()
                ? List.of(field.zero(), field.one(), field.zero())
                : List.of(point.x(), point.y(), field.one());
    }

    /** An object as snarkjs writes it, with an item a line. A value is a string, a number, an element, a point, or a list of those. */
    public static String document(SequencedMap<String, ?> members) {
        return members.entrySet().stream()
                .map(member -> " \"" + member.getKey() + "\": " + indented(member.getValue(), " "))
                .collect(Collectors.joining(",\n", "{\n", "\n}"));
    }

    private static String indented(Object value, String indent) {
        return switch (value) {
            case Point point -> indented(projective(point), indent);
            case FieldElement element ->
                indented(
                        element.field().degree() == 1 ? element.toBigInteger().toString() : element.coefficients(),
                        indent);
            case List<?> items ->
                items.stream()
                        .map(item -> indent + " " + indented(item, indent + " "))
                        .collect(Collectors.joining(",\n", "[\n", "\n" + indent + "]"));
            case Integer number -> number.toString();
            default -> "\"" + value + "\"";
        };
    }

    /** A number that must be whole. It is read as text, since a conversion would wrap a long one around and round a fraction. */
    public static int count(JsonNode object, String key, String meaning) {
        if (!object.path(key).asText().strip().matches("\\d{1,9}(\\.0)?")) {
            throw new InvalidInputException(key + " must be " + meaning + ", a whole number under a billion");
        }
        return object.path(key).asInt();
    }

    public static List<FieldElement> publicInputs(Field field, String json) {
        JsonNode inputs = parse(json);
        // rapidsnark writes null for none.
        return inputs.isNull() ? List.of() : each("the public inputs", inputs, value -> element(field, value));
    }

    /** Throws if the object names other curves. */
    public static void requirePairing(JsonNode proof, Pairing pairing) {
        if (proof.has("curve") && pairing(proof) != pairing) {
            throw new InvalidInputException(
                    "the proof is on " + pairing(proof).g1() + ", and the key on " + pairing.g1());
        }
    }

    /** Each element as a quoted word of Solidity. */
    public static String solidityWords(List<FieldElement> elements, String separator) {
        return elements.stream()
                .map(element -> "\"0x%064x\"".formatted(element.toBigInteger()))
                .collect(Collectors.joining(separator));
    }

    /** x and y, with c1 before c0 and zeros for infinity, as Ethereum's precompiles take them. */
    public static List<FieldElement> solidityCoordinates(Point point) {
        FieldElement zero = point.curve().baseField().zero();
        return (point.isInfinity() ? Stream.of(zero, zero) : Stream.of(point.x(), point.y()))
                .flatMap(coordinate -> coordinate.coefficients().reversed().stream())
                .toList();
    }

    /** Says which part of a file a refusal is about. */
    public static <T> T named(String what, Supplier<T> read) {
        try {
            return read.get();
        } catch (InvalidInputException e) {
            throw new InvalidInputException(what + ": " + e.getMessage());
        }
    }
}
