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

DEVICE uint POINT_bits_from(const SCALAR* k, int position) {
  if (position < 0) return SCALAR_get_word(k, 0) << -position;
  return (uint)(((ulong)SCALAR_get_word(k, position / 32 + 1) << 32 | SCALAR_get_word(k, position / 32)) >> position % 32);
}

// Writes a signed digit for each bit of k up to `top`, by Booth's recoding. Fixed windows give one from -8 to 8 at every
// fourth bit, and need top + 1 to be a multiple of four; sliding ones give an odd one from -15 to 15 at about every sixth.
DEVICE_CALLED void POINT_recode(signed char* digits, const SCALAR* k, int top, bool sliding) {
  NO_UNROLL for (int bit = 0; bit <= top; bit++) digits[bit] = 0;
  int width = sliding ? 5 : 4, bit = top;
  while (bit >= 0) {
    int low = bit - width + 1;
    uint bits = POINT_bits_from(k, low - 1) & ((2u << width) - 1);
    if (sliding && bits >> width == (bits >> (width - 1) & 1)) {
      bit--;
      continue;
    }
    int digit = (int)((bits + 1) >> 1) - (int)(bits >> width << width);
    for (; sliding && digit % 2 == 0; low++) digit /= 2;
    digits[low] = (signed char)digit;
    bit -= width;
  }
}

// Writes p, 2p, ..., 8p, or else p, 3p, ..., 15p, with one z, which it returns. They are affine points of an isomorphic
// curve, so that additions are mixed without an inversion.
DEVICE_CALLED FIELD POINT_tabulate(POINT_jacobian p, POINT_affine* table, bool odd) {
  POINT_jacobian multiples[8];
  FIELD before[8];
  multiples[0] = p;
  before[0] = FIELD_ONE;
  if (odd) p = POINT_double(p);
  NO_UNROLL for (int i = 1; i < 8; i++) {
    if (i % 2 && !odd) multiples[i] = POINT_double(multiples[i / 2]);
    else multiples[i] = POINT_add(multiples[i - 1], p);
    before[i] = FIELD_mul_called(before[i - 1], multiples[i - 1].z);
  }
  FIELD after = FIELD_ONE;
  NO_UNROLL for (int i = 7; i >= 0; i--) {
    table[i] = POINT_rescale(multiples[i].x, multiples[i].y, FIELD_mul_called(before[i], after));
    after = FIELD_mul_called(after, multiples[i].z);
  }
  return after;
}

// scalar * p, for p in the subgroup and a scalar in Montgomery form. Fixed windows keep a warp together; sliding ones
// take a tenth fewer products, for a warp that shares its scalar.
DEVICE_CALLED POINT_jacobian POINT_mul_by_windows(POINT_jacobian p, SCALAR scalar, bool sliding) {
  if (SCALAR_is_zero(scalar) || POINT_is_zero(p)) return POINT_ZERO;
  if (SCALAR_eq(scalar, SCALAR_ONE)) return p;
  SCALAR halves[2];
  halves[0] = SCALAR_unmont(scalar);
  uint negated = SCALAR_make_small(&halves[0]) ? 3 : 0;
  POINT_split_scalar(halves);
  negated ^= (uint)SCALAR_make_small(&halves[0]) | (uint)SCALAR_make_small(&halves[1]) << 1;

  POINT_affine table[8];
  FIELD images[8];
  FIELD z = POINT_tabulate(p, table, sliding), a = POINT_A;
  if (POINT_HAS_A) a = FIELD_mul_called(a, FIELD_pow(z, 4));
  NO_UNROLL for (int i = 0; POINT_HAS_ENDOMORPHISM && i < 8; i++) images[i] = POINT_phi(table[i]).x;

  signed char digits[1 + POINT_HAS_ENDOMORPHISM][SCALAR_BITS];
  int top = max(SCALAR_bit_length(halves[0]), SCALAR_bit_length(halves[1])) | (sliding ? 0 : 3);
  NO_UNROLL for (int part = 0; part <= POINT_HAS_ENDOMORPHISM; part++) POINT_recode(digits[part], &halves[part], top, sliding);

  POINT_jacobian sum = POINT_ZERO;
  NO_UNROLL for (int bit = top; bit >= 0; bit--) {
    if (!POINT_is_zero(sum)) sum = POINT_double_on(sum, a);
    NO_UNROLL for (int part = 0; part <= POINT_HAS_ENDOMORPHISM; part++) {
      int digit = digits[part][bit];
      if (digit == 0) continue;
      int index = ((digit < 0 ? -digit : digit) - 1) >> sliding;
      POINT_affine term;
      if (part) term.x = images[index];
      else term.x = table[index].x;
      term.y = table[index].y;
      if ((digit < 0) != (negated >> part & 1)) term.y = FIELD_neg(term.y);
      sum = POINT_add_mixed_on(sum, term, a);
    }
  }
  sum.z = FIELD_mul_called(sum.z, z);
  return sum;
}

DEVICE POINT_jacobian POINT_mul(POINT_jacobian p, SCALAR scalar) { return POINT_mul_by_windows(p, scalar, false); }
