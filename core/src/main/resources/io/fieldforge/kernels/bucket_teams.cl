// Operations on buckets for a launch that says whether its threads work alone or in teams. Over an extension, a kernel with both
// forms would take twice as long to compile, so it always gets teams: see MsmShape.java.

DEVICE bucket bucket_double_by(uint team, bucket p) {
  if (FIELD_DEGREE > 1 || team > 1) return bucket_double_together(p);
  return bucket_double(p);
}

DEVICE bucket bucket_add_by(uint team, bucket p, bucket q) {
  if (FIELD_DEGREE > 1 || team > 1) return bucket_add_together(p, q);
  return bucket_add(p, q);
}
