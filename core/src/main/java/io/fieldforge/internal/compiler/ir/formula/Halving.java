package io.fieldforge.internal.compiler.ir.formula;

import java.util.Optional;

/**
 * A factor ±1/2^k modulo a short prime p, where 2^k divides p − 1. Then 1/2^k is −(p − 1)/2^k, so a value's upper bits are only shifted,
 * and its lowest k bits take a product that needs no reduction.
 *
 * @param step (p − 1)/2^k
 */
public record Halving(int bits, long step, boolean negated) {
    /** Empty if the factor is of another kind. */
    public static Optional<Halving> of(long factor, long p) {
        for (int bits = 1; bits <= Long.numberOfTrailingZeros(p - 1); bits++) {
            long step = (p - 1) >> bits;
            if (factor == step || factor == p - step) {
                return Optional.of(new Halving(bits, step, factor == step));
            }
        }
        return Optional.empty();
    }
}
