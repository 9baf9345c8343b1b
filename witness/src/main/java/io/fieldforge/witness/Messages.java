package io.fieldforge.witness;

import io.fieldforge.InvalidInputException;
import java.util.function.Consumer;

/** What a circuit says while it runs: the lines of its {@code log} statements, and where an assertion failed. */
final class Messages {
    private static final int ASSERTION = 4;
    private static final int OUT_OF_MEMORY = 5;

    /** A circuit must not fill the heap with its messages. */
    private static final int MAX_LENGTH = 1 << 20;

    private final Consumer<String> log;
    private final StringBuilder errors = new StringBuilder();
    private final StringBuilder line = new StringBuilder();

    Messages(Consumer<String> log) {
        this.log = log;
    }

    /** The items of one {@code log} come one by one, and then a line break. */
    void print(String item) {
        if (item.equals("\n")) {
            log.accept(line.toString());
            line.setLength(0);
        } else if (line.length() < MAX_LENGTH) {
            line.append(line.isEmpty() ? "" : " ").append(item.replaceAll("[\\p{Cc}&&[^\t]]", "?"));
        }
    }

    /** Each template on the way to a failed assertion names itself and its line. */
    void addError(String place) {
        if (errors.length() < MAX_LENGTH) {
            errors.append(": ").append(place.strip().replaceAll("\\p{C}", "?"));
        }
    }

    InvalidInputException failure(int code) {
        String cause = switch (code) {
            case ASSERTION -> "an assertion failed";
            case OUT_OF_MEMORY -> "the circuit ran out of memory";
            default -> "the circuit stopped with circom's error " + code;
        };
        return new InvalidInputException(cause + errors);
    }
}
