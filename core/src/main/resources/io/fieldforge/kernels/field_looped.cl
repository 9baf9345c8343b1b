// Montgomery's product with a loop over the rows, as the modulus is too wide to unroll.
DEVICE FIELD FIELD_mul_inline(FIELD a, FIELD b) {
  FIELD r = FIELD_ZERO;
  FIELD_limb top = 0;
  NO_UNROLL for (int row = 0; row < FIELD_LIMBS; row++) {
    FIELD_limb factor = b.val[row], carry = 0, reduction_carry = 0;
    FIELD_limb low = FIELD_mac_with_carry(a.val[0], factor, r.val[0], &carry);
    FIELD_limb quotient = low * FIELD_INV;
    FIELD_mac_with_carry(FIELD_P.val[0], quotient, low, &reduction_carry);
    UNROLL for (int i = 1; i < FIELD_LIMBS; i++) {
      low = FIELD_mac_with_carry(a.val[i], factor, r.val[i], &carry);
      r.val[i - 1] = FIELD_mac_with_carry(FIELD_P.val[i], quotient, low, &reduction_carry);
    }
    r.val[FIELD_LIMBS - 1] = JOIN(add_carry, FIELD_LIMB_BITS)(carry, reduction_carry, &top);
  }
  if (top || FIELD_gte(r, FIELD_P)) r = FIELD_sub_(r, FIELD_P);
  return r;
}

DEVICE FIELD FIELD_sqr_inline(FIELD a) { return FIELD_mul_inline(a, a); }
