// The buckets of an MSM on a table in Edwards form, with the same functions as xyzz.cl. The formulas are those of EdwardsLaw.java, which
// hold for all points of the subgroup. No point has z = 0, so that stands for zeroed memory, which counts as infinity.

typedef struct { FIELD half_difference, half_sum, dxy; } base;
typedef struct { FIELD x, y, z, t; } bucket;

DEVICE bucket bucket_zero(void) {
  bucket r;
  r.x = r.t = FIELD_ZERO;
  r.y = r.z = FIELD_ONE;
  return r;
}

DEVICE bucket bucket_restart(bucket p) { return bucket_zero(); }

DEVICE POINT_jacobian bucket_to_jacobian(bucket p) {
  POINT_jacobian r;
  $edwardsToJacobian
  return r;
}

// Adds the base that an entry of the sorted list names. The opposite of (x, y) is (-x, y), whose two halves have changed places. 7M.
DEVICE bucket bucket_add_base(bucket p, GLOBAL const base* bases, uint entry) {
  GLOBAL const base* stored = bases + ((entry & ~TOP_BIT) - 1);
  bool is_opposite = entry & TOP_BIT;
  base q;
  q.half_difference = *(is_opposite ? &stored->half_sum : &stored->half_difference);
  q.half_sum = *(is_opposite ? &stored->half_difference : &stored->half_sum);
  q.dxy = stored->dxy;
  if (is_opposite) q.dxy = FIELD_neg(q.dxy);
  $edwardsAddBase
  return p;
}

DEVICE_CALLED bucket bucket_double(bucket p) {
  $edwardsTwice
  return p;
}

DEVICE_CALLED bucket bucket_add(bucket p, bucket q) {
  if (FIELD_is_zero(q.z)) return p;
  if (FIELD_is_zero(p.z)) return q;
  $edwardsAdd
  return p;
}

// The same for a team, in two and three rounds of products: see team.cl.
DEVICE_CALLED bucket bucket_double_together(bucket p) {
  $edwardsTwiceTogether
  return p;
}

DEVICE_CALLED bucket bucket_add_together(bucket p, bucket q) {
  if (FIELD_is_zero(q.z)) return p;
  if (FIELD_is_zero(p.z)) return q;
  $edwardsAddTogether
  return p;
}
