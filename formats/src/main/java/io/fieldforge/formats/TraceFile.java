package io.fieldforge.formats;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.stark.Air;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A trace with a row a line, perhaps under a header that names the AIR's columns in any order. */
public final class TraceFile {
    private static final String INDEX_ADVICE = "; if the first is pandas' index, save the trace with index=False";

    private final List<String> columns;
    private final WordEncoder encoder;

    /** Where each of the AIR's columns stands in a line. */
    private int[] places;

    private boolean atFirstLine = true;

    private TraceFile(PrimeField field, List<String> columns) {
        this.encoder = new WordEncoder(field);
        this.columns = columns;
        this.places = IntStream.range(0, columns.size()).toArray();
    }

    /** Gives {@code use} the elements row by row, in the order of the columns, which are an AIR's own or its fixed ones. */
    public static <T> T read(PrimeField field, List<String> columns, InputFile file, Function<Items, T> use) {
        TraceFile trace = new TraceFile(field, columns);
        try (PackedItems elements = new PackedItems(file, field.byteLength(Encoding.BIG_ENDIAN), trace::writeRow)) {
            elements.fill(() -> TextItems.readRows(file, Air.MAX_NAMES, (words, line) -> {
                if (!trace.takesAsHeader(words)) {
                    elements.add(words, columns.size(), line);
                }
            }));
            return use.apply(elements.items(Encoding.BIG_ENDIAN, null));
        }
    }

    private boolean takesAsHeader(List<String> words) {
        boolean isHeader = atFirstLine && words.stream().anyMatch(TraceFile::isName);
        atFirstLine = false;
        if (isHeader) {
            places = placesIn(words);
        }
        return isHeader;
    }

    private void writeRow(List<String> words, byte[] target, int at) {
        if (words.size() != places.length) {
            boolean isIndexed =
                    words.size() == places.length + 1 && words.getFirst().equals("0");
            throw new InvalidInputException("the AIR has " + places.length + " columns, but here are " + words.size()
                    + (isIndexed ? INDEX_ADVICE : ""));
        }

        for (int column = 0; column < places.length; column++) {
            String name = columns.get(column);
            encoder.write(
                    words.get(places[column]),
                    () -> "the value of '" + name + "'",
                    target,
                    at + column * encoder.size());
        }
    }

    private int[] placesIn(List<String> header) {

        // Letter case counts only where two columns differ in nothing else.
        UnaryOperator<String> key =
                columns.stream().map(TraceFile::lowerCase).distinct().count() == columns.size()
                        ? TraceFile::lowerCase
                        : UnaryOperator.identity();
        Map<String, Integer> placeOf = new HashMap<>();
        IntStream.range(0, header.size()).forEach(place -> placeOf.put(key.apply(header.get(place)), place));
        boolean hasAll = columns.stream().map(key).allMatch(placeOf::containsKey);
        if (header.size() != columns.size() || !hasAll) {
            boolean isIndexed = hasAll && lowerCase(header.getFirst()).matches("\"?(unnamed:|index)?\"?");
            throw new InvalidInputException("the header must name each of " + columns + " once"
                    + (isIndexed ? INDEX_ADVICE : "; put # before a title"));
        }
        return columns.stream().map(key).mapToInt(placeOf::get).toArray();
    }

    private static String lowerCase(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    private static boolean isName(String word) {
        return word.codePoints().limit(1).anyMatch(Character::isJavaIdentifierStart);
    }
}
