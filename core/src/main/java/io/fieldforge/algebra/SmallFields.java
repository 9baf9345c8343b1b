package io.fieldforge.algebra;

import java.math.BigInteger;

/** The small fields of STARKs, with Plonky3's generators and extensions. */
public final class SmallFields {
    /** 2⁶⁴ − 2³² + 1. */
    public static final PrimeField GOLDILOCKS = PrimeField.known("goldilocks", 7, "ffffffff00000001");

    /** 2³¹ − 2²⁷ + 1. */
    public static final PrimeField BABY_BEAR = PrimeField.known("babybear", 31, "78000001");

    /** 2³¹ − 2²⁴ + 1. */
    public static final PrimeField KOALA_BEAR = PrimeField.known("koalabear", 3, "7f000001");

    /** 2³¹ − 1, which has no roots of unity for an NTT. */
    public static final PrimeField MERSENNE_31 = PrimeField.known("mersenne31", 7, "7fffffff");

    /** The extension of {@link #GOLDILOCKS} with u² = 7. */
    public static final QuadraticField GOLDILOCKS_2 = Parameters.extension("goldilocks2", GOLDILOCKS, 7);

    /** The extension of {@link #BABY_BEAR} with u⁴ = 11. */
    public static final BinomialField BABY_BEAR_4 =
            new BinomialField("babybear4", BABY_BEAR, 4, BigInteger.valueOf(11));

    /** The extension of {@link #KOALA_BEAR} with u⁴ = 3. */
    public static final BinomialField KOALA_BEAR_4 =
            new BinomialField("koalabear4", KOALA_BEAR, 4, BigInteger.valueOf(3));

    private SmallFields() {}
}
