package io.fieldforge.circom;

import io.fieldforge.InvalidInputException;
import java.util.Locale;

/**
 * A public random value that nobody could know beforehand, such as a later block's hash. As the last contribution, it keeps the last
 * contributor from choosing the result. Its secret is public, so it adds no secrecy.
 *
 * @param hex 1 to 255 bytes, in hexadecimal
 * @param logIterations log₂ of how often SHA-256 is applied to them, from 10 to 36, which takes about an hour
 */
public record Beacon(String hex, int logIterations) {
    private static final int MIN_LOG_ITERATIONS = 10;
    private static final int MAX_LOG_ITERATIONS = 36;

    /**
     * Checks both, and drops a leading 0x.
     *
     * @throws InvalidInputException if either is out of its range
     */
    public Beacon {
        hex = hex.toLowerCase(Locale.ROOT).replaceFirst("^0x", "");
        if (hex.length() % 2 != 0 || !hex.matches("\\p{XDigit}{2,510}")) {
            throw new InvalidInputException("a beacon's hash is an even number of hex digits, from 2 to 510");
        }
        if (logIterations < MIN_LOG_ITERATIONS || logIterations > MAX_LOG_ITERATIONS) {
            throw new InvalidInputException("a beacon's exponent is from %s to %s, not %s"
                    .formatted(MIN_LOG_ITERATIONS, MAX_LOG_ITERATIONS, logIterations));
        }
    }
}
