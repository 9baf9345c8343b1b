package io.fieldforge.algebra;

import static io.fieldforge.algebra.Parameters.hex;

/** BLS12-377, the curve of Zexe, both of whose fields have large roots of unity. */
public final class Bls12377 {
    /** The scalar field, of 253 bits. */
    public static final PrimeField FR =
            PrimeField.known("bls12-377-fr", 22, "12ab655e9a2ca55660b44d1e5c37b00159aa76fed00000010a11800000000001");

    /** The base field, of 377 bits. */
    public static final PrimeField FP = PrimeField.known(
            "bls12-377-fp",
            15,
            "01ae3a4617c510eac63b05c06ca1493b1a22d9f300f5138f1ef3622fba094800170b5d44300000008508c00000000001");

    /** The extension with u² = −5. */
    public static final QuadraticField FP2 = Parameters.extension("bls12-377-fp2", FP, -5);

    /** y² = x³ + 1. */
    public static final Curve G1 = new Curve(
            "bls12-377-g1",
            FP.zero(),
            FP.one(),
            hex(FP, "008848defe740a67c8fc6225bf87ff5485951e2caa9d41bb188282c8bd37cb5cd5481512ffcd394eeab9b16eb21be9ef"),
            hex(FP, "01914a69c5102eff1f674f5d30afeec4bd7fb348ca3e52d96d182ad44fb82305c2fe3d3634a9591afd82de55559c8ea6"),
            FR);

    /** y² = x³ + 1/u. */
    public static final Curve G2 = new Curve(
            "bls12-377-g2",
            FP2.zero(),
            hex(FP2, "0", "1").inverse(),
            hex(
                    FP2,
                    "018480be71c785fec89630a2a3841d01c565f071203e50317ea501f557db6b9b71889f52bb53540274e3e48f7c005196",
                    "00ea6040e700403170dc5a51b1b140d5532777ee6651cecbe7223ece0799c9de5cf89984bff76fe6b26bfefa6ea16afe"),
            hex(
                    FP2,
                    "00690d665d446f7bd960736bcbb2efb4de03ed7274b49a58e458c282f832d204f2cf88886d8c7c2ef094094409fd4ddf",
                    "00f8169fd28355189e549da3151a70aa61ef11ac3d591bf12463b01acee304c24279b83f5e52270bd9a1cdd185eb8f93"),
            FR);

    private Bls12377() {}
}
