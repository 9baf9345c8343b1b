package io.fieldforge.formats;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.hash.Digest;
import io.fieldforge.hash.Merkle;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A tree's root as text, and its openings as JSON: {"indices": [...], "rows": [[...], ...], "siblings": [[...], ...]}. A digest is its
 * elements, or one word of hex digits.
 */
public record MerkleFiles(Merkle merkle, PrimeField field, boolean digestsAreBytes) {
    private static final int DIGEST_BYTES = 32;

    /** An opening, with the indices that it answers. */
    public record Opened(long[] indices, Merkle.Opening opening) {}

    /** Returns a root as its file has it. */
    public static String text(Digest root) {
        return String.join("\n", words(root)) + "\n";
    }

    /** Returns an opening of one matrix as its file has it. */
    public static JsonNode json(long[] indices, Merkle.Opening opening) {
        ObjectNode json = JsonFiles.object();
        LongStream.of(indices).forEach(json.putArray("indices")::add);
        ArrayNode rows = json.putArray("rows");
        opening.queries()
                .forEach(query -> query.rows().getFirst().stream()
                        .map(FieldElement::toString)
                        .forEach(rows.addArray()::add));
        ArrayNode siblings = json.putArray("siblings");
        opening.siblings().forEach(digest -> words(digest).forEach(siblings.addArray()::add));
        return json;
    }

    /** Reads a root, which must be a digest of this tree. */
    public Digest readRoot(InputFile file) {
        List<String> words = new ArrayList<>();
        TextItems.read(file, true, (item, _) -> {
            if (words.addAll(item) && words.size() > DIGEST_BYTES) {
                throw new InvalidInputException("this is longer than a root");
            }
        });
        return file.blaming(() -> digest(words));
    }

    /** Reads an opening, without checking it against a root. */
    public Opened readOpening(InputFile file) {
        JsonNode json = JsonFiles.read(file);
        return file.blaming(() -> new Opened(
                items(json.path("indices"), "indices")
                        .mapToLong(MerkleFiles::index)
                        .toArray(),
                new Merkle.Opening(
                        items(json.path("rows"), "rows")
                                .map(row -> new Merkle.Query(List.of(elements(words(row)))))
                                .toList(),
                        items(json.path("siblings"), "siblings")
                                .map(digest -> digest(words(digest)))
                                .toList())));
    }

    private Digest digest(List<String> words) {
        if (!digestsAreBytes) {
            Digest digest = new Digest.Elements(elements(words));
            if (!merkle.isDigest(digest)) {
                throw new InvalidInputException(words.size() + " values are not a digest of this tree's hash");
            }
            return digest;
        }
        return JsonFiles.unhex(String.join(" ", words), DIGEST_BYTES)
                .map(bytes -> new Digest.Bytes(HexFormat.of().formatHex(bytes)))
                .orElseThrow(
                        () -> new InvalidInputException("a digest is one word of " + 2 * DIGEST_BYTES + " hex digits"));
    }

    private List<FieldElement> elements(List<String> words) {
        return words.stream().map(word -> field.element(Numbers.parse(word))).toList();
    }

    private static long index(JsonNode node) {
        if (!node.isIntegralNumber() || !node.canConvertToLong()) {
            throw new InvalidInputException("an index must be an integer, not " + Numbers.quoted(node.toString()));
        }
        return node.longValue();
    }

    private static List<String> words(Digest digest) {
        return switch (digest) {
            case Digest.Elements(List<FieldElement> values) ->
                values.stream().map(FieldElement::toString).toList();
            case Digest.Bytes(String hex) -> List.of("0x" + hex);
        };
    }

    private static List<String> words(JsonNode array) {
        return items(array, "each row and each sibling").map(JsonNode::asText).toList();
    }

    private static Stream<JsonNode> items(JsonNode array, String what) {
        if (!array.isArray()) {
            throw new InvalidInputException(what + " must be an array");
        }
        return array.valueStream();
    }
}
