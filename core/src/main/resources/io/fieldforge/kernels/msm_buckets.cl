// Fills the buckets from the list that msm_sort.cl made, and sums them up.
//
// Every thread adds an equal slice of the list, whatever buckets that crosses, so skew costs nothing. The slice in
// which a bucket starts writes that bucket. A later slice that continues it writes to `spills`, and those are merged
// in a tree. If msm_chains.cl has shortened the list, `bases` is that list, and `sorted` is not read.

#define NO_KEY 0xffffffffu

DEVICE uint slice_length(uint entries, uint slices) { return max((entries + slices - 1) / slices, (uint)MIN_SLICE); }

KERNEL void GROUP_LIMITS(128, MIN_GROUPS)
msm_accumulate(SPAN(xyzz, buckets), SPAN(xyzz, spills), SPAN(uint, spill_keys), SPAN(const POINT_affine, bases), SPAN(const uint, sorted),
               SPAN(const uint, starts), uint bucket_count, uint slices, uint is_shortened) {
  THREAD_OF(slice, slices);
  uint entries = AT(starts, bucket_count), length = slice_length(entries, slices);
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
  NO_UNROLL for (; position < end; position++) {
    if (position == boundary) {
      *target = sum;
      sum.zz = FIELD_ZERO;
      key = bucket_at(&AT(starts, 0), key + 1, bucket_count, position);
      boundary = AT(starts, key + 1);
      target = &AT(buckets, key);
    }
    sum = xyzz_add_mixed(sum, point_of(&AT(bases, 0), is_shortened ? position + 1 : AT(sorted, position)));
  }
  *target = sum;
}

// One level of the tree: of a bucket's spills, every (FAN_IN * stride)-th takes the next ones, `stride` apart.
// The first spill goes to its bucket at the level where it has all the others. A team looks at every `stride`-th slice, and
// stands in for such a spill if that is among the last `stride` slices.
KERNEL void GROUP_LIMITS(128, MIN_GROUPS)
msm_merge(SPAN(xyzz, buckets), SPAN(xyzz, spills), SPAN(const uint, spill_keys), SPAN(const uint, starts), uint bucket_count, uint slices,
          uint stride, uint team) {
  TEAM_OF(probe, (slices + stride - 1) / stride, team);
  uint key = AT(spill_keys, probe * stride);
  if (key == NO_KEY) return;
  uint length = slice_length(AT(starts, bucket_count), slices);
  uint first = AT(starts, key) / length + 1, count = (AT(starts, key + 1) - 1) / length + 1 - first;
  uint rank = (probe * stride - first) / stride * stride;
  if (rank % (FAN_IN * stride) || (stride > 1 && rank + stride >= count)) return;
  bool is_last = count <= FAN_IN * stride;
  GLOBAL xyzz* target = is_last ? &AT(buckets, key) : &AT(spills, first + rank);
  xyzz sum = *target;
  NO_UNROLL for (uint k = is_last ? 0 : stride; k < FAN_IN * stride && rank + k < count; k += stride) {
    sum = xyzz_add_by(team, sum, AT(spills, first + rank + k));
  }
  meet(team);
  *target = sum;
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

// Joins neighbouring runs into runs of twice the length. The first teams make the weighted sums, and as many more the totals.
KERNEL void GROUP_LIMITS(128, MIN_GROUPS)
msm_join_runs(SPAN(xyzz, new_weighted), SPAN(xyzz, new_totals), SPAN(const xyzz, weighted), SPAN(const xyzz, totals), uint pairs,
              uint first_of_totals, uint team) {
  TEAM_OF(i, first_of_totals + pairs, team);
  if (i < pairs) {
    xyzz sum = xyzz_add_by(team, AT(weighted, 2 * i), AT(weighted, 2 * i + 1));
    AT(new_weighted, i) = xyzz_add_by(team, sum, AT(totals, 2 * i + 1));
  } else if (i >= first_of_totals) {
    i -= first_of_totals;
    AT(new_totals, i) = xyzz_double_by(team, xyzz_add_by(team, AT(totals, 2 * i), AT(totals, 2 * i + 1)));
  }
}

// Horner's rule over each row's bucket sets.
KERNEL void GROUP_LIMITS(128, MIN_GROUPS)
msm_join_sets(SPAN(POINT_jacobian, out), SPAN(const xyzz, weighted), uint rows, uint sets, uint window_bits, uint team) {
  TEAM_OF(row, rows, team);
  xyzz sum = AT(weighted, row * sets + sets - 1);
  NO_UNROLL for (uint set = sets - 1; set > 0; set--) {
    NO_UNROLL for (uint bit = 0; bit < window_bits; bit++) sum = xyzz_double_by(team, sum);
    sum = xyzz_add_by(team, sum, AT(weighted, row * sets + set - 1));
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
