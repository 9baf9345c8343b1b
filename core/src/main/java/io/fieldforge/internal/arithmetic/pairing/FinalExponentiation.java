package io.fieldforge.internal.arithmetic.pairing;

/** The power (p¹² − 1)/r, or a fixed multiple of it, which takes a Miller loop's value into the target group. z is the seed. */
record FinalExponentiation(Twist twist) {
    Fp12 apply(Fp12 value) {
        // The easy part, (p⁶ − 1)·(p² + 1), leads into the cyclotomic subgroup, where squares are cheap and inverses
        // are conjugates.
        Fp12 unitary = value.conjugate().mul(value.inverse());
        Fp12 f = toP(toP(unitary)).mul(unitary);
        return twist.family() == Family.BN ? hardPartOfBn(f) : hardPartOfBls12(f);
    }

    /** 3·(p⁴ − p² + 1)/r = (z − 1)²·(z + p)·(z² + p² − 1) + 3 (Hayashida, Hayasaka and Teruya, 2020). */
    private Fp12 hardPartOfBls12(Fp12 f) {
        Fp12 a = toZ(f).mul(f.conjugate());
        a = toZ(a).mul(a.conjugate());
        a = toZ(a).mul(toP(a));
        return toZ(toZ(a)).mul(toP(toP(a))).mul(a.conjugate()).mul(f.cyclotomicPow(3));
    }

    /** (p⁴ − p² + 1)/r = p³ + (6z² + 1)·p² − (36z³ + 18z² + 12z − 1)·p − (36z³ + 30z² + 18z + 2) (Scott et al., 2009), by Horner's rule in p. */
    private Fp12 hardPartOfBn(Fp12 f) {
        Fp12 sixZ = toZ(f).cyclotomicPow(6);
        Fp12 sixZ2 = toZ(sixZ);
        Fp12 common = toZ(sixZ2)
                .cyclotomicSquare()
                .mul(sixZ2)
                .cyclotomicPow(3)
                .mul(sixZ.cyclotomicSquare())
                .conjugate();
        Fp12 power = toP(f).mul(sixZ2).mul(f);
        power = toP(power).mul(common).mul(f);
        return toP(power)
                .mul(common)
                .mul(sixZ2.mul(f).cyclotomicSquare().mul(sixZ).conjugate());
    }

    private Fp12 toZ(Fp12 f) {
        return f.cyclotomicPow(twist.seed());
    }

    private Fp12 toP(Fp12 f) {
        return f.frobenius(twist);
    }
}
