package io.fieldforge.stark;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.Expression;
import io.fieldforge.testing.PublicVectors;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;

/** The answers of Plonky3 5dc50e5, and the statements of its proofs. */
final class Plonky3 {
    private Plonky3() {}

    static Path file(String name) {
        return PublicVectors.unpacked("plonky3-vectors").resolve(name);
    }

    static JsonNode json(String name) {
        try {
            return new JsonMapper().readTree(file(name).toFile());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<FieldElement> elements(Field field, JsonNode integers) {
        return integers.valueStream()
                .map(value -> field.element(value.bigIntegerValue()))
                .toList();
    }

    /** (a, b) is followed by (b, a + b^power). */
    static Air recurrence(PrimeField field, int power) {
        return Air.of(
                field,
                List.of("left", "right"),
                List.of("a", "b", "x"),
                Stream.of(
                                "is_first * (left - a)",
                                "is_first * (right - b)",
                                "is_transition * (right - left[1])",
                                "is_transition * (left + right^" + power + " - right[1])",
                                "is_last * (right - x)")
                        .map(Expression::parse)
                        .toList());
    }

    /** Row by row. */
    static List<FieldElement> trace(PrimeField field, int power, int logRows) {
        return Stream.iterate(
                        List.of(field.zero(), field.one()),
                        row -> List.of(
                                row.getLast(), row.getFirst().add(row.getLast().pow(power))))
                .limit(1L << logRows)
                .flatMap(List::stream)
                .toList();
    }

    static List<FieldElement> publicValues(List<FieldElement> trace) {
        return List.of(trace.get(0), trace.get(1), trace.getLast());
    }

    static FriParameters parameters(JsonNode meta) {
        ToIntFunction<String> parameter = key -> meta.get("parameters").get(key).intValue();
        return new FriParameters(
                parameter.applyAsInt("log_blowup"),
                parameter.applyAsInt("num_queries"),
                parameter.applyAsInt("query_proof_of_work_bits"),
                parameter.applyAsInt("commit_proof_of_work_bits"),
                parameter.applyAsInt("log_final_poly_len"),
                parameter.applyAsInt("max_log_arity"),
                parameter.applyAsInt("cap_height"));
    }
}
