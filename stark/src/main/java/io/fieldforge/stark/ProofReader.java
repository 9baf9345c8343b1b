package io.fieldforge.stark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.hash.Digest;
import io.fieldforge.hash.Merkle;
import io.fieldforge.json.JsonReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Reads what {@link ProofWriter} writes, from anyone. The parameters bound how much it reads; the verifier checks each length. */
record ProofReader(Fri fri, Air air) {
    private static final int MAX_DEPTH = 10;
    private static final int MAX_WORD = 64;

    /** No digest or element of the extension takes more tokens. */
    private static final int TOKENS_PER_ITEM = 12;

    /** Room for a pretty-printer's indentation. */
    private static final int BYTES_PER_TOKEN = 64;

    /** A value, and where it is in the document. */
    private record Place(JsonNode node, String path) {
        Place get(String key) {
            if (!node.has(key)) {
                throw refusal("an object with \"" + key + "\"");
            }
            return new Place(node.get(key), path + "/" + key);
        }

        <T> List<T> list(Function<Place, T> each) {
            if (!node.isArray()) {
                throw refusal("an array");
            }
            return IntStream.range(0, node.size())
                    .mapToObj(i -> each.apply(new Place(node.get(i), path + "/" + i)))
                    .toList();
        }

        int integer() {
            if (!node.isInt() || node.intValue() < 0) {
                throw refusal("an integer from 0 to 2^31 - 1");
            }
            return node.intValue();
        }

        void requireAbsent(String... keys) {
            for (String key : keys) {
                if (node.hasNonNull(key)) {
                    throw get(key).refusal("null, as there are no preprocessed columns and no zero knowledge here");
                }
            }
        }

        InvalidInputException refusal(String wanted) {
            return new InvalidInputException(
                    "at " + (path.isEmpty() ? "the top" : path) + " of the proof: expected " + wanted);
        }
    }

    StarkProof read(InputStream json) throws IOException {
        Place root = new Place(parse(refusePostcard(json)), "");
        Place commitments = root.get("commitments");
        Place values = root.get("opened_values");
        commitments.requireAbsent("random");
        values.requireAbsent("preprocessed_local", "preprocessed_next", "random");
        return new StarkProof(
                root.get("degree_bits").integer(),
                cap(commitments.get("trace")),
                cap(commitments.get("quotient_chunks")),
                extended(values.get("trace_local")),
                nextRow(values.get("trace_next")),
                values.get("quotient_chunks").list(this::extended),
                opening(root.get("opening_proof")));
    }

    private List<FieldElement> nextRow(Place values) {
        if (values.node.isArray() && values.node.isEmpty()) {
            throw values.refusal("a value for each column, or null");
        }
        return values.node.isNull() ? List.of() : extended(values);
    }

    /** Postcard starts with the length of the trace's cap, which is a power of two, and JSON with a brace. */
    private static InputStream refusePostcard(InputStream stream) throws IOException {
        PushbackInputStream bytes = new PushbackInputStream(stream, MAX_WORD);
        byte[] start = bytes.readNBytes(MAX_WORD);
        bytes.unread(start);
        if (start.length > 0
                && Integer.bitCount(Byte.toUnsignedInt(start[0])) == 1
                && !new String(start, UTF_8).matches("[\\s\\p{Graph}]*")) {
            throw new InvalidInputException(
                    "this looks like a proof in Plonky3's postcard form; write it with serde_json instead");
        }
        return bytes;
    }

    private JsonNode parse(InputStream json) throws IOException {
        long tokens = TOKENS_PER_ITEM * mostItems();
        return new JsonReader(
                        JsonReader.limits(MAX_DEPTH, MAX_WORD)
                                .maxNameLength(MAX_WORD)
                                .maxTokenCount(tokens)
                                .maxDocumentLength(BYTES_PER_TOKEN * tokens),
                        "this is larger or deeper than any proof of the AIR with its parameters")
                .tree(new InputStreamReader(json, UTF_8));
    }

    /** The digests and elements of a proof for the highest trace, whose queries share nothing. */
    private long mostItems() {
        FriParameters parameters = fri.parameters();
        long levels = fri.field().twoAdicity();
        long columns = air.columns().size()
                + (long) air.quotientChunks() * fri.extension().degree();
        long eachQuery = columns + levels * (levels / 2 + 3 + (1L << parameters.maxLogArity()));
        return parameters.queries() * eachQuery
                + 2 * columns
                + ((levels + 2) << parameters.capHeight())
                + (1L << parameters.logFinalLength());
    }

    private FriProof opening(Place proof) {
        List<List<Digest>> caps = proof.get("commit_phase_commits").list(this::cap);
        List<FieldElement> witnesses = proof.get("commit_pow_witnesses").list(this::element);
        List<Place> steps = proof.get("commit_phase_openings").list(step -> step);
        if (witnesses.size() != caps.size() || steps.size() != caps.size()) {
            throw proof.refusal("as many witnesses and openings as commitments");
        }
        return new FriProof(
                IntStream.range(0, caps.size())
                        .mapToObj(i -> new FriProof.Folding(
                                caps.get(i),
                                witnesses.get(i),
                                steps.get(i).get("log_arity").integer(),
                                steps.get(i).get("sibling_values").list(this::extended),
                                siblings(steps.get(i))))
                        .toList(),
                proof.get("input_openings")
                        .list(input -> new Merkle.Opening(
                                input.get("opened_values")
                                        .list(rows -> new Merkle.Query(rows.list(row -> row.list(this::element)))),
                                siblings(input))),
                extended(proof.get("final_poly")),
                element(proof.get("query_pow_witness")));
    }

    private List<Digest> siblings(Place opening) {
        return opening.get("opening_proof").get("sibling_hashes").list(this::digest);
    }

    private List<Digest> cap(Place commitment) {
        return commitment.get("cap").list(this::digest);
    }

    private Digest digest(Place elements) {
        Digest digest = new Digest.Elements(elements.list(this::element));
        if (!fri.merkle().isDigest(digest)) {
            throw elements.refusal("a digest of 8 elements");
        }
        return digest;
    }

    private List<FieldElement> extended(Place elements) {
        return elements.list(element -> {
            List<FieldElement> coefficients = element.get("value").list(this::element);
            if (coefficients.size() != fri.extension().degree()) {
                throw element.refusal(fri.extension().degree() + " coefficients");
            }
            return fri.extension().fromCoefficients(coefficients);
        });
    }

    private FieldElement element(Place word) {
        if (word.integer() >= fri.field().modulus().intValue()) {
            throw word.refusal("a value under the modulus of " + fri.field());
        }
        return fri.field()
                .fromBytes(
                        ByteBuffer.allocate(Integer.BYTES)
                                .order(ByteOrder.LITTLE_ENDIAN)
                                .putInt(word.integer())
                                .array(),
                        Encoding.MONTGOMERY);
    }
}
