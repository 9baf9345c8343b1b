// What any field derives from its sum, product and inverse.

DEVICE bool FIELD_is_zero(FIELD a) { return FIELD_eq(a, FIELD_ZERO); }
DEVICE FIELD FIELD_neg(FIELD a) { return FIELD_sub(FIELD_ZERO, a); }
DEVICE FIELD FIELD_double(FIELD a) { return FIELD_add(a, a); }

// For code off the hot path, where a call is cheaper than another copy of the product.
DEVICE_CALLED FIELD FIELD_mul_called(FIELD a, FIELD b) { return FIELD_mul(a, b); }

// Zero if b is zero.
DEVICE FIELD FIELD_div(FIELD a, FIELD b) { return FIELD_mul(a, FIELD_inverse(b)); }

DEVICE_CALLED FIELD FIELD_pow_wide(FIELD base, ulong exponent) {
  FIELD r = FIELD_ONE;
  for (; exponent; exponent >>= 1) {
    if (exponent & 1) r = FIELD_mul(r, base);
    base = FIELD_sqr(base);
  }
  return r;
}

DEVICE FIELD FIELD_pow(FIELD base, uint exponent) { return FIELD_pow_wide(base, exponent); }

// As FIELD_pow, given squares[i] = base^(2^i).
DEVICE FIELD FIELD_pow_lookup(GLOBAL const FIELD* squares, uint exponent) {
  FIELD r = FIELD_ONE;
  for (; exponent; exponent >>= 1, squares++) {
    if (exponent & 1) r = FIELD_mul_called(r, *squares);
  }
  return r;
}

// The field has 2^$twoAdicity * t + 1 elements, t odd. These are (t - 1) / 2 and a root of unity of order 2^$twoAdicity.
CONSTANT uint FIELD_SQRT_EXPONENT[] = $sqrtExponent;
CONSTANT FIELD FIELD_SQRT_UNITY = $sqrtUnity;

// A program with a caller's own kernels runs this once, before it is trusted. The operand that it finds is zero.
#ifdef FIELDFORGE_KNOWN_ANSWERS
CONSTANT FIELD FIELD_SAMPLES[3] = {$samples};
KERNEL void FIELD_known_answer(GLOBAL uint* verdict) {
  FIELD a = FIELD_SAMPLES[*verdict], b = FIELD_SAMPLES[*verdict + 1];
  *verdict = FIELD_eq(FIELD_add(FIELD_div(FIELD_sub(a, b), b), FIELD_sqr(a)), FIELD_SAMPLES[2]);
}
#endif

// Writes one of the square roots of a, or returns false if it has none (Tonelli and Shanks).
DEVICE_CALLED bool FIELD_sqrt(FIELD a, FIELD* root) {
  FIELD probe = FIELD_ONE, unity = FIELD_SQRT_UNITY;
  NO_UNROLL for (int bit = $sqrtExponentBits - 1; bit >= 0; bit--) {
    probe = FIELD_sqr(probe);
    if (FIELD_SQRT_EXPONENT[bit / 32] >> bit % 32 & 1) probe = FIELD_mul(probe, a);
  }
  *root = FIELD_mul_called(probe, a);
  FIELD error = FIELD_mul_called(probe, *root);
  // root^2 = a * error throughout, and the order of error falls each round.
  for (int unity_log = $twoAdicity; !FIELD_is_zero(error) && !FIELD_eq(error, FIELD_ONE);) {
    int error_log = 0;
    for (probe = error; !FIELD_eq(probe, FIELD_ONE) && error_log < unity_log; error_log++) {
      probe = FIELD_mul_called(probe, probe);
    }
    if (error_log == unity_log) return false;
    for (; unity_log > error_log + 1; unity_log--) unity = FIELD_mul_called(unity, unity);
    *root = FIELD_mul_called(*root, unity);
    unity = FIELD_mul_called(unity, unity);
    error = FIELD_mul_called(error, unity);
    unity_log = error_log;
  }
  return true;
}
