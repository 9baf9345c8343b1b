// FIELD: c0 + c1 * u + ... over BASE, where u^FIELD_DEGREE = FIELD_NON_RESIDUE.
// The formulas are those of BinomialExtension.java.

#define FIELD_DEGREE $degree
#define FIELD_LIMB_BITS BASE_LIMB_BITS
#define FIELD_WORD BASE_WORD

typedef struct { BASE $members; } FIELD;

CONSTANT BASE FIELD_NON_RESIDUE = $nonResidue;
CONSTANT FIELD FIELD_ONE = $one;
CONSTANT FIELD FIELD_ZERO = $zero;

DEVICE FIELD FIELD_of($parameters) {
  FIELD r;
  $assignments
  return r;
}

DEVICE bool FIELD_eq(FIELD a, FIELD b) { return $equal; }
DEVICE FIELD FIELD_mont(FIELD a) { return FIELD_of($mont); }
DEVICE FIELD FIELD_unmont(FIELD a) { return FIELD_of($unmont); }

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

DEVICE FIELD FIELD_sqr(FIELD a) { return FIELD_mul(a, a); }
DEVICE FIELD FIELD_mul_add(FIELD a, FIELD b, FIELD c, FIELD d) { return FIELD_add(FIELD_mul(a, b), FIELD_mul(c, d)); }

// Zero for zero.
DEVICE_CALLED FIELD FIELD_inverse(FIELD a) {
  BASE scale;
  {
  $adjugateAndNorm
  }
  scale = BASE_inverse(scale);
  $scaled
  return a;
}
