// Inversion by Bernstein and Yang's division steps, in variable time. Numbers are signed, in 30-bit limbs.
// Thirty steps on the low limbs give a 2x2 matrix, which is then applied to the whole of (f, g) and (d, e).

#define FIELD_SIGNED_LIMBS $signedLimbs
typedef struct { int val[FIELD_SIGNED_LIMBS]; } FIELD_signed;
CONSTANT FIELD_signed FIELD_SIGNED_P = {$signedP};

DEVICE FIELD_signed FIELD_to_signed(FIELD a) {
  FIELD_signed r;
  UNROLL for (int i = 0; i < FIELD_SIGNED_LIMBS; i++) {
    ulong pair = (ulong)FIELD_get_word(&a, i * 30 / 32 + 1) << 32 | FIELD_get_word(&a, i * 30 / 32);
    r.val[i] = (int)(pair >> i * 30 % 32) & 0x3fffffff;
  }
  return r;
}

DEVICE FIELD FIELD_from_signed(FIELD_signed a) {
  FIELD r = FIELD_ZERO;
  UNROLL for (int i = 0; i < FIELD_SIGNED_LIMBS; i++) {
    int limb = i * 30 / FIELD_LIMB_BITS, shift = i * 30 % FIELD_LIMB_BITS;
    if (limb < FIELD_LIMBS) r.val[limb] |= (FIELD_limb)a.val[i] << shift;
    if (limb + 1 < FIELD_LIMBS && shift + 30 > FIELD_LIMB_BITS) r.val[limb + 1] |= a.val[i] >> (FIELD_LIMB_BITS - shift);
  }
  return r;
}

// (u * x + v * y + multiple * p) / 2^30, which must be exact.
DEVICE FIELD_signed FIELD_signed_mix(int u, FIELD_signed x, int v, FIELD_signed y, int multiple) {
  FIELD_signed r;
  slong sum = 0;
  UNROLL for (int i = 0; i < FIELD_SIGNED_LIMBS; i++) {
    sum += (slong)u * x.val[i] + (slong)v * y.val[i] + (slong)multiple * FIELD_SIGNED_P.val[i];
    if (i > 0) r.val[i - 1] = (int)sum & 0x3fffffff;
    sum >>= 30;
  }
  r.val[FIELD_SIGNED_LIMBS - 1] = (int)sum;
  return r;
}

// (u * x + v * y) / 2^30 modulo p, between -2p and p if x and y are.
DEVICE FIELD_signed FIELD_signed_mix_modular(int u, FIELD_signed x, int v, FIELD_signed y) {
  int multiple = (x.val[FIELD_SIGNED_LIMBS - 1] < 0 ? u : 0) + (y.val[FIELD_SIGNED_LIMBS - 1] < 0 ? v : 0);
  multiple -= (int)((multiple - $signedInv * ((uint)u * x.val[0] + (uint)v * y.val[0])) & 0x3fffffff);
  return FIELD_signed_mix(u, x, v, y, multiple);
}

// sign * (x + p) if x is negative, else sign * x.
DEVICE FIELD_signed FIELD_signed_lift(FIELD_signed x, int sign) {
  int negative = x.val[FIELD_SIGNED_LIMBS - 1] >> 31;
  slong sum = 0;
  UNROLL for (int i = 0; i < FIELD_SIGNED_LIMBS; i++) {
    sum += sign * (x.val[i] + (FIELD_SIGNED_P.val[i] & negative));
    x.val[i] = i + 1 < FIELD_SIGNED_LIMBS ? (int)sum & 0x3fffffff : (int)sum;
    sum >>= 30;
  }
  return x;
}

// 1 / a, or zero for zero. Throughout, d * a = f * R^2 and e * a = g * R^2; in the end f is 1 or -1.
DEVICE_CALLED FIELD FIELD_inverse(FIELD a) {
  FIELD_signed f = FIELD_SIGNED_P, g = FIELD_to_signed(a);
  FIELD_signed d = FIELD_to_signed(FIELD_ZERO), e = FIELD_to_signed(FIELD_R2);
  int delta = 1, remaining = 1;
  while (remaining) {
    uint low_f = f.val[0], low_g = g.val[0], u = 1, v = 0, q = 0, r = 1;
    for (int step = 0; step < 30; step++) {
      uint odd = 0 - (low_g & 1), swap = delta > 0 ? odd : 0;
      low_g += ((low_f ^ swap) - swap) & odd;
      q += ((u ^ swap) - swap) & odd;
      r += ((v ^ swap) - swap) & odd;
      low_f += low_g & swap;
      u = (u + (q & swap)) << 1;
      v = (v + (r & swap)) << 1;
      low_g >>= 1;
      delta = 1 + (swap ? -delta : delta);
    }
    FIELD_signed next = FIELD_signed_mix(u, f, v, g, 0);
    g = FIELD_signed_mix(q, f, r, g, 0);
    f = next;
    next = FIELD_signed_mix_modular(u, d, v, e);
    e = FIELD_signed_mix_modular(q, d, r, e);
    d = next;
    remaining = 0;
    UNROLL for (int i = 0; i < FIELD_SIGNED_LIMBS; i++) remaining |= g.val[i];
  }
  d = FIELD_signed_lift(FIELD_signed_lift(d, 1), f.val[FIELD_SIGNED_LIMBS - 1] < 0 ? -1 : 1);
  return FIELD_from_signed(FIELD_signed_lift(d, 1));
}
