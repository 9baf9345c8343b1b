package io.fieldforge.formats;

import com.fasterxml.jackson.databind.JsonNode;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Catalogue;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.Expression;
import io.fieldforge.stark.Air;
import io.fieldforge.stark.AirBuilder;
import io.fieldforge.stark.FriParameters;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The parts that the files of an AIR and of a machine share. A key that is not known is refused, since a misspelt one could change the security. */
final class AirJson {
    /** Plonky3's names. */
    private static final List<String> FRI_KEYS = List.of(
            "log_blowup",
            "num_queries",
            "query_proof_of_work_bits",
            "commit_proof_of_work_bits",
            "log_final_poly_len",
            "max_log_arity",
            "cap_height");

    private AirJson() {}

    static PrimeField field(JsonNode file) {
        Field field = Catalogue.field(text(file, "field", "the name of a field").toLowerCase(Locale.ROOT));
        if (!(field instanceof PrimeField prime)) {
            throw new InvalidInputException("a trace is over a prime field, not " + field);
        }
        return prime;
    }

    /** Adds the columns, public values, constraints and rows of an object to what the builder has. */
    static Air air(AirBuilder builder, JsonNode json) {
        List<String> texts = strings(json, "constraints");
        Air air = builder.columns(strings(json, "columns").toArray(String[]::new))
                .publicValues(strings(json, "public").toArray(String[]::new))
                .constraints(IntStream.range(0, texts.size())
                        .mapToObj(i -> within("constraint " + i, () -> Expression.parse(texts.get(i))))
                        .toList())
                .build();
        return json.has("rows") ? air.withRows(integer(json, "rows", 0)) : air;
    }

    static FriParameters parameters(JsonNode file) {
        FriParameters usual = FriParameters.DEFAULT;
        if (!file.has("fri")) {
            return usual;
        }
        JsonNode json = file.get("fri");
        requireObject(json, "fri", FRI_KEYS);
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

    static int integer(JsonNode json, String key, int otherwise) {
        if (json.has(key) && !json.get(key).isInt()) {
            throw new InvalidInputException(key + " must be a small integer");
        }
        return json.path(key).asInt(otherwise);
    }

    static String text(JsonNode json, String key, String what) {
        if (!json.path(key).isTextual()) {
            throw new InvalidInputException("\"" + key + "\" must be " + what);
        }
        return json.get(key).asText();
    }

    /** None, if the key is missing. */
    static List<JsonNode> items(JsonNode json, String key) {
        if (json.has(key) && !json.get(key).isArray()) {
            throw new InvalidInputException(Numbers.quoted(key) + " must be an array");
        }
        return json.path(key).valueStream().toList();
    }

    /** None, if the key is missing. */
    static List<String> strings(JsonNode json, String key) {
        if (json.has(key)
                && !(json.get(key).isArray() && json.get(key).valueStream().allMatch(JsonNode::isTextual))) {
            throw new InvalidInputException("\"" + key + "\" must be an array of strings");
        }
        return json.path(key).valueStream().map(JsonNode::asText).toList();
    }

    static void requireObject(JsonNode json, String what, List<String> keys) {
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

    /** Runs work that can refuse a part of the file, but does not know which that is. */
    static <T> T within(String part, Supplier<T> work) {
        try {
            return work.get();
        } catch (InvalidInputException e) {
            throw new InvalidInputException(part + ": " + e.getMessage());
        }
    }
}
