// Takes points to the form of edwards.cl, and back.

KERNEL void to_edwards(SPAN(base, out), SPAN(const POINT_affine, points), ulong count) {
  THREAD_OF(i, count);
  POINT_affine p = AT(points, i);
  FIELD x, y, z;
  if (POINT_affine_is_zero(p)) {
    x = FIELD_ZERO;
    y = z = FIELD_ONE;
  } else {
    $edwardsFromAffine
  }
  FIELD inverse = FIELD_inverse(z);
  base q;
  $edwardsBase
  AT(out, i) = q;
}

KERNEL void from_edwards(SPAN(POINT_jacobian, out), SPAN(const base, bases), ulong count) {
  THREAD_OF(i, count);
  base q = AT(bases, i);
  bucket p = bucket_zero();
  p.x = FIELD_sub(q.half_sum, q.half_difference);
  p.y = FIELD_add(q.half_sum, q.half_difference);
  AT(out, i) = bucket_to_jacobian(p);
}
