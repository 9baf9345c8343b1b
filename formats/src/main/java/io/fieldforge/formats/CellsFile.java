package io.fieldforge.formats;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fieldforge.InvalidInputException;
import io.fieldforge.kzg.EthereumKzg;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One blob in the JSON of {@code kzg cells}, where a missing cell and its proof are null. */
public final class CellsFile {
    private static final int CELLS = EthereumKzg.CELLS_PER_EXT_BLOB;

    private final InputFile file;
    private final int line;
    private final byte[] commitment;
    private final SortedMap<Integer, byte[]> cells;
    private final SortedMap<Integer, byte[]> proofs;

    private CellsFile(InputFile file, int line, JsonNode json) {
        this.file = file;
        this.line = line;
        commitment = bytes(json.path("commitment"), "commitment", EthereumKzg.BYTES_PER_COMMITMENT);
        cells = present(json, "cells", EthereumKzg.BYTES_PER_CELL);
        proofs = json.has("proofs") ? present(json, "proofs", EthereumKzg.BYTES_PER_PROOF) : new TreeMap<>();
        if (cells.isEmpty()) {
            throw file.refusal(line, "every cell is missing");
        }
    }

    /** Returns the blobs of an object, or of an array of them. */
    public static List<CellsFile> allOf(InputFile file, JsonFiles.Document document) {
        JsonNode value = document.value();
        return (value.isArray() && !value.isEmpty() ? value.valueStream() : Stream.of(value))
                .map(json -> new CellsFile(file, document.line(), json))
                .toList();
    }

    /** Returns a whole blob's object, from its cells and its proofs one after another. */
    public static JsonNode json(byte[] commitment, byte[] cells, byte[] proofs) {
        ObjectNode json = JsonFiles.object().put("commitment", JsonFiles.hex(commitment));
        IntStream.range(0, CELLS).forEach(i -> json.withArrayProperty("cells").add(JsonFiles.hex(part(cells, i))));
        IntStream.range(0, CELLS).forEach(i -> json.withArrayProperty("proofs").add(JsonFiles.hex(part(proofs, i))));
        return json;
    }

    /** Returns the blob's commitment. */
    public byte[] commitment() {
        return commitment;
    }

    /** Returns the commitment once for each cell that is present, as a batch verification takes it. */
    public byte[] commitmentOfEachCell() {
        return join(_ -> commitment);
    }

    /** Returns the indices of the cells that are present, in order. */
    public long[] indices() {
        return cells.keySet().stream().mapToLong(Integer::longValue).toArray();
    }

    /** Returns the cells that are present, one after another. */
    public byte[] cells() {
        return join(i -> Objects.requireNonNull(cells.get(i)));
    }

    /** Those of the cells that are present. */
    public byte[] proofs() {
        return join(i -> Optional.ofNullable(proofs.get(i))
                .orElseThrow(() -> new InvalidInputException("cell " + i + " has no proof")));
    }

    /** Turns the index in a refusal, which counts the cells present, into the cell's own. */
    public <T> T blaming(Supplier<T> work) {
        try {
            return work.get();
        } catch (InvalidInputException e) {
            throw file.refusal(
                    line,
                    e.reason()
                            + (e.index().isPresent()
                                    ? " (cell " + indices()[(int) e.index().getAsLong()] + ")"
                                    : ""));
        }
    }

    @Override
    public String toString() {
        return file + ":" + line;
    }

    private byte[] join(IntFunction<byte[]> ofCell) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        cells.keySet().forEach(i -> all.writeBytes(ofCell.apply(i)));
        return all.toByteArray();
    }

    private SortedMap<Integer, byte[]> present(JsonNode json, String key, int length) {
        JsonNode array = json.path(key);
        if (!array.isArray() || array.size() != CELLS) {
            throw file.refusal(line, key + " must be an array of 128, with null for each that is missing");
        }
        SortedMap<Integer, byte[]> items = new TreeMap<>();
        IntStream.range(0, CELLS)
                .filter(i -> !array.get(i).isNull())
                .forEach(i -> items.put(i, bytes(array.get(i), key + "[" + i + "]", length)));
        return items;
    }

    private byte[] bytes(JsonNode hex, String what, int length) {
        return JsonFiles.unhex(hex.asText(), length)
                .orElseThrow(() -> file.refusal(line, what + " must be a string of " + 2 * length + " hex digits"));
    }

    private static byte[] part(byte[] all, int index) {
        return Arrays.copyOfRange(all, index * (all.length / CELLS), (index + 1) * (all.length / CELLS));
    }
}
