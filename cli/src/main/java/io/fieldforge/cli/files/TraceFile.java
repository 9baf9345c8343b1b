package io.fieldforge.cli.files;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.stark.Air;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A trace with a row a line, perhaps under a header that names the AIR's columns in any order. */
public final class TraceFile {
    private final Air air;

    /** Where each of the AIR's columns stands in a line. */
    private int[] places;

    private boolean atFirstLine = true;

    private TraceFile(Air air) {
        this.air = air;
        this.places = IntStream.range(0, air.columns().size()).toArray();
    }

    /** Gives {@code use} the elements row by row, in the order of the AIR's columns. */
    public static <T> T read(Air air, InputFile file, Function<Items, T> use) {
        TraceFile trace = new TraceFile(air);
        try (PackedItems elements = new PackedItems(air.field().byteLength(Encoding.BIG_ENDIAN))) {
            TextItems.readRows(
                    file, Air.MAX_NAMES, (words, line) -> trace.row(words).forEach(value -> elements.add(value, line)));
            return use.apply(elements.items(file, Encoding.BIG_ENDIAN, null));
        }
    }

    /** A line's elements, or none for the header. */
    private List<byte[]> row(List<String> words) {
        boolean isHeader = atFirstLine && words.stream().anyMatch(TraceFile::isName);
        atFirstLine = false;
        if (isHeader) {
            places = placesIn(words);
            return List.of();
        }
        if (words.size() != places.length) {
            throw new InvalidInputException("the AIR has " + places.length + " columns, but here are " + words.size());
        }
        return IntStream.of(places)
                .mapToObj(place ->
                        air.field().element(Numbers.parse(words.get(place))).toBytes(Encoding.BIG_ENDIAN))
                .toList();
    }

    private int[] placesIn(List<String> header) {
        List<String> columns = air.columns();
        if (header.size() != columns.size() || !Set.copyOf(header).containsAll(columns)) {
            throw new InvalidInputException("the header must name each of " + columns + " once; put # before a title");
        }
        return columns.stream().mapToInt(header::indexOf).toArray();
    }

    private static boolean isName(String word) {
        return word.codePoints().limit(1).anyMatch(Character::isJavaIdentifierStart);
    }
}
