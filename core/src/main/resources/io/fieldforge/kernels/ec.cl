// POINT: y^2 = x^3 + a * x + b over FIELD, with scalars in SCALAR.
// Affine infinity is (0, 0). A Jacobian point is (x / z^2, y / z^3), and infinity has z = 0.
// The formulas are those of GroupLaw.java. The functions around them take all inputs: infinity, equal and opposite points.

#define POINT_HAS_A $hasA

typedef struct { FIELD x, y; } POINT_affine;
typedef struct { FIELD x, y, z; } POINT_jacobian;

CONSTANT FIELD POINT_A = $a;
CONSTANT FIELD POINT_B = $b;
CONSTANT POINT_jacobian POINT_ZERO = {
    $zero,
    $one,
    $zero};

DEVICE bool POINT_affine_is_zero(POINT_affine p) { return FIELD_is_zero(p.y) && FIELD_is_zero(p.x); }
DEVICE bool POINT_is_zero(POINT_jacobian p) { return FIELD_is_zero(p.z); }

DEVICE POINT_jacobian POINT_from_affine(POINT_affine p) {
  POINT_jacobian r = POINT_ZERO;
  if (!POINT_affine_is_zero(p)) {
    r.x = p.x;
    r.y = p.y;
    r.z = FIELD_ONE;
  }
  return r;
}

// Given 1 / z, or zero for infinity.
DEVICE POINT_affine POINT_to_affine_with(POINT_jacobian p, FIELD inverse) {
  POINT_affine r;
  $rescaleByCalls
  return r;
}

DEVICE POINT_affine POINT_to_affine(POINT_jacobian p) { return POINT_to_affine_with(p, FIELD_inverse(p.z)); }

DEVICE POINT_jacobian POINT_neg(POINT_jacobian p) {
  p.y = FIELD_neg(p.y);
  return p;
}

// Doubles on the curve whose coefficient of x is `a`.
DEVICE POINT_jacobian POINT_double_on(POINT_jacobian p, FIELD a) {
  $twice
  return p;
}

DEVICE_CALLED POINT_jacobian POINT_double_on_called(POINT_jacobian p, FIELD a) { return POINT_double_on(p, a); }
DEVICE POINT_jacobian POINT_double(POINT_jacobian p) { return POINT_double_on_called(p, POINT_A); }

// Adds (x, y), which has the same z as p. Neither is infinity.
DEVICE POINT_jacobian POINT_add_same_z(POINT_jacobian p, FIELD x, FIELD y, FIELD a) {
  FIELD dx = FIELD_sub(x, p.x), dy = FIELD_sub(y, p.y);
  if (FIELD_is_zero(dx) && FIELD_is_zero(dy)) return POINT_double_on_called(p, a);
  $addOnSameZ
  return p;
}

// The x and y of the same point once its z is multiplied by `factor`.
DEVICE POINT_affine POINT_rescale_inline(POINT_affine r, FIELD factor) {
  $rescale
  return r;
}

DEVICE_CALLED POINT_affine POINT_rescale(FIELD x, FIELD y, FIELD factor) {
  POINT_affine r;
  r.x = x;
  r.y = y;
  return POINT_rescale_inline(r, factor);
}

DEVICE POINT_jacobian POINT_add_mixed_on(POINT_jacobian p, POINT_affine q, FIELD a) {
  if (POINT_affine_is_zero(q)) return p;
  if (POINT_is_zero(p)) return POINT_from_affine(q);
  q = POINT_rescale_inline(q, p.z);
  return POINT_add_same_z(p, q.x, q.y, a);
}

DEVICE_CALLED POINT_jacobian POINT_add_mixed(POINT_jacobian p, POINT_affine q) { return POINT_add_mixed_on(p, q, POINT_A); }

DEVICE_CALLED POINT_jacobian POINT_add(POINT_jacobian p, POINT_jacobian q) {
  if (POINT_is_zero(q)) return p;
  if (POINT_is_zero(p)) return q;
  POINT_affine left = POINT_rescale(p.x, p.y, q.z), right = POINT_rescale(q.x, q.y, p.z);
  p.x = left.x;
  p.y = left.y;
  p.z = FIELD_mul(p.z, q.z);
  return POINT_add_same_z(p, right.x, right.y, POINT_A);
}

DEVICE POINT_jacobian POINT_sub(POINT_jacobian p, POINT_jacobian q) { return POINT_add(p, POINT_neg(q)); }

DEVICE bool POINT_eq(POINT_jacobian p, POINT_jacobian q) {
  if (POINT_is_zero(p) || POINT_is_zero(q)) return POINT_is_zero(p) && POINT_is_zero(q);
  POINT_affine left = POINT_rescale(p.x, p.y, q.z), right = POINT_rescale(q.x, q.y, p.z);
  return FIELD_eq(left.x, right.x) && FIELD_eq(left.y, right.y);
}

DEVICE FIELD POINT_y_squared(FIELD x) {
  $ySquared
}

// As for a field: the samples are the generator and three times that.
#ifdef FIELDFORGE_KNOWN_ANSWERS
CONSTANT POINT_affine POINT_SAMPLES[2] = {$samples};
KERNEL void POINT_known_answer(GLOBAL uint* verdict) {
  POINT_jacobian p = POINT_from_affine(POINT_SAMPLES[*verdict]);
  *verdict = POINT_eq(POINT_add(POINT_double(p), p), POINT_from_affine(POINT_SAMPLES[1]));
}
#endif

// For a finite point.
DEVICE bool POINT_is_on_curve(POINT_affine p) { return FIELD_eq(FIELD_mul_called(p.y, p.y), POINT_y_squared(p.x)); }
