package io.fieldforge.circom;

import java.util.Optional;

/**
 * One step in the history of a ceremony or a key.
 *
 * @param name what the contributor claimed, which nothing vouches for
 * @param hash in hexadecimal: what the contributor was given to publish
 * @param beacon the public value, if the step is a beacon
 */
public record Contribution(String name, String hash, Optional<Beacon> beacon) {}
