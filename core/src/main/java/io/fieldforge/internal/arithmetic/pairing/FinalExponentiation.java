package io.fieldforge.internal.arithmetic.pairing;

import java.math.BigInteger;

/** The power (p¹² − 1)/r, or a fixed multiple of it, which takes a Miller loop's value into the target group. z is the seed. */
public record FinalExponentiation(Family family, BigInteger z) {
    public Fp12 apply(Fp12 value) {
        // The easy part, (p⁶ − 1)·(p² + 1), leads into the cyclotomic subgroup, where squares are cheap and inverses
        // are conjugates.
        Fp12 unitary = value.conjugate().mul(value.inverse());
        Fp12 f = unitary.frobenius().frobenius().mul(unitary);
        return family == Family.BN ? hardPartOfBn(f) : hardPartOfBls12(f);
    }

    /** 3·(p⁴ − p² + 1)/r = (z − 1)²·(z + p)·(z² + p² − 1) + 3 (Hayashida, Hayasaka and Teruya, 2020). */
    private Fp12 hardPartOfBls12(Fp12 f) {
        Fp12 a = f.cyclotomicPow(z).mul(f.conjugate());
        a = a.cyclotomicPow(z).mul(a.conjugate());
        a = a.cyclotomicPow(z).mul(a.frobenius());
        return a.cyclotomicPow(z)
                .cyclotomicPow(z)
                .mul(a.frobenius().frobenius())
                .mul(a.conjugate())
                .mul(f.cyclotomicPow(3));
    }

    /** (p⁴ − p² + 1)/r = p³ + (6z² + 1)·p² − (36z³ + 18z² + 12z − 1)·p − (36z³ + 30z² + 18z + 2) (Scott et al., 2009), by Horner's rule in p. */
    private Fp12 hardPartOfBn(Fp12 f) {
        Fp12 toZ = f.cyclotomicPow(z);
        Fp12 toZ2 = toZ.cyclotomicPow(z);
        Fp12 top = toZ2.cyclotomicPow(z).cyclotomicPow(-36);
        Fp12 power = f.frobenius().mul(toZ2.cyclotomicPow(6)).mul(f);
        power = power.frobenius()
                .mul(top)
                .mul(toZ2.cyclotomicPow(-18))
                .mul(toZ.cyclotomicPow(-12))
                .mul(f);
        return power.frobenius()
                .mul(top)
                .mul(toZ2.cyclotomicPow(-30))
                .mul(toZ.cyclotomicPow(-18))
                .mul(f.cyclotomicPow(-2));
    }
}
