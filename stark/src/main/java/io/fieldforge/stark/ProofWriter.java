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

/** A proof as the JSON that serde makes of Plonky3's. Elements are in Montgomery form, and the nulls are its type markers. */
final class ProofWriter {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private ProofWriter() {}

    static ObjectNode json(StarkProof proof) {
        ObjectNode root = NODES.objectNode();
        ObjectNode commitments = root.putObject("commitments");
        commitments.set("trace", cap(proof.traceCap()));
        commitments.set("quotient_chunks", cap(proof.quotientCap()));
        commitments.putNull("random");
        ObjectNode values = root.putObject("opened_values");
        values.set("trace_local", elements(proof.local()));
        values.set("trace_next", proof.next().isEmpty() ? NODES.nullNode() : elements(proof.next()));
        values.putNull("preprocessed_local").putNull("preprocessed_next");
        values.set("quotient_chunks", array(proof.quotientChunks(), ProofWriter::elements));
        values.putNull("random");
        root.set("opening_proof", json(proof.opening()));
        return root.put("degree_bits", proof.logRows());
    }

    private static ObjectNode json(FriProof proof) {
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
