// Points as (x / zz, y / zzz) with zz^3 = zzz^2, whose mixed addition is the cheapest without an inversion.
// Infinity has zz = 0, so zeroed memory is infinity. The formulas are those of GroupLaw.java.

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

DEVICE_CALLED xyzz xyzz_double(xyzz p) {
  $xyzzTwice
  return p;
}

// Adds (x, y), which has the same zz and zzz as p. Neither is infinity.
DEVICE xyzz xyzz_add_same_z(xyzz p, FIELD x, FIELD y) {
  FIELD dx = FIELD_sub(x, p.x), dy = FIELD_sub(y, p.y);
  if (FIELD_is_zero(dx) && FIELD_is_zero(dy)) return xyzz_double(p);
  $xyzzAddOnSameZ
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
  $xyzzOnCommonZ
  return xyzz_add_same_z(p, q.x, q.y);
}

// The same for a team, in three and four rounds of products: see team.cl.
DEVICE_CALLED xyzz xyzz_double_together(xyzz p) {
  $xyzzTwiceTogether
  return p;
}

DEVICE_CALLED xyzz xyzz_add_together(xyzz p, xyzz q) {
  if (FIELD_is_zero(q.zz)) return p;
  if (FIELD_is_zero(p.zz)) return q;
  xyzz sum;
  $xyzzAddTogether
  if (FIELD_is_zero(sum.zz) && FIELD_is_zero(sum.x)) return xyzz_double_together(p);
  return sum;
}

// Over an extension, a kernel with both forms would take twice as long to compile, so it always gets teams: see MsmShape.java.
DEVICE xyzz xyzz_double_by(uint team, xyzz p) {
  if (FIELD_DEGREE > 1 || team > 1) return xyzz_double_together(p);
  return xyzz_double(p);
}

DEVICE xyzz xyzz_add_by(uint team, xyzz p, xyzz q) {
  if (FIELD_DEGREE > 1 || team > 1) return xyzz_add_together(p, q);
  return xyzz_add(p, q);
}
