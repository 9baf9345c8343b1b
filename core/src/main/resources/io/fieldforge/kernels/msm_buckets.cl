// Fills the buckets from the list that msm_sort.cl made.
//
// Every thread adds an equal slice of the list, whatever buckets that crosses, so skew costs nothing. The slice in
// which a bucket starts writes that bucket. A later slice that continues it writes to `spills`, and those are merged
// in a tree. If msm_chains.cl has shortened the list, `bases` is that list, and `sorted` is not read.

#define NO_KEY 0xffffffffu

DEVICE uint slice_length(uint entries, uint slices) { return max((entries + slices - 1) / slices, (uint)MIN_SLICE); }

KERNEL void GROUP_LIMITS(128, MIN_GROUPS)
msm_accumulate(SPAN(bucket, buckets), SPAN(bucket, spills), SPAN(uint, spill_keys), SPAN(const base, bases), SPAN(const uint, sorted),
               SPAN(const uint, starts), uint bucket_count, uint slices, uint is_shortened) {
  THREAD_OF(slice, slices);
  uint entries = AT(starts, bucket_count), length = slice_length(entries, slices);
  uint position = (uint)slice * length, end = min(entries, position + length);
  AT(spill_keys, slice) = NO_KEY;
  if (position >= end) return;

  uint key = bucket_at(&AT(starts, 0), 0, bucket_count, position), boundary = AT(starts, key + 1);
  GLOBAL bucket* target = &AT(buckets, key);
  if (AT(starts, key) < position) {
    AT(spill_keys, slice) = key;
    target = &AT(spills, slice);
  }
  bucket sum = bucket_zero();
  NO_UNROLL for (; position < end; position++) {
    if (position == boundary) {
      *target = sum;
      sum = bucket_restart(sum);
      key = bucket_at(&AT(starts, 0), key + 1, bucket_count, position);
      boundary = AT(starts, key + 1);
      target = &AT(buckets, key);
    }
    sum = bucket_add_base(sum, &AT(bases, 0), is_shortened ? position + 1 : AT(sorted, position));
  }
  *target = sum;
}

// One level of the tree: of a bucket's spills, every (FAN_IN * stride)-th takes the next ones, `stride` apart.
// The first spill goes to its bucket at the level where it has all the others. A team looks at every `stride`-th slice, and
// stands in for such a spill if that is among the last `stride` slices.
KERNEL void GROUP_LIMITS(128, MIN_GROUPS)
msm_merge(SPAN(bucket, buckets), SPAN(bucket, spills), SPAN(const uint, spill_keys), SPAN(const uint, starts), uint bucket_count, uint slices,
          uint stride, uint team) {
  TEAM_OF(probe, (slices + stride - 1) / stride, team);
  uint key = AT(spill_keys, probe * stride);
  if (key == NO_KEY) return;
  uint length = slice_length(AT(starts, bucket_count), slices);
  uint first = AT(starts, key) / length + 1, count = (AT(starts, key + 1) - 1) / length + 1 - first;
  uint rank = (probe * stride - first) / stride * stride;
  if (rank % (FAN_IN * stride) || (stride > 1 && rank + stride >= count)) return;
  bool is_last = count <= FAN_IN * stride;
  GLOBAL bucket* target = is_last ? &AT(buckets, key) : &AT(spills, first + rank);
  bucket sum = *target;
  NO_UNROLL for (uint k = is_last ? 0 : stride; k < FAN_IN * stride && rank + k < count; k += stride) {
    sum = bucket_add_by(team, sum, AT(spills, first + rank + k));
  }
  meet(team);
  *target = sum;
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
