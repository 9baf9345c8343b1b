package io.fieldforge.stark;

import com.fasterxml.jackson.databind.JsonNode;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.hash.Digest;
import io.fieldforge.hash.Merkle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the tree that {@link ProofWriter} writes, from anyone. The verifier checks each length. */
record ProofReader(Fri fri) {
    /** A value, and where it is in the document: under a key, or at an index, of its parent. */
    private record Place(JsonNode node, @Nullable Place parent, Object step) {
        Place(JsonNode root) {
            this(root, null, "");
        }

        Place get(String key) {
            if (!node.has(key)) {
                throw refusal("an object with \"" + key + "\"");
            }
            return new Place(node.get(key), this, key);
        }

        <T> List<T> list(Function<Place, T> each) {
            if (!node.isArray()) {
                throw refusal("an array");
            }
            return IntStream.range(0, node.size())
                    .mapToObj(i -> each.apply(new Place(node.get(i), this, i)))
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
                    throw get(key).refusal(
                                    "null, as there is no zero knowledge here, and only a machine has preprocessed columns");
                }
            }
        }

        /** A list that may be null, which gives an empty one, but may not be empty itself. */
        <T> List<T> orNone(Function<Place, List<T>> read) {
            List<T> items = node.isNull() ? List.of() : read.apply(this);
            if (items.isEmpty() && !node.isNull()) {
                throw refusal("some values, or null");
            }
            return items;
        }

        InvalidInputException refusal(String wanted) {
            return new InvalidInputException(
                    "at " + (parent == null ? "the top" : path()) + " of the proof: expected " + wanted);
        }

        private String path() {
            return parent == null ? "" : parent.path() + "/" + step;
        }
    }

    StarkProof single(JsonNode tree) {
        Place root = new Place(tree);
        Place commitments = root.get("commitments");
        Place values = root.get("opened_values");
        commitments.requireAbsent("random");
        values.requireAbsent("preprocessed_local", "preprocessed_next", "random");
        return new StarkProof(
                root.get("degree_bits").integer(),
                cap(commitments.get("trace")),
                cap(commitments.get("quotient_chunks")),
                extended(values.get("trace_local")),
                values.get("trace_next").orNone(this::extended),
                values.get("quotient_chunks").list(this::extended),
                opening(root.get("opening_proof")));
    }

    MachineProof machine(JsonNode tree) {
        Place root = new Place(tree);
        Place commitments = root.get("commitments");
        commitments.requireAbsent("random");
        List<Place> instances = root.get("opened_values").get("instances").list(instance -> instance);
        List<Place> terminals = root.get("lookup_terminals").list(terminal -> terminal);
        List<Integer> logRows = root.get("degree_bits").list(Place::integer);
        if (terminals.size() != instances.size() || logRows.size() != instances.size()) {
            throw root.refusal("as many terminals and heights as instances");
        }
        return new MachineProof(
                cap(commitments.get("main")),
                commitments.get("permutation").orNone(this::cap),
                cap(commitments.get("quotient_chunks")),
                IntStream.range(0, instances.size())
                        .mapToObj(i -> table(logRows.get(i), instances.get(i), terminals.get(i)))
                        .toList(),
                opening(root.get("opening_proof")));
    }

    FriProof opening(JsonNode tree) {
        return opening(new Place(tree));
    }

    private MachineProof.Table table(int logRows, Place instance, Place terminal) {
        Place values = instance.get("base_opened_values");
        values.requireAbsent("random");
        return new MachineProof.Table(
                logRows,
                new MachineProof.Values(
                        extended(values.get("trace_local")),
                        values.get("trace_next").orNone(this::extended)),
                new MachineProof.Values(
                        values.get("preprocessed_local").orNone(this::extended),
                        values.get("preprocessed_next").orNone(this::extended)),
                new MachineProof.Values(
                        extended(instance.get("permutation_local")), extended(instance.get("permutation_next"))),
                values.get("quotient_chunks").list(this::extended),
                terminal.node.isNull() ? Optional.empty() : Optional.of(ofExtension(terminal)));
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
        return elements.list(this::ofExtension);
    }

    private FieldElement ofExtension(Place element) {
        List<FieldElement> coefficients = element.get("value").list(this::element);
        if (coefficients.size() != fri.extension().degree()) {
            throw element.refusal(fri.extension().degree() + " coefficients");
        }
        return fri.extension().fromCoefficients(coefficients);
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
