package io.fieldforge.formats;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.compute.Expression;
import io.fieldforge.hash.Digest;
import io.fieldforge.stark.Air;
import io.fieldforge.stark.AirBuilder;
import io.fieldforge.stark.Lookup;
import io.fieldforge.stark.Machine;
import io.fieldforge.stark.VerifierKey;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A machine from JSON, with the files of its public values and of its verifier's key. */
public record MachineFile(Machine machine) implements StarkFile {
    private static final List<String> KEYS = List.of("field", "tables", "fri");
    private static final List<String> TABLE_KEYS =
            List.of("name", "columns", "fixed", "periodic", "public", "constraints", "lookups", "rows");
    private static final List<String> TERM_KEYS = List.of("values", "count", "count_bound");
    private static final List<String> BUS_KEYS = List.of("bus", "values", "count", "count_bound");
    private static final List<String> KEY_KEYS = List.of("version", "field", "commitment", "rows");
    private static final int KEY_VERSION = 1;

    /** A name becomes that of a file, and part of an option. */
    private static final Pattern NAME = Pattern.compile("(?!.*\\.fixed$)[^/\\\\,=\\p{C}]{1,200}");

    /** Returns the field of the traces. */
    public PrimeField field() {
        return machine.tables().getFirst().field();
    }

    /** Reads an object with an array of public values under the name of each table that has any. */
    public Map<String, List<FieldElement>> readPublicValues(InputFile file) {
        JsonNode json = JsonFiles.read(file);
        return file.blaming(() -> {
            AirJson.requireObject(
                    json,
                    "a file of public values",
                    machine.tables().stream().map(Air::name).toList());
            return machine.tables().stream().collect(Collectors.toMap(Air::name, air -> {
                List<FieldElement> values = elements(field(), json, air.name());
                if (values.size() != air.publicNames().size()) {
                    throw new InvalidInputException("the table '" + air.name() + "' needs a value for each of "
                            + air.publicNames() + ", but has " + values.size());
                }
                return values;
            }));
        });
    }

    /** Returns a key as JSON. Its digests are canonical integers. */
    public JsonNode toJson(VerifierKey key) {
        ObjectNode json = JsonFiles.object().put("version", KEY_VERSION).put("field", field().name());
        ArrayNode cap = json.putArray("commitment");
        for (Digest digest : key.cap()) {
            ArrayNode values = cap.addArray();
            ((Digest.Elements) digest).values().forEach(value -> values.add(value.toBigInteger()));
        }
        ObjectNode rows = json.putObject("rows");
        new TreeMap<>(key.rows()).forEach(rows::put);
        return json;
    }

    /** Reads what {@link #toJson} gave. */
    public VerifierKey readKey(InputFile file) {
        JsonNode json = JsonFiles.read(file);
        return file.blaming(() -> {
            AirJson.requireObject(json, "a key", KEY_KEYS);
            if (AirJson.integer(json, "version", 0) != KEY_VERSION
                    || !AirJson.field(json).equals(field())
                    || !json.path("rows").isObject()) {
                throw new InvalidInputException("this is not a key of version " + KEY_VERSION + " over " + field());
            }
            VerifierKey key = new VerifierKey(
                    AirJson.items(json, "commitment").stream()
                            .<Digest>map(digest -> new Digest.Elements(
                                    elements(field(), digest.valueStream().toList())))
                            .toList(),
                    json.get("rows").propertyStream().collect(Collectors.toMap(Map.Entry::getKey, entry ->
                            (long) AirJson.integer(json.get("rows"), entry.getKey(), 0))));
            machine.requireFit(key);
            return key;
        });
    }

    static MachineFile of(JsonNode json) {
        AirJson.requireObject(json, "a machine", KEYS);
        PrimeField field = AirJson.field(json);
        return new MachineFile(Machine.of(
                AirJson.items(json, "tables").stream()
                        .map(table -> table(field, table))
                        .toList(),
                AirJson.parameters(json)));
    }

    private static Air table(PrimeField field, JsonNode json) {
        AirJson.requireObject(json, "a table", TABLE_KEYS);
        String name = AirJson.text(json, "name", "the name of a table");
        if (!NAME.matcher(name).matches()) {
            throw new InvalidInputException(
                    Numbers.quoted(name)
                            + " cannot name a table: it names a file, so it has no slash, comma or =, and does not end in .fixed");
        }
        return AirJson.within("table '" + name + "'", () -> {
            AirBuilder builder = Air.builder(field)
                    .name(name)
                    .fixed(AirJson.strings(json, "fixed").toArray(String[]::new));
            JsonNode periodic = json.path("periodic");
            if (!periodic.isMissingNode() && !periodic.isObject()) {
                throw new InvalidInputException("\"periodic\" must be an object with an array for each column");
            }
            periodic.propertyStream()
                    .forEach(column -> builder.periodic(column.getKey(), elements(field, periodic, column.getKey())));
            List<JsonNode> lookups = AirJson.items(json, "lookups");
            IntStream.range(0, lookups.size())
                    .forEach(i -> builder.lookup(AirJson.within("lookup " + i, () -> lookup(lookups.get(i)))));
            return AirJson.air(builder, json);
        });
    }

    private static Lookup lookup(JsonNode json) {
        if (!json.has("local")) {
            Lookup.Term term = term(json, BUS_KEYS);
            return Lookup.on(AirJson.text(json, "bus", "the name of a bus"), term);
        }
        AirJson.requireObject(json, "a local lookup", List.of("local"));
        return Lookup.local(AirJson.items(json, "local").stream()
                .map(term -> term(term, TERM_KEYS))
                .toList());
    }

    private static Lookup.Term term(JsonNode json, List<String> keys) {
        AirJson.requireObject(json, "a lookup", keys);
        if (!TERM_KEYS.stream().allMatch(json::has)) {
            throw new InvalidInputException("a lookup needs each of " + String.join(", ", TERM_KEYS));
        }
        return new Lookup.Term(
                AirJson.strings(json, "values").stream().map(Expression::parse).toList(),
                Expression.parse(
                        json.get("count").isInt()
                                ? json.get("count").asText()
                                : AirJson.text(json, "count", "an expression")),
                AirJson.integer(json, "count_bound", 0));
    }

    private static List<FieldElement> elements(PrimeField field, JsonNode json, String key) {
        List<JsonNode> items = AirJson.items(json, key);
        return AirJson.within(Numbers.quoted(key), () -> elements(field, items));
    }

    private static List<FieldElement> elements(PrimeField field, List<JsonNode> numbers) {
        return numbers.stream()
                .map(number -> field.element(Numbers.parse(number.isTextual() ? number.asText() : number.toString())))
                .toList();
    }
}
