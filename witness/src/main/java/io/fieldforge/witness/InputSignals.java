package io.fieldforge.witness;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import io.fieldforge.InvalidInputException;
import io.fieldforge.json.JsonReader;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads an input.json, and holds each signal against the circuit as it goes. The member of a bus has a name such as {@code points[2].x}.
 *
 * <p>Inputs are secret, so a refusal names the signal and the place, and never quotes the text.
 */
final class InputSignals {
    private static final int MAX_DEPTH = 32;
    private static final long MAX_BYTES = 256 << 20;

    /** Longer numbers would take quadratic time to read. */
    private static final int MAX_DIGITS = 10_000;

    private static final Pattern WITH_RADIX =
            Pattern.compile("([-+]?)0(?:[xX](\\p{XDigit}+)|[oO]([0-7]+)|[bB]([01]+))");
    private static final Pattern DECIMAL = Pattern.compile("[-+]?\\d+(\\.\\d{1,400})?([eE][-+]?\\d{1,3})?");

    private static final JsonReader READER = new JsonReader(
            JsonReader.limits(MAX_DEPTH, MAX_DIGITS).maxDocumentLength(MAX_BYTES),
            "the inputs are past a limit: 10,000 digits to a value, a depth of 32, or 256 MiB",
            JsonReader.Option.SECRET);

    private final JsonParser json;
    private final InputTable table;
    private final List<BigInteger> values = new ArrayList<>();

    /** The signals that have been read, by their first value, with where their values start in the list. */
    private final NavigableMap<Integer, Given> given = new TreeMap<>();

    private @Nullable Set<List<Integer>> members;

    private record Given(InputTable.Signal signal, int start) {}

    private InputSignals(JsonParser json, InputTable table) {
        this.json = json;
        this.table = table;
    }

