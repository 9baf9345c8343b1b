// Fills the buckets from the list that msm_sort.cl made, and sums them up.
//
// Every thread adds an equal slice of the list, whatever buckets that crosses, so skew costs nothing. The slice in
// which a bucket starts writes that bucket. A later slice that continues it writes to `spills`, and those are merged
// in a tree. If `levels` is not zero, msm_pairs.cl has shortened the list, and `bases` holds one sum for each cluster.

#define TOP_BIT 0x80000000u
#define NO_KEY 0xffffffffu

DEVICE uint slice_length(uint entries, uint slices, uint levels) {
  return max(((entries >> levels) + slices - 1) / slices, (uint)MIN_SLICE) << levels;
}

// The bucket that holds `position`, at or after `low`.
DEVICE uint bucket_at(GLOBAL const uint* starts, uint low, uint buckets, uint position) {
  if (starts[low + 1] > position) return low;
  for (uint high = buckets; high - low > 1;) {
    uint middle = (low + high) / 2;
    if (starts[middle] <= position) low = middle; else high = middle;
  }
  return low;
}

KERNEL void GROUP_LIMITS(128, MIN_GROUPS)
msm_accumulate(SPAN(xyzz, buckets), SPAN(xyzz, spills), SPAN(uint, spill_keys), SPAN(const POINT_affine, bases), SPAN(const uint, sorted),
               SPAN(const uint, starts), uint bucket_count, uint slices, uint levels) {
  THREAD_OF(slice, slices);
  uint entries = AT(starts, bucket_count), length = slice_length(entries, slices, levels);
  uint position = (uint)slice * length, end = min(entries, position + length);
  AT(spill_keys, slice) = NO_KEY;
  if (position >= end) return;

  uint key = bucket_at(&AT(starts, 0), 0, bucket_count, position), boundary = AT(starts, key + 1);
  GLOBAL xyzz* target = &AT(buckets, key);
  if (AT(starts, key) < position) {
    AT(spill_keys, slice) = key;
    target = &AT(spills, slice);
  }
  xyzz sum = xyzz_zero();
  NO_UNROLL for (; position < end; position += 1u << levels) {
    if (position == boundary) {
      *target = sum;
      sum.zz = FIELD_ZERO;
      key = bucket_at(&AT(starts, 0), key + 1, bucket_count, position);
      boundary = AT(starts, key + 1);
      target = &AT(buckets, key);
    }
    uint entry = levels ? (position >> levels) + 1 : AT(sorted, position);
    POINT_affine base = AT(bases, (entry & ~TOP_BIT) - 1);
    if (entry & TOP_BIT) base.y = FIELD_neg(base.y);
    sum = xyzz_add_mixed(sum, base);
  }
  *target = sum;
}

// One level of the tree: of a bucket's spills, every (FAN_IN * stride)-th takes the next ones, `stride` apart.
// The first spill goes to its bucket at the level where it has all the others.
KERNEL void GROUP_LIMITS(128, MIN_GROUPS)
msm_merge(SPAN(xyzz, buckets), SPAN(xyzz, spills), SPAN(const uint, spill_keys), SPAN(const uint, starts), uint bucket_count, uint slices,
          uint levels, uint stride) {
  THREAD_OF(slice, slices);
  uint key = AT(spill_keys, slice);
  if (key == NO_KEY) return;
  uint length = slice_length(AT(starts, bucket_count), slices, levels);
  uint first = AT(starts, key) / length + 1, count = (AT(starts, key + 1) - 1) / length + 1 - first;
  uint rank = (uint)slice - first;
  if (rank % (FAN_IN * stride) || (stride > 1 && rank + stride >= count)) return;
  xyzz sum = AT(spills, slice);
  for (uint k = stride; k < FAN_IN * stride && rank + k < count; k += stride) sum = xyzz_add(sum, AT(spills, slice + k));
  if (count <= FAN_IN * stride) {
    AT(buckets, key) = xyzz_add(AT(buckets, key), sum);
  } else {
    AT(spills, slice) = sum;
  }
}

// For each run of 2^log_run buckets b[0], b[1], ...: weighted = sum of (i + 1) * b[i], and totals = 2^log_run * sum of b[i].
KERNEL void GROUP_LIMITS(128, MIN_GROUPS)
msm_sum_runs(SPAN(xyzz, weighted), SPAN(xyzz, totals), SPAN(const xyzz, buckets), uint runs, uint log_run, uint needs_totals) {
  THREAD_OF(run, runs);
  xyzz running = xyzz_zero(), sum = running;
  NO_UNROLL for (uint i = 1u << log_run; i > 0; i--) {
    running = xyzz_add(running, AT(buckets, (run << log_run) + i - 1));
    sum = xyzz_add(sum, running);
  }
  AT(weighted, run) = sum;
  NO_UNROLL for (uint bit = 0; needs_totals && bit < log_run; bit++) running = xyzz_double(running);
  AT(totals, run) = running;
}

// Joins neighbouring runs into runs of twice the length. Even groups make the weighted sums, odd ones the totals.
KERNEL void GROUP_LIMITS(128, MIN_GROUPS)
msm_join_runs(SPAN(xyzz, new_weighted), SPAN(xyzz, new_totals), SPAN(const xyzz, weighted), SPAN(const xyzz, totals), uint pairs) {
  uint pair = GET_GROUP_ID() / 2 * GET_LOCAL_SIZE() + GET_LOCAL_ID();
  if (pair >= pairs) return;
  if (GET_GROUP_ID() % 2) {
    AT(new_totals, pair) = xyzz_double(xyzz_add(AT(totals, 2 * pair), AT(totals, 2 * pair + 1)));
  } else {
    AT(new_weighted, pair) = xyzz_add(xyzz_add(AT(weighted, 2 * pair), AT(weighted, 2 * pair + 1)), AT(totals, 2 * pair + 1));
  }
}

// Horner's rule over each row's bucket sets.
KERNEL void msm_join_sets(SPAN(POINT_jacobian, out), SPAN(const xyzz, weighted), uint rows, uint sets, uint window_bits) {
  THREAD_OF(row, rows);
  xyzz sum = AT(weighted, row * sets + sets - 1);
  NO_UNROLL for (uint set = sets - 1; set > 0; set--) {
    NO_UNROLL for (uint bit = 0; bit < window_bits; bit++) sum = xyzz_double(sum);
    sum = xyzz_add(sum, AT(weighted, row * sets + set - 1));
  }
  AT(out, row) = xyzz_to_jacobian(sum);
}

// Turns each term k * P into k1 * P and k2 * phi(P), whose scalars are half as long.
KERNEL void msm_split_scalars(SPAN(SCALAR, out), SPAN(const SCALAR, scalars), uint count) {
  THREAD_OF(i, count);
  SCALAR halves[2];
  halves[0] = SCALAR_unmont(AT(scalars, i));
  POINT_split_scalar(halves);
  for (int part = 0; part < 2; part++) AT(out, 2 * i + part) = SCALAR_mont(halves[part]);
}

// Writes each base, and then its image.
KERNEL void msm_split_bases(SPAN(POINT_affine, out), SPAN(const POINT_affine, bases), uint count) {
  THREAD_OF(i, 2 * count);
  POINT_affine p = AT(bases, i / 2);
  if (i % 2) p = POINT_phi(p);
  AT(out, i) = p;
}
