package io.fieldforge.stark;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.hash.Digest;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.Function;

/** A proof as the tree of JSON that serde makes of Plonky3's. Elements are in Montgomery form, and the nulls are its type markers. */
final class ProofWriter {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private ProofWriter() {}

    static ObjectNode tree(StarkProof proof) {
        ObjectNode root = NODES.objectNode();
        ObjectNode commitments = root.putObject("commitments");
        commitments.set("trace", cap(proof.traceCap()));
        commitments.set("quotient_chunks", cap(proof.quotientCap()));
        commitments.putNull("random");
        root.set("opened_values", openedValues(proof.asMachineProof().tables().getFirst()));
        root.set("opening_proof", tree(proof.opening()));
        return root.put("degree_bits", proof.logRows());
    }

    static ObjectNode tree(MachineProof proof) {
        ObjectNode root = NODES.objectNode();
        ObjectNode commitments = root.putObject("commitments");
        commitments.set("main", cap(proof.traceCap()));
        commitments.set(
                "permutation", proof.permutationCap().isEmpty() ? NODES.nullNode() : cap(proof.permutationCap()));
        commitments.set("quotient_chunks", cap(proof.quotientCap()));
        commitments.putNull("random");
        root.putObject("opened_values").set("instances", array(proof.tables(), table -> {
            ObjectNode instance = NODES.objectNode().set("base_opened_values", openedValues(table));
            instance.set("permutation_local", elements(table.permutation().local()));
            return instance.set("permutation_next", elements(table.permutation().next()));
        }));
        root.set("opening_proof", tree(proof.opening()));
        root.set(
                "lookup_terminals",
                array(
                        proof.tables(),
                        table -> table.terminal().map(ProofWriter::element).orElse(NODES.nullNode())));
        return root.set("degree_bits", array(proof.tables(), table -> NODES.numberNode(table.logRows())));
    }

    static ObjectNode tree(FriProof proof) {
        ObjectNode root = NODES.objectNode();
        root.set("commit_phase_commits", array(proof.foldings(), folding -> cap(folding.cap())));
        root.set("commit_pow_witnesses", array(proof.foldings(), folding -> element(folding.witness())));
        root.set(
                "input_openings",
                array(
                        proof.inputOpenings(),
                        opening -> opening(
                                NODES.objectNode()
                                        .set(
                                                "opened_values",
                                                array(
                                                        opening.queries(),
                                                        query -> array(query.rows(), ProofWriter::elements))),
                                opening.siblings())));
        root.set(
                "commit_phase_openings",
                array(
                        proof.foldings(),
                        folding -> opening(
                                NODES.objectNode()
                                        .put("log_arity", folding.logArity())
                                        .set("sibling_values", array(folding.neighbours(), ProofWriter::elements)),
                                folding.siblings())));
        root.set("final_poly", elements(proof.finalPolynomial()));
        return root.set("query_pow_witness", element(proof.queryWitness()));
    }

    private static JsonNode openedValues(MachineProof.Table table) {
        Function<List<FieldElement>, JsonNode> orNull = list -> list.isEmpty() ? NODES.nullNode() : elements(list);
        ObjectNode values =
                NODES.objectNode().set("trace_local", elements(table.trace().local()));
        values.set("trace_next", orNull.apply(table.trace().next()));
        values.set("preprocessed_local", orNull.apply(table.fixed().local()));
        values.set("preprocessed_next", orNull.apply(table.fixed().next()));
        values.set("quotient_chunks", array(table.quotientChunks(), ProofWriter::elements));
        return values.putNull("random");
    }

    private static JsonNode opening(ObjectNode values, List<Digest> siblings) {
        values.putObject("opening_proof").set("sibling_hashes", digests(siblings));
        return values;
    }

    private static JsonNode cap(List<Digest> cap) {
        return NODES.objectNode().<ObjectNode>set("cap", digests(cap)).putNull("_marker");
    }

    private static JsonNode digests(List<Digest> digests) {
        return array(digests, digest -> elements(((Digest.Elements) digest).values()));
    }

    private static JsonNode elements(List<FieldElement> elements) {
        return array(elements, ProofWriter::element);
    }

    private static JsonNode element(FieldElement element) {
        return element.field().degree() > 1
                ? NODES.objectNode()
                        .<ObjectNode>set("value", elements(element.coefficients()))
                        .putNull("_phantom")
                : NODES.numberNode(ByteBuffer.wrap(element.toBytes(Encoding.MONTGOMERY))
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .getInt());
    }

    private static <T> JsonNode array(List<T> items, Function<T, JsonNode> each) {
        return NODES.arrayNode().addAll(items.stream().map(each).toList());
    }
}