    /** Returns the circuit's input values in its own order. The names are only asked for if a signal is missing. */
    static List<BigInteger> read(Reader text, InputTable table, Supplier<List<String>> knownNames) {
        try {
            return READER.read(text, 1, json -> new InputSignals(json, table).readAll(knownNames));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Short, and with nothing that a terminal would act on. */
    static String printable(String text) {
        return (text.length() > 80 ? text.substring(0, 80) + "..." : text).replaceAll("\\p{C}", "?");
    }

    private static String quoted(String name) {
        return "'" + printable(name) + "'";
    }

    private List<BigInteger> readAll(Supplier<List<String>> knownNames) throws IOException {
        if (json.nextToken() != JsonToken.START_OBJECT) {
            throw new InvalidInputException("the inputs must be a JSON object, with a member for each signal");
        }
        readMembers();
        JsonReader.requireEnd(json);
        if (values.size() < table.count()) {
            throw missing(knownNames.get());
        }
        return given.values().stream()
                .flatMap(each -> values.subList(each.start, each.start + each.signal.size()).stream())
                .toList();
    }

    private void readMembers() throws IOException {
        while (json.nextToken() == JsonToken.FIELD_NAME) {
            Member member = new Member(place());
            json.nextToken();
            member.readItem();
            member.finish();
        }
    }

    /** A member of a JSON object: one signal's values in nested arrays, or buses as objects of their own. */
    private final class Member {
        private final String name;
        private final Optional<InputTable.Signal> signal;
        private final int start = values.size();
        private int count;
        private boolean holdsBuses;

        Member(String name) {
            this.name = name;
            this.signal = table.find(name);
        }

        void readItem() throws IOException {
            switch (json.currentToken()) {
                case START_OBJECT -> {
                    holdsBuses = true;
                    readMembers();
                }
                case START_ARRAY -> readArray();
                default -> {
                    int size = signal.orElseThrow(
                                    () -> new InvalidInputException("the circuit has no input signal " + quoted(name)))
                            .size();
                    if (count++ == size) {
                        throw new InvalidInputException(
                                "the signal " + quoted(name) + " takes " + size + " values, and is given more");
                    }
                    values.add(integer());
                }
            }
        }

        /** Rows of different lengths would shift the later values unnoticed, unless they are the members of a bus. */
        private void readArray() throws IOException {
            List<Integer> starts = new ArrayList<>(List.of(count));
            boolean ragged = false;
            while (json.nextToken() != JsonToken.END_ARRAY) {
                readItem();
                if (count > starts.getLast()) {
                    ragged |= starts.size() > 1 && count - starts.getLast() != starts.get(1) - starts.getFirst();
                    starts.add(count);
                }
            }
            for (int i = 1; ragged && i < starts.size(); i++) {
                if (!isMember(signal.orElseThrow().first() + starts.get(i - 1), starts.get(i) - starts.get(i - 1))) {
                    throw new InvalidInputException("the rows of the signal " + quoted(name) + " differ in length");
                }
            }
        }

        void finish() {
            if (holdsBuses && count > 0) {
                throw new InvalidInputException("the signal " + quoted(name) + " has both objects and values");
            }
            if (holdsBuses || signal.isEmpty()) {
                return;
            }
            InputTable.Signal own = signal.get();
            if (count != own.size()) {
                throw new InvalidInputException(
                        "the signal " + quoted(name) + " takes " + own.size() + " values, not " + count);
            }
            if (overlapsGiven(own)) {
                throw new InvalidInputException(
                        "the signal " + quoted(name) + " is given twice, or a bus is given whole and by its members");
            }
            given.put(own.first(), new Given(own, start));
        }
    }

    private boolean overlapsGiven(InputTable.Signal signal) {
        Map.Entry<Integer, Given> last = given.lowerEntry(signal.first() + signal.size());
        return last != null && last.getKey() + last.getValue().signal.size() > signal.first();
    }

    private boolean isMember(int first, int size) {
        if (members == null) {
            members = table.byHash().values().stream()
                    .map(each -> List.of(each.first(), each.size()))
                    .collect(Collectors.toSet());
        }
        return members.contains(List.of(first, size));
    }

    /** What JavaScript's BigInt takes, since users' files were written for that. */
    private BigInteger integer() throws IOException {
        if (json.currentToken().isBoolean()) {
            return json.getBooleanValue() ? BigInteger.ONE : BigInteger.ZERO;
        }
        if (json.currentToken() == JsonToken.VALUE_NUMBER_INT) {
            return json.getBigIntegerValue();
        }
        String text = json.getText().strip();
        Matcher decimal = DECIMAL.matcher(text);
        if (decimal.matches()) {
            return decimal.group(1) == null && decimal.group(2) == null
                    ? new BigInteger(text)
                    : exactly(new BigDecimal(text));
        }
        Matcher parts = WITH_RADIX.matcher(text);
        if (!parts.matches()) {
            throw new InvalidInputException(
                    "the signal " + quoted(place()) + " must be an integer, in decimal or after 0x, 0o or 0b");
        }
        return new BigInteger(
                parts.group(1) + text.substring(parts.end(1) + 2),
                parts.group(2) != null ? 16 : parts.group(3) != null ? 8 : 2);
    }

    /** A program that writes a fraction or an exponent held the number as a double, so any other number has lost digits. */
    private BigInteger exactly(BigDecimal number) {
        double held = number.doubleValue();
        if (!Double.isFinite(held) || held != Math.rint(held) || new BigDecimal(held).compareTo(number) != 0) {
            throw new InvalidInputException(
                    "the signal " + quoted(place()) + " must be an integer with all its digits");
        }
        return number.toBigInteger();
    }

    /** The name of the value at which the parser stands. */
    private String place() {
        StringBuilder name = new StringBuilder();
        for (JsonStreamContext level = json.getParsingContext(); !level.inRoot(); level = level.getParent()) {
            name.insert(0, level.inArray() ? "[" + level.getCurrentIndex() + "]" : "." + level.getCurrentName());
        }
        return name.substring(1);
    }

    private InvalidInputException missing(List<String> knownNames) {
        List<String> names = Stream.concat(knownNames.stream(), SignalNames.shortOnes())
                .filter(name -> table.find(name)
                        .filter(signal -> !overlapsGiven(signal))
                        .isPresent())
                .distinct()
                .limit(8)
                .map(InputSignals::quoted)
                .toList();
        return new InvalidInputException(
                (table.count() - values.size()) + " of the circuit's " + table.count() + " input values are missing"
                        + (names.isEmpty()
                                ? "; their names are only in the .sym file that circom --sym writes"
                                : ": give " + String.join(", ", names)));
    }
}
