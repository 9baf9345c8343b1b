// FIELD: c0 + c1 * u over BASE, where u^2 = FIELD_NON_RESIDUE.
// The formulas are those of QuadraticExtension.java.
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

DEVICE bool FIELD_eq(FIELD a, FIELD b) { return BASE_eq(a.c0, b.c0) && BASE_eq(a.c1, b.c1); }
DEVICE FIELD FIELD_mont(FIELD a) { return FIELD_of(BASE_mont(a.c0), BASE_mont(a.c1)); }
DEVICE FIELD FIELD_unmont(FIELD a) { return FIELD_of(BASE_unmont(a.c0), BASE_unmont(a.c1)); }

DEVICE bool FIELD_sign(FIELD a, bool by_parity) {
  if (BASE_is_zero(a.c1)) a.c1 = a.c0;
  return BASE_sign(a.c1, by_parity);
}

DEVICE FIELD FIELD_add(FIELD a, FIELD b) {
  $add
  return a;
}

DEVICE FIELD FIELD_sub(FIELD a, FIELD b) {
  $sub
  return a;
}

DEVICE_CALLED FIELD FIELD_mul(FIELD a, FIELD b) {
  $mul
  return a;
}

DEVICE_CALLED FIELD FIELD_sqr(FIELD a) {
  $sqr
  return a;
}

DEVICE FIELD FIELD_mul_add(FIELD a, FIELD b, FIELD c, FIELD d) { return FIELD_add(FIELD_mul(a, b), FIELD_mul(c, d)); }

DEVICE BASE FIELD_norm(FIELD a) {
  $norm
}

// Zero for zero.
DEVICE_CALLED FIELD FIELD_inverse(FIELD a) {
  BASE scale = BASE_inverse(FIELD_norm(a));
  $inverse
  return a;
}
