// Decompresses and checks points, a thread each. The markers are those of PointMarker.java.

KERNEL void complete_points(GLOBAL uint* first_bad, SPAN(POINT_affine, points), SPAN(const uchar, markers), uint count,
                            uint sign_rule, uint checks) {
  THREAD_OF(i, count);
  uint marker = AT(markers, i);
  POINT_affine p = AT(points, i);
  if (marker == POINT_MARKER_UNFLAGGED) marker = POINT_affine_is_zero(p) ? POINT_MARKER_INFINITY : POINT_MARKER_EXPLICIT;
  if (marker == POINT_MARKER_INFINITY) return;
  bool valid = marker != POINT_MARKER_MALFORMED;
  if (marker == POINT_MARKER_EXPLICIT) {
    valid = checks == POINT_CHECKS_NONE || POINT_is_on_curve(p);
  } else if (valid) {
    FIELD y;
    valid = FIELD_sqrt(POINT_y_squared(p.x), &y);
    if (FIELD_sign(y, sign_rule == SIGN_RULE_PARITY) != (marker == POINT_MARKER_SIGN_SET)) y = FIELD_neg(y);
    p.y = y;
    AT(points, i).y = y;
  }
  if (!valid || (checks == POINT_CHECKS_SUBGROUP && !POINT_is_in_subgroup(p))) ATOMIC_MIN(first_bad, (uint)i);
}
