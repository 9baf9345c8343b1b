package io.fieldforge.formats;

import com.fasterxml.jackson.databind.JsonNode;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.QuadraticField;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * A curve as a JSON object: the modulus p, the coefficients a and b, the generator gx and gy, and its order r. With u2,
 * the curve is over the extension in which u² is that, and an element may be [c0, c1].
 */
public final class CurveFile {
    private static final List<String> KEYS = List.of("p", "a", "b", "gx", "gy", "r", "u2", "name");

    private CurveFile() {}

    /** Reads and checks the curve. */
    public static Curve read(InputFile file) {
        JsonNode json = JsonFiles.read(file);
        return file.blaming(() -> {
            json.propertyStream()
                    .map(Map.Entry::getKey)
                    .filter(key -> !KEYS.contains(key))
                    .findFirst()
                    .ifPresent(key -> {
                        throw new InvalidInputException("a curve has no key " + Numbers.quoted(key) + "; its keys are "
                                + String.join(", ", KEYS));
                    });
            PrimeField prime = value(json, "p", CurveFile::field);
            Field field = json.has("u2") ? value(json, "u2", node -> QuadraticField.of(element(prime, node))) : prime;
            Function<String, FieldElement> element = key -> value(json, key, node -> element(field, node));
            return Curve.of(
                    element.apply("a"),
                    element.apply("b"),
                    element.apply("gx"),
                    element.apply("gy"),
                    value(json, "r", CurveFile::field));
        });
    }

    private static <T> T value(JsonNode json, String key, Function<JsonNode, T> parse) {
        if (!json.has(key)) {
            throw new InvalidInputException("a curve needs the keys p, a, b, gx, gy and r, and " + key + " is missing");
        }
        try {
            return parse.apply(json.get(key));
        } catch (InvalidInputException e) {
            throw new InvalidInputException(key + ": " + e.getMessage());
        }
    }

    private static PrimeField field(JsonNode modulus) {
        return PrimeField.of(Numbers.parse(modulus.asText()));
    }

    private static FieldElement element(Field field, JsonNode node) {
        return node.isArray()
                ? new ElementSyntax(field)
                        .parse(node.valueStream().map(JsonNode::asText).toList())
                : field.element(Numbers.parse(node.asText()));
    }
}
