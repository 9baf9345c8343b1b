// Scalar multiplication and the subgroup test. Where a = 0, the map phi(x, y) = (POINT_BETA * x, y) multiplies
// by POINT_LAMBDA, which halves the doublings of both (Gallant, Lambert and Vanstone).

$endomorphism

// A point of the curve is in the subgroup exactly if m * p + n * phi(p) is infinity.
CONSTANT SCALAR POINT_TEST_M = $testM;
CONSTANT SCALAR POINT_TEST_N = $testN;

DEVICE POINT_affine POINT_phi(POINT_affine p) {
#if POINT_HAS_ENDOMORPHISM
  p.x = FIELD_mul_called(p.x, POINT_BETA);
#endif
  return p;
}

// For a finite point of the curve.
DEVICE_CALLED bool POINT_is_in_subgroup(POINT_affine p) {
  if (FIELD_is_zero(p.y)) return false;
  if ($primeOrder) return true;
  POINT_jacobian sum = POINT_ZERO;
  NO_UNROLL for (int bit = $testBits - 1; bit >= 0; bit--) {
    sum = POINT_double_on(sum, POINT_A);
    if (POINT_TEST_M.val[bit / SCALAR_LIMB_BITS] >> bit % SCALAR_LIMB_BITS & 1) sum = POINT_add_mixed(sum, p);
    if (POINT_TEST_N.val[bit / SCALAR_LIMB_BITS] >> bit % SCALAR_LIMB_BITS & 1) sum = POINT_add_mixed(sum, POINT_phi(p));
  }
  return POINT_is_zero(sum);
}

// Writes the integer halves[0] as halves[0] + halves[1] * lambda, with both about half as long, modulo r.
DEVICE_CALLED void POINT_split_scalar(SCALAR* halves) {
  halves[1] = SCALAR_ZERO;
#if POINT_HAS_ENDOMORPHISM
  NO_UNROLL for (int term = 0; term < 2; term++) {
    SCALAR rounded = SCALAR_ZERO;
    NO_UNROLL for (int row = 0; row < SCALAR_LIMBS; row++) {
      SCALAR_limb factor = POINT_QUOTIENTS[term].val[row];
      SCALAR_limb carry = row + 1 == SCALAR_LIMBS ? (SCALAR_limb)1 << (SCALAR_LIMB_BITS - 1) : 0;
      UNROLL for (int i = 0; i < SCALAR_LIMBS; i++) {
        SCALAR_limb low = SCALAR_mac_with_carry(halves[0].val[i], factor, rounded.val[i], &carry);
        if (i > 0) rounded.val[i - 1] = low;
      }
      rounded.val[SCALAR_LIMBS - 1] = carry;
    }
    // An integer times a constant in Montgomery form is an integer again.
    halves[1] = SCALAR_add(halves[1], SCALAR_mul_called(rounded, POINT_MULTIPLIERS[term]));
  }
  halves[0] = SCALAR_sub(halves[0], SCALAR_mul_called(halves[1], POINT_LAMBDA));
#endif
}

// Digit `window` of Booth's recoding, from -8 to 8.
DEVICE int POINT_signed_digit(const SCALAR* k, int window) {
  uint below = window > 0 ? SCALAR_get_word(k, (window - 1) / 8) >> ((window - 1) % 8 * 4 + 3) & 1 : 0;
  uint bits = SCALAR_get_word(k, window / 8) >> window % 8 * 4 & 15;
  return (int)(bits + below) - (int)(bits >> 3 << 4);
}

// Writes p, 2p, ..., 8p with one z, which it returns. They are affine points of an isomorphic curve, so that
// additions are mixed without an inversion.
DEVICE_CALLED FIELD POINT_tabulate(POINT_jacobian p, POINT_affine* table) {
  POINT_jacobian multiples[8];
  FIELD before[8];
  multiples[0] = p;
  before[0] = FIELD_ONE;
  NO_UNROLL for (int i = 1; i < 8; i++) {
    multiples[i] = i % 2 ? POINT_double(multiples[i / 2]) : POINT_add(multiples[i - 1], p);
    before[i] = FIELD_mul_called(before[i - 1], multiples[i - 1].z);
  }
  FIELD after = FIELD_ONE;
  NO_UNROLL for (int i = 7; i >= 0; i--) {
    table[i] = POINT_rescale(multiples[i].x, multiples[i].y, FIELD_mul_called(before[i], after));
    after = FIELD_mul_called(after, multiples[i].z);
  }
  return after;
}

// scalar * p, for p in the subgroup and a scalar in Montgomery form. Fixed windows keep a warp together.
DEVICE POINT_jacobian POINT_mul_inline(POINT_jacobian p, SCALAR scalar) {
  if (SCALAR_is_zero(scalar) || POINT_is_zero(p)) return POINT_ZERO;
  if (SCALAR_eq(scalar, SCALAR_ONE)) return p;
  SCALAR halves[2];
  halves[0] = SCALAR_unmont(scalar);
  uint negated = SCALAR_make_small(&halves[0]) ? 3 : 0;
  POINT_split_scalar(halves);
  negated ^= (uint)SCALAR_make_small(&halves[0]) | (uint)SCALAR_make_small(&halves[1]) << 1;

  POINT_affine table[8];
  FIELD images[8];
  FIELD z = POINT_tabulate(p, table), a = POINT_A;
  if (POINT_HAS_A) a = FIELD_mul_called(a, FIELD_pow(z, 4));
  NO_UNROLL for (int i = 0; POINT_HAS_ENDOMORPHISM && i < 8; i++) images[i] = POINT_phi(table[i]).x;

  POINT_jacobian sum = POINT_ZERO;
  NO_UNROLL for (int window = max(SCALAR_bit_length(halves[0]), SCALAR_bit_length(halves[1])) / 4; window >= 0; window--) {
    NO_UNROLL for (int i = 0; i < 4 && !POINT_is_zero(sum); i++) sum = POINT_double_on(sum, a);
    NO_UNROLL for (int part = 0; part <= POINT_HAS_ENDOMORPHISM; part++) {
      int digit = POINT_signed_digit(&halves[part], window);
      if (digit == 0) continue;
      int index = (digit < 0 ? -digit : digit) - 1;
      POINT_affine term;
      term.x = part ? images[index] : table[index].x;
      term.y = table[index].y;
      if ((digit < 0) != (negated >> part & 1)) term.y = FIELD_neg(term.y);
      sum = POINT_add_mixed_on(sum, term, a);
    }
  }
  sum.z = FIELD_mul_called(sum.z, z);
  return sum;
}

DEVICE_CALLED POINT_jacobian POINT_mul(POINT_jacobian p, SCALAR scalar) { return POINT_mul_inline(p, scalar); }
