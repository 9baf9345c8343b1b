// Reads the list that msm_sort.cl made. Bucket k has the entries from starts[k] up to starts[k + 1].

#define TOP_BIT 0x80000000u

// Under NVIDIA's OpenCL a call costs much more than under CUDA, so there the loops over the list are a tenth to two fifths quicker
// with their products inlined.
#if defined(OPENCL_NVIDIA) && FIELD_DEGREE == 1 && FIELD_FUSES_PRODUCTS && FIELD_BITS <= 384
#define FIELD_mul FIELD_mul_inline
#define FIELD_sqr FIELD_sqr_inline
#define FIELD_mul_add FIELD_mul_add_inline
#endif

// The bucket that holds `position`, at or after `low`.
DEVICE uint bucket_at(GLOBAL const uint* starts, uint low, uint buckets, uint position) {
  if (starts[low + 1] > position) return low;
  for (uint high = buckets; high - low > 1;) {
    uint middle = (low + high) / 2;
    if (starts[middle] <= position) low = middle; else high = middle;
  }
  return low;
}

DEVICE POINT_affine point_of(GLOBAL const POINT_affine* bases, uint entry) {
  POINT_affine point = bases[(entry & ~TOP_BIT) - 1];
  if (entry & TOP_BIT) point.y = FIELD_neg(point.y);
  return point;
}
