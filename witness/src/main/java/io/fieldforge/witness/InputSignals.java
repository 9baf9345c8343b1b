package io.fieldforge.witness;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.fieldforge.InvalidInputException;
import io.fieldforge.circom.format.SnarkJson;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads an input.json into the values of each input signal. The member of a bus has a name such as {@code points[2].x}. */
final class InputSignals {
    private static final int MAX_DEPTH = 32;

    /** Longer numbers would take quadratic time to read. */
    private static final int MAX_DIGITS = 10_000;

    private static final Pattern INTEGER = Pattern.compile("([-+]?)(?:0[xX](\\p{XDigit}+)|(\\d+))");

    private static final JsonMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(MAX_DEPTH)
                            .maxNumberLength(MAX_DIGITS)
                            .maxStringLength(MAX_DIGITS)
                            .build())
                    .build())
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private final SequencedMap<String, List<BigInteger>> signals = new LinkedHashMap<>();

    private InputSignals() {}

    static SequencedMap<String, List<BigInteger>> parse(String json) {
        JsonNode root = SnarkJson.parse(MAPPER, json);
        if (!root.isObject()) {
            throw new InvalidInputException("the inputs must be a JSON object, with a member for each signal");
        }
        InputSignals inputs = new InputSignals();
        root.properties().forEach(member -> inputs.add(member.getKey(), member.getValue()));
        return inputs.signals;
    }

    /** Short, and with nothing that a terminal would act on. */
    static String quoted(String text) {
        return "'" + (text.length() > 80 ? text.substring(0, 80) + "..." : text).replaceAll("\\p{C}", "?") + "'";
    }

    private void add(String name, JsonNode node) {
        if (node.isObject()) {
            node.properties().forEach(member -> add(name + "." + member.getKey(), member.getValue()));
        } else if (holdsBuses(node)) {
            IntStream.range(0, node.size()).forEach(i -> add(name + "[" + i + "]", node.get(i)));
        } else {
            List<BigInteger> values = new ArrayList<>();
            flatten(name, node, values);
            if (signals.put(name, values) != null) {
                throw new InvalidInputException("the signal " + quoted(name) + " is given twice");
            }
        }
    }

    private static boolean holdsBuses(JsonNode node) {
        return node.isObject() || (node.isArray() && !node.isEmpty() && holdsBuses(node.get(0)));
    }

    /** The circuit knows only how many values a signal has, so rows of different lengths would shift the later ones unnoticed. */
    private static void flatten(String name, JsonNode node, List<BigInteger> values) {
        if (!node.isArray()) {
            values.add(integer(name, node));
            return;
        }
        int start = values.size();
        int each = 0;
        for (int i = 0; i < node.size(); i++) {
            flatten(name + "[" + i + "]", node.get(i), values);
            each = i == 0 ? values.size() - start : each;
            if (values.size() - start != (i + 1) * each) {
                throw new InvalidInputException("the rows of the signal " + quoted(name) + " differ in length");
            }
        }
    }

    private static BigInteger integer(String name, JsonNode node) {
        if (node.isBoolean()) {
            return node.booleanValue() ? BigInteger.ONE : BigInteger.ZERO;
        }
        Matcher parts = INTEGER.matcher(node.asText().strip());
        if (!parts.matches()) {
            throw new InvalidInputException("the signal " + quoted(name)
                    + " must be an integer with all its digits, in decimal or 0x hex, not " + quoted(node.toString()));
        }
        return parts.group(2) == null
                ? new BigInteger(parts.group())
                : new BigInteger(parts.group(1) + parts.group(2), 16);
    }
}
