package io.fieldforge.algebra;

/** Pallas and Vesta, the cycle of Halo 2: the order of each is the size of the other's field. */
public final class Pasta {
    /** The base field of Pallas, and the scalar field of Vesta. */
    public static final PrimeField FP =
            PrimeField.known("pasta-fp", 5, "40000000000000000000000000000000224698fc094cf91b992d30ed00000001");

    /** The base field of Vesta, and the scalar field of Pallas. */
    public static final PrimeField FQ =
            PrimeField.known("pasta-fq", 5, "40000000000000000000000000000000224698fc0994a8dd8c46eb2100000001");

    /** y² = x³ + 5 over {@link #FP}. */
    public static final Curve PALLAS = new Curve("pallas", FP.zero(), FP.element(5), FP.element(-1), FP.element(2), FQ);

    /** y² = x³ + 5 over {@link #FQ}. */
    public static final Curve VESTA = new Curve("vesta", FQ.zero(), FQ.element(5), FQ.element(-1), FQ.element(2), FP);

    private Pasta() {}
}
