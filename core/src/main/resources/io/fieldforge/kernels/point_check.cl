// Decompresses and checks points, a thread each. The markers are those of PointMarker.java.

#define MARKER_EXPLICIT 0
#define MARKER_INFINITY 1
#define MARKER_SIGN_SET 3
#define MARKER_MALFORMED 4
#define CHECKS_NONE 0
#define CHECKS_SUBGROUP 2

KERNEL void complete_points(GLOBAL uint* first_bad, SPAN(POINT_affine, points), SPAN(const uchar, markers), uint count,
                            uint sign_is_parity, uint checks) {
  THREAD_OF(i, count);
  uint marker = AT(markers, i);
  if (marker == MARKER_INFINITY) return;
  POINT_affine p = AT(points, i);
  bool valid = marker != MARKER_MALFORMED;
  if (marker == MARKER_EXPLICIT) {
    valid = checks == CHECKS_NONE || POINT_is_on_curve(p);
  } else if (valid) {
    FIELD y;
    valid = FIELD_sqrt(POINT_y_squared(p.x), &y);
    p.y = FIELD_sign(y, sign_is_parity) == (marker == MARKER_SIGN_SET) ? y : FIELD_neg(y);
    AT(points, i).y = p.y;
  }
  if (!valid || (checks == CHECKS_SUBGROUP && !POINT_is_in_subgroup(p))) ATOMIC_MIN(first_bad, (uint)i);
}
