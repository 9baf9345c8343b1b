package io.fieldforge.algebra;

/** Grumpkin, which makes a cycle with BN254's G1: the order of each is the size of the other's field. */
public final class Grumpkin {
    /** y² = x³ − 17 over {@link Bn254#FR}, with scalars in {@link Bn254#FP}. */
    public static final Curve CURVE = new Curve(
            "grumpkin",
            Bn254.FR.zero(),
            Bn254.FR.element(-17),
            Bn254.FR.one(),
            Parameters.hex(Bn254.FR, "2cf135e7506a45d632d270d45f1181294833fc48d823f272c"),
            Bn254.FP);

    private Grumpkin() {}
}
