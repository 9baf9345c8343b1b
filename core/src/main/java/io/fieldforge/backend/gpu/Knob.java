package io.fieldforge.backend.gpu;

/** TEMPORARY. */
public final class Knob {
    private Knob() {}

    public static int of(String name, int usual) {
        return Integer.getInteger("k." + name, usual);
    }
}
