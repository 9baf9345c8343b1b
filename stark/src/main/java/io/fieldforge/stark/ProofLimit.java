package io.fieldforge.stark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.fieldforge.InvalidInputException;
import io.fieldforge.json.JsonReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.List;

/** Reads the tree of a proof from anyone, and stops as soon as there is more than any proof of these tables can hold. */
record ProofLimit(Fri fri, List<Air> tables) {
    private static final int MAX_DEPTH = 10;
    private static final int MAX_WORD = 64;

    /** No digest or element of the extension takes more tokens. */
    private static final int TOKENS_PER_ITEM = 12;

    /** Room for a pretty-printer's indentation. */
    private static final int BYTES_PER_TOKEN = 64;

    /** No digest, with the length of its list, takes more in postcard. */
    private static final int BYTES_PER_ITEM = 36;

    /** Of the traces, the quotients, the fixed columns and the lookups. */
    private static final int TREES = 4;

    /** The keys and brackets around a table's values take no more tokens than so many items. */
    private static final int ITEMS_PER_TABLE = 8;

    private static final String EXCESS = "this is larger or deeper than any proof of the AIR with its parameters";

    JsonNode json(InputStream json) throws IOException {
        long tokens = TOKENS_PER_ITEM * mostItems();
        return new JsonReader(
                        JsonReader.limits(MAX_DEPTH, MAX_WORD)
                                .maxNameLength(MAX_WORD)
                                .maxTokenCount(tokens)
                                .maxDocumentLength(BYTES_PER_TOKEN * tokens),
                        EXCESS)
                .tree(new InputStreamReader(json, UTF_8));
    }

    JsonNode postcard(InputStream stream, Postcard layout) throws IOException {
        byte[] bytes = stream.readNBytes(Math.clamp(BYTES_PER_ITEM * mostItems(), 0, Integer.MAX_VALUE - Long.BYTES));
        if (stream.read() >= 0) {
            throw new InvalidInputException(EXCESS);
        }
        // A row of one value is two items of lists.
        return layout.fromBytes(bytes, 2 * mostItems());
    }

    /** The digests and elements of a proof for the highest tables, whose queries share nothing. */
    private long mostItems() {
        FriParameters parameters = fri.parameters();
        long levels = fri.field().twoAdicity();
        // A quotient has under twice as many chunks as a constraint has factors.
        long columns = tables.stream()
                .mapToLong(air -> air.columns().size()
                        + air.fixedColumns().size()
                        + fri.extension().degree()
                                * (air.lookups().size() + 1 + 2L * air.degrees().factors()))
                .sum();
        long eachQuery = columns + levels * (levels / 2 + TREES + 1 + (1L << parameters.maxLogArity()));
        return parameters.queries() * eachQuery
                + 2 * columns
                + (long) ITEMS_PER_TABLE * tables.size()
                + ((levels + TREES) << parameters.capHeight())
                + (1L << parameters.logFinalLength());
    }
}
