package io.fieldforge.formats;

import com.fasterxml.jackson.databind.JsonNode;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Catalogue;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.Expression;
import io.fieldforge.stark.Air;
import io.fieldforge.stark.FriParameters;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** An AIR and its parameters, from JSON. A key that is not known is refused, since a misspelt parameter would change the security. */
public record AirFile(Air air, FriParameters parameters) {
    private static final List<String> KEYS = List.of("field", "columns", "public", "constraints", "rows", "fri");

    /** Plonky3's names. */
    private static final List<String> FRI_KEYS = List.of(
            "log_blowup",
            "num_queries",
            "query_proof_of_work_bits",
            "commit_proof_of_work_bits",
            "log_final_poly_len",
            "max_log_arity",
            "cap_height");

    /** Reads the file. */
    public static AirFile read(InputFile file) {
        JsonNode json = JsonFiles.read(file);
        return file.blaming(() -> {
            requireObject(json, "an AIR", KEYS);
            if (!json.path("field").isTextual()) {
                throw new InvalidInputException("\"field\" must be the name of a field");
            }
            Field field = Catalogue.field(json.path("field").asText().toLowerCase(Locale.ROOT));
            if (!(field instanceof PrimeField prime)) {
                throw new InvalidInputException("a trace is over a prime field, not " + field);
            }
            List<String> texts = strings(json, "constraints");
            List<Expression> constraints = IntStream.range(0, texts.size())
                    .mapToObj(i -> constraint(i, texts.get(i)))
                    .toList();
            Air air = Air.of(
                    prime,
                    strings(json, "columns"),
                    json.has("public") ? strings(json, "public") : List.of(),
                    constraints);

            return new AirFile(
                    json.has("rows") ? air.withRows(integer(json, "rows", 0)) : air,
                    json.has("fri") ? parameters(json.path("fri")) : FriParameters.DEFAULT);
        });
    }

    private static Expression constraint(int index, String text) {
        try {
            return Expression.parse(text);
        } catch (InvalidInputException e) {
            throw new InvalidInputException("constraint " + index + ": " + e.getMessage());
        }
    }

    private static FriParameters parameters(JsonNode json) {
        requireObject(json, "fri", FRI_KEYS);
        FriParameters usual = FriParameters.DEFAULT;
        return usual.withBlowup(
                        integer(json, "log_blowup", usual.logBlowup()), integer(json, "num_queries", usual.queries()))
                .withWork(
                        integer(json, "query_proof_of_work_bits", usual.queryWorkBits()),
                        integer(json, "commit_proof_of_work_bits", usual.commitWorkBits()))
                .withFolding(
                        integer(json, "log_final_poly_len", usual.logFinalLength()),
                        integer(json, "max_log_arity", usual.maxLogArity()))
                .withCapHeight(integer(json, "cap_height", usual.capHeight()));
    }

    private static int integer(JsonNode json, String key, int otherwise) {
        if (json.has(key) && !json.get(key).isInt()) {
            throw new InvalidInputException(key + " must be a small integer");
        }
        return json.path(key).asInt(otherwise);
    }

    private static List<String> strings(JsonNode json, String key) {
        if (!json.path(key).isArray() || !json.path(key).valueStream().allMatch(JsonNode::isTextual)) {
            throw new InvalidInputException("\"" + key + "\" must be an array of strings");
        }
        return json.path(key).valueStream().map(JsonNode::asText).toList();
    }

    private static void requireObject(JsonNode json, String what, List<String> keys) {
        String wrong = json.isObject()
                ? json.propertyStream()
                        .map(Map.Entry::getKey)
                        .filter(key -> !keys.contains(key))
                        .findFirst()
                        .orElse(null)
                : json.toString();
        if (wrong != null) {
            throw new InvalidInputException(what + " is an object with the keys " + String.join(", ", keys)
                    + ", but here is " + Numbers.quoted(wrong));
        }
    }
}
