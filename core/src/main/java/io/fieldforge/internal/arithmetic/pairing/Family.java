package io.fieldforge.internal.arithmetic.pairing;

/** The families of pairing-friendly curves that are served. Each is defined by polynomials in a seed z. */
public enum Family {
    /** Barreto, Lynn and Scott, with a twist that multiplies b by ξ. */
    BLS12,

    /** Barreto and Naehrig, with a twist that divides b by ξ. */
    BN
}
