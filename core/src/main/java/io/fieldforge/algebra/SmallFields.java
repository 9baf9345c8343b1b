package io.fieldforge.algebra;

/** The one- and two-word fields of STARKs. */
public final class SmallFields {
    /** 2⁶⁴ − 2³² + 1. */
    public static final PrimeField GOLDILOCKS = PrimeField.known("goldilocks", 7, "ffffffff00000001");

    /** 2³¹ − 2²⁷ + 1. */
    public static final PrimeField BABY_BEAR = PrimeField.known("babybear", 31, "78000001");

    private SmallFields() {}
}
