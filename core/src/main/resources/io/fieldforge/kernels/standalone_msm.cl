// The bucket method, with one thread for each window of each group of terms. Windows count from the top of
// SCALAR_BITS, and the last may be narrower. The exponents are plain integers, not in Montgomery form.
// Thread group * num_windows + window owns 2^window_size - 1 buckets, and writes its window's sum to results.
KERNEL void POINT_multiexp(GLOBAL const POINT_affine* bases, GLOBAL POINT_jacobian* buckets, GLOBAL POINT_jacobian* results,
                           GLOBAL const SCALAR* exps, uint n, uint num_groups, uint num_windows, uint window_size) {
  uint thread = GET_GLOBAL_ID();
  if (thread >= num_groups * num_windows) return;
  uint skip = thread % num_windows * window_size;
  uint width = skip < SCALAR_BITS ? min(window_size, (uint)SCALAR_BITS - skip) : 0;
  uint used = (1u << width) - 1;
  buckets += (ulong)thread * ((1u << window_size) - 1);
  for (uint i = 0; i < used; i++) buckets[i] = POINT_ZERO;

  ulong share = ((ulong)n + num_groups - 1) / num_groups, first = thread / num_windows * share;
  for (ulong i = first; i < first + share && i < n; i++) {
    uint digit = SCALAR_get_bits(exps[i], skip, width);
    if (digit) buckets[digit - 1] = POINT_add_mixed(buckets[digit - 1], bases[i]);
  }

  POINT_jacobian running = POINT_ZERO, sum = POINT_ZERO;
  for (uint i = used; i > 0; i--) {
    running = POINT_add(running, buckets[i - 1]);
    sum = POINT_add(sum, running);
  }
  results[thread] = sum;
}
