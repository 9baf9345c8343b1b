// Weights the buckets of each set and adds them up: in runs, then in a tree, and last over the sets of a row.

// For each run of 2^log_run buckets b[0], b[1], ...: weighted = sum of (i + 1) * b[i], and totals = 2^log_run * sum of b[i].
KERNEL void GROUP_LIMITS(128, MIN_GROUPS)
msm_sum_runs(SPAN(bucket, weighted), SPAN(bucket, totals), SPAN(const bucket, buckets), uint runs, uint log_run, uint needs_totals) {
  THREAD_OF(run, runs);
  bucket running = bucket_zero(), sum = running;
  NO_UNROLL for (uint i = 1u << log_run; i > 0; i--) {
    running = bucket_add(running, AT(buckets, (run << log_run) + i - 1));
    sum = bucket_add(sum, running);
  }
  AT(weighted, run) = sum;
  NO_UNROLL for (uint bit = 0; needs_totals && bit < log_run; bit++) running = bucket_double(running);
  AT(totals, run) = running;
}

// Joins neighbouring runs into runs of twice the length. The first teams make the weighted sums, and as many more the totals.
KERNEL void GROUP_LIMITS(128, MIN_GROUPS)
msm_join_runs(SPAN(bucket, new_weighted), SPAN(bucket, new_totals), SPAN(const bucket, weighted), SPAN(const bucket, totals), uint pairs,
              uint first_of_totals, uint team) {
  TEAM_OF(i, first_of_totals + pairs, team);
  if (i < pairs) {
    bucket sum = bucket_add_by(team, AT(weighted, 2 * i), AT(weighted, 2 * i + 1));
    AT(new_weighted, i) = bucket_add_by(team, sum, AT(totals, 2 * i + 1));
  } else if (i >= first_of_totals) {
    i -= first_of_totals;
    AT(new_totals, i) = bucket_double_by(team, bucket_add_by(team, AT(totals, 2 * i), AT(totals, 2 * i + 1)));
  }
}

// Horner's rule over each row's bucket sets.
KERNEL void GROUP_LIMITS(128, MIN_GROUPS)
msm_join_sets(SPAN(POINT_jacobian, out), SPAN(const bucket, weighted), uint rows, uint sets, uint window_bits, uint team) {
  TEAM_OF(row, rows, team);
  bucket sum = AT(weighted, row * sets + sets - 1);
  NO_UNROLL for (uint set = sets - 1; set > 0; set--) {
    NO_UNROLL for (uint bit = 0; bit < window_bits; bit++) sum = bucket_double_by(team, sum);
    sum = bucket_add_by(team, sum, AT(weighted, row * sets + set - 1));
  }
  AT(out, row) = bucket_to_jacobian(sum);
}
