// The buckets of an MSM on affine bases, as (x / zz, y / zzz) with zz^3 = zzz^2, whose mixed addition is the cheapest without an
// inversion. Infinity has zz = 0, so zeroed memory is infinity. The formulas are those of GroupLaw.java.

typedef POINT_affine base;
typedef struct { FIELD x, y, zz, zzz; } bucket;

DEVICE bucket bucket_zero(void) {
  bucket r;
  r.x = r.y = r.zz = r.zzz = FIELD_ZERO;
  return r;
}

// Infinity, with as little work as it takes.
DEVICE bucket bucket_restart(bucket p) {
  p.zz = FIELD_ZERO;
  return p;
}

DEVICE POINT_jacobian bucket_to_jacobian(bucket p) {
  POINT_jacobian r;
  r.x = FIELD_mul_called(p.x, p.zz);
  r.y = FIELD_mul_called(p.y, p.zzz);
  r.z = p.zz;
  return r;
}

DEVICE_CALLED bucket bucket_double(bucket p) {
  $xyzzTwice
  return p;
}

// Adds (x, y), which has the same zz and zzz as p. Neither is infinity.
DEVICE bucket bucket_add_same_z(bucket p, FIELD x, FIELD y) {
  FIELD dx = FIELD_sub(x, p.x), dy = FIELD_sub(y, p.y);
  if (FIELD_is_zero(dx) && FIELD_is_zero(dy)) return bucket_double(p);
  $xyzzAddOnSameZ
  return p;
}

// Adds the base that an entry of the sorted list names. 8M + 2S.
DEVICE bucket bucket_add_base(bucket p, GLOBAL const base* bases, uint entry) {
  POINT_affine q = point_of(bases, entry);
  if (POINT_affine_is_zero(q)) return p;
  if (FIELD_is_zero(p.zz)) {
    p.x = q.x;
    p.y = q.y;
    p.zz = p.zzz = FIELD_ONE;
    return p;
  }
  return bucket_add_same_z(p, FIELD_mul(q.x, p.zz), FIELD_mul(q.y, p.zzz));
}

// 12M + 2S.
DEVICE_CALLED bucket bucket_add(bucket p, bucket q) {
  if (FIELD_is_zero(q.zz)) return p;
  if (FIELD_is_zero(p.zz)) return q;
  $xyzzOnCommonZ
  return bucket_add_same_z(p, q.x, q.y);
}

// The same for a team, in three and four rounds of products: see team.cl.
DEVICE_CALLED bucket bucket_double_together(bucket p) {
  $xyzzTwiceTogether
  return p;
}

DEVICE_CALLED bucket bucket_add_together(bucket p, bucket q) {
  if (FIELD_is_zero(q.zz)) return p;
  if (FIELD_is_zero(p.zz)) return q;
  bucket sum;
  $xyzzAddTogether
  if (FIELD_is_zero(sum.zz) && FIELD_is_zero(sum.x)) return bucket_double_together(p);
  return sum;
}
