package io.fieldforge.formats;

import com.fasterxml.jackson.databind.JsonNode;

/** The JSON that says what a STARK proves: one AIR, or with {@code "tables"}, a machine. */
public sealed interface StarkFile permits AirFile, MachineFile {
    /** Reads a file of either kind. */
    static StarkFile read(InputFile file) {
        JsonNode json = JsonFiles.read(file);
        return file.blaming(() -> json.has("tables") ? MachineFile.of(json) : AirFile.of(json));
    }
}
