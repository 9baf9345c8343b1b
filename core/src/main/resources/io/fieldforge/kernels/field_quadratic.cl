// FIELD: c0 + c1 * u over BASE, where u^2 = FIELD_NON_RESIDUE.
// Products are called, not inlined: curve formulas would take ten times as long to compile.

#define FIELD_DEGREE 2
#define FIELD_LIMB_BITS BASE_LIMB_BITS
#define FIELD_WORD BASE_WORD

typedef struct { BASE c0, c1; } FIELD;

CONSTANT BASE FIELD_NON_RESIDUE = $beta;
CONSTANT FIELD FIELD_ONE = $one;
CONSTANT FIELD FIELD_ZERO = $zero;

DEVICE FIELD FIELD_of(BASE c0, BASE c1) {
  FIELD r;
  r.c0 = c0;
  r.c1 = c1;
  return r;
}

DEVICE BASE FIELD_times_non_residue(BASE a) { return $betaIsMinusOne ? BASE_neg(a) : BASE_mul(a, FIELD_NON_RESIDUE); }

DEVICE bool FIELD_eq(FIELD a, FIELD b) { return BASE_eq(a.c0, b.c0) && BASE_eq(a.c1, b.c1); }
DEVICE FIELD FIELD_add(FIELD a, FIELD b) { return FIELD_of(BASE_add(a.c0, b.c0), BASE_add(a.c1, b.c1)); }
DEVICE FIELD FIELD_sub(FIELD a, FIELD b) { return FIELD_of(BASE_sub(a.c0, b.c0), BASE_sub(a.c1, b.c1)); }
DEVICE FIELD FIELD_mont(FIELD a) { return FIELD_of(BASE_mont(a.c0), BASE_mont(a.c1)); }
DEVICE FIELD FIELD_unmont(FIELD a) { return FIELD_of(BASE_unmont(a.c0), BASE_unmont(a.c1)); }
DEVICE bool FIELD_sign(FIELD a, bool by_parity) { return BASE_sign(BASE_is_zero(a.c1) ? a.c0 : a.c1, by_parity); }

// Four products and two reductions cost what Karatsuba's three of each do, with fewer additions.
DEVICE_CALLED FIELD FIELD_mul(FIELD a, FIELD b) {
  return FIELD_of(BASE_mul_add(a.c0, b.c0, FIELD_times_non_residue(a.c1), b.c1), BASE_mul_add(a.c0, b.c1, a.c1, b.c0));
}

DEVICE_CALLED FIELD FIELD_sqr(FIELD a) {
  BASE c0 = $betaIsMinusOne ? BASE_mul(BASE_add(a.c0, a.c1), BASE_sub(a.c0, a.c1))
                            : BASE_mul_add(a.c0, a.c0, FIELD_times_non_residue(a.c1), a.c1);
  return FIELD_of(c0, BASE_mul(BASE_double(a.c0), a.c1));
}

DEVICE FIELD FIELD_mul_add(FIELD a, FIELD b, FIELD c, FIELD d) { return FIELD_add(FIELD_mul(a, b), FIELD_mul(c, d)); }

// The conjugate over the norm; zero for zero.
DEVICE_CALLED FIELD FIELD_inverse(FIELD a) {
  BASE conjugate = BASE_neg(a.c1);
  BASE scale = BASE_inverse(BASE_mul_add(a.c0, a.c0, FIELD_times_non_residue(a.c1), conjugate));
  return FIELD_of(BASE_mul(a.c0, scale), BASE_mul(conjugate, scale));
}
