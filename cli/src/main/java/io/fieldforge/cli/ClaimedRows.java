package io.fieldforge.cli;

import io.fieldforge.InvalidInputException;
import io.fieldforge.stark.Air;
import io.fieldforge.stark.Machine;
import io.fieldforge.stark.VerifierKey;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that says how high the traces of a STARK must be. There is no default, since a proof of a shorter trace proves less. */
final class ClaimedRows {
    @Option(
            names = "--rows",
            paramLabel = "N|NAME=N,...|any",
            description =
                    "The rows that the trace, or each table, must have, unless the AIR's file or the key says it; any lets the prover choose.")
    private @Nullable String text;

    boolean areAny() {
        return "any".equalsIgnoreCase(text);
    }

    /** Empty if the prover may choose. */
    OptionalLong of(Air air) {
        if (text == null && air.rows().isEmpty()) {
            throw new InvalidInputException(
                    "a proof of a shorter trace proves less: give --rows N, or \"rows\" in the AIR's file, or --rows any");
        }
        if (text == null || areAny()) {
            return air.rows();
        }
        long given = parse(text);
        if (air.rows().orElse(given) != given) {
            throw new InvalidInputException("--rows is " + given + ", and the AIR's file says "
                    + air.rows().getAsLong());
        }
        return OptionalLong.of(given);
    }

    /** The height of every table, or empty if the prover may choose. */
    Optional<Map<String, Long>> of(Machine machine, VerifierKey key) {
        if (areAny()) {
            return Optional.empty();
        }
        Map<String, Long> given = new HashMap<>();
        for (String item : text == null ? List.<String>of() : List.of(text.split(",", -1))) {
            List<String> parts =
                    Stream.of(item.split("=", -1)).map(String::strip).toList();
            if (parts.size() != 2 || given.put(parts.getFirst(), parse(parts.getLast())) != null) {
                throw new InvalidInputException(
                        "for a machine, --rows is any, or NAME=N once for each table, with commas between; not '" + item
                                + "'");
            }
        }
        try {
            return Optional.of(machine.rows(key, given));
        } catch (InvalidInputException e) {
            throw new InvalidInputException("--rows NAME=N,... or any: " + e.getMessage());
        }
    }

    private static long parse(String number) {
        if (!number.matches("\\d{1,18}") || Long.bitCount(Long.parseLong(number)) != 1) {
            throw new InvalidInputException("--rows is a power of two, or any, not '" + number + "'");
        }
        return Long.parseLong(number);
    }
}
