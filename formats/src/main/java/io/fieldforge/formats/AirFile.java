package io.fieldforge.formats;

import com.fasterxml.jackson.databind.JsonNode;
import io.fieldforge.stark.Air;
import io.fieldforge.stark.FriParameters;
import java.util.List;

/** One AIR and its parameters, from JSON. */
public record AirFile(Air air, FriParameters parameters) implements StarkFile {
    private static final List<String> KEYS = List.of("field", "columns", "public", "constraints", "rows", "fri");

    static AirFile of(JsonNode json) {
        AirJson.requireObject(json, "an AIR", KEYS);
        return new AirFile(AirJson.air(Air.builder(AirJson.field(json)), json), AirJson.parameters(json));
    }
}
