package io.fieldforge.witness.lifting;

/** The value local·scale + offset, which has not been computed yet. */
record Operand(int local, int scale, int offset) {
    static final Operand ZERO = of(0);

    static Operand of(int constant) {
        return new Operand(0, 1, constant);
    }

    Operand plus(int more) {
        return new Operand(local, scale, offset + more);
    }

    Operand times(int factor) {
        return local == 0 ? of(offset * factor) : new Operand(local, scale * factor, offset * factor);
    }
}
