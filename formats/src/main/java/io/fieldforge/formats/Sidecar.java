package io.fieldforge.formats;

import com.fasterxml.jackson.databind.JsonNode;
import io.fieldforge.InvalidInputException;
import io.fieldforge.kzg.EthereumKzg;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * One entry of a beacon node's reply: {@code {"data": [...]}}, with either the hex of each blob, or an object that has
 * {@code blob}, {@code kzg_commitment} and {@code kzg_proof}.
 */
public final class Sidecar {
    private final InputFile file;
    private final int line;
    private final int position;
    private final JsonNode json;

    private Sidecar(InputFile file, int line, int position, JsonNode json) {
        this.file = file;
        this.line = line;
        this.position = position;
        this.json = json;
    }

    /** Returns whether a document is from a beacon node, be it only an error. */
    public static boolean isReply(JsonFiles.Document document) {
        JsonNode reply = document.value();
        return !reply.has("cells") && (reply.has("data") || reply.has("message"));
    }

    /** None for a block without blobs. */
    public static List<Sidecar> allOf(InputFile file, JsonFiles.Document reply) {
        JsonNode data = reply.value().path("data");
        if (!data.isArray()) {
            throw file.refusal(
                    reply.line(),
                    reply.value().has("message")
                            ? "the beacon node answered with an error: "
                                    + Numbers.quoted(
                                            reply.value().path("message").asText())
                            : "JSON must be a beacon node's reply, whose data is an array of blobs");
        }
        return IntStream.range(0, data.size())
                .mapToObj(i -> new Sidecar(file, reply.line(), i, data.get(i)))
                .toList();
    }

    /** Returns the blob, whose elements are checked to be under the modulus. */
    public byte[] blob() {
        return blaming(() -> BlobFile.inRange(
                bytes(json.isObject() ? json.path("blob") : json, "blob", EthereumKzg.BYTES_PER_BLOB)));
    }

    /**
     * Returns whether the blob matches its commitment, by its proof.
     *
     * @throws InvalidInputException if it has no proof, or a part is malformed
     */
    public boolean isValid(EthereumKzg kzg) {
        byte[] blob = blob();
        return blaming(() -> {
            if (!json.isObject()) {
                throw new InvalidInputException(
                        "it is a bare blob, with no proof to check; ask the node for blob_sidecars");
            }
            return kzg.verifyBlobKzgProof(
                    blob,
                    bytes(json.path("kzg_commitment"), "kzg_commitment", EthereumKzg.BYTES_PER_COMMITMENT),
                    bytes(json.path("kzg_proof"), "kzg_proof", EthereumKzg.BYTES_PER_PROOF));
        });
    }

    @Override
    public String toString() {
        return file + ":" + line + ": data[" + position + "]";
    }

    private <T> T blaming(Supplier<T> work) {
        try {
            return work.get();
        } catch (InvalidInputException e) {
            throw new InvalidInputException(this + ": " + e.reason());
        }
    }

    private static byte[] bytes(JsonNode hex, String what, int length) {
        return JsonFiles.unhex(hex.asText(), length)
                .orElseThrow(
                        () -> new InvalidInputException(what + " must be a string of " + 2 * length + " hex digits"));
    }
}
