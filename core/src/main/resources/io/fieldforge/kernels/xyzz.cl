// Points as (x / zz, y / zzz) with zz^3 = zzz^2, whose mixed addition is the cheapest without an inversion.
// Infinity has zz = 0, so zeroed memory is infinity. The formulas are Sutherland's (2008), and take all inputs.

typedef struct { FIELD x, y, zz, zzz; } xyzz;

DEVICE xyzz xyzz_zero(void) {
  xyzz r;
  r.x = r.y = r.zz = r.zzz = FIELD_ZERO;
  return r;
}

DEVICE POINT_jacobian xyzz_to_jacobian(xyzz p) {
  POINT_jacobian r;
  r.x = FIELD_mul_called(p.x, p.zz);
  r.y = FIELD_mul_called(p.y, p.zzz);
  r.z = p.zz;
  return r;
}

// 6M + 3S if a = 0.
DEVICE_CALLED xyzz xyzz_double(xyzz p) {
  FIELD slope = FIELD_sqr(p.x), u = FIELD_double(p.y);
  slope = FIELD_add(FIELD_double(slope), slope);
  if (POINT_HAS_A) slope = FIELD_add(slope, FIELD_mul(POINT_A, FIELD_sqr(p.zz)));
  FIELD v = FIELD_sqr(u);
  FIELD w = FIELD_mul(u, v), s = FIELD_mul(p.x, v);
  p.zz = FIELD_mul(p.zz, v);
  p.zzz = FIELD_mul(p.zzz, w);
  p.x = FIELD_sub(FIELD_sqr(slope), FIELD_double(s));
  p.y = FIELD_mul_add(slope, FIELD_sub(s, p.x), FIELD_neg(p.y), w);
  return p;
}

// Adds (x, y), which has the same zz and zzz as p. Neither is infinity. 6M + 2S.
DEVICE xyzz xyzz_add_same_z(xyzz p, FIELD x, FIELD y) {
  FIELD h = FIELD_sub(x, p.x), r = FIELD_sub(y, p.y);
  if (FIELD_is_zero(h) && FIELD_is_zero(r)) return xyzz_double(p);
  FIELD hh = FIELD_sqr(h);
  p.zz = FIELD_mul(p.zz, hh);
  h = FIELD_mul(h, hh);
  p.zzz = FIELD_mul(p.zzz, h);
  FIELD s = FIELD_mul(p.x, hh);
  p.x = FIELD_sub(FIELD_sub(FIELD_sqr(r), h), FIELD_double(s));
  p.y = FIELD_mul_add(r, FIELD_sub(s, p.x), FIELD_neg(p.y), h);
  return p;
}

// 8M + 2S.
DEVICE xyzz xyzz_add_mixed(xyzz p, POINT_affine q) {
  if (POINT_affine_is_zero(q)) return p;
  if (FIELD_is_zero(p.zz)) {
    p.x = q.x;
    p.y = q.y;
    p.zz = p.zzz = FIELD_ONE;
    return p;
  }
  return xyzz_add_same_z(p, FIELD_mul(q.x, p.zz), FIELD_mul(q.y, p.zzz));
}

// 12M + 2S.
DEVICE_CALLED xyzz xyzz_add(xyzz p, xyzz q) {
  if (FIELD_is_zero(q.zz)) return p;
  if (FIELD_is_zero(p.zz)) return q;
  q.x = FIELD_mul(q.x, p.zz);
  p.x = FIELD_mul(p.x, q.zz);
  p.zz = FIELD_mul(p.zz, q.zz);
  q.y = FIELD_mul(q.y, p.zzz);
  p.y = FIELD_mul(p.y, q.zzz);
  p.zzz = FIELD_mul(p.zzz, q.zzz);
  return xyzz_add_same_z(p, q.x, q.y);
}
