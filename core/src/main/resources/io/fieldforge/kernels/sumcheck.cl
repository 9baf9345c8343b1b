// One round of sumcheck, compiled for the shape of its sum: EACH_TABLE(M) is M(0) M(1) ..., and TERMS is the weighted
// sum of products of value[0], value[1], .... A thread folds each of its pairs with the last challenge, writes them,
// and adds up the terms along the line through each pair at 0, 1, ..., DEGREE.

DEVICE FIELD fold(GLOBAL const FIELD* table, ulong i, ulong length, FIELD challenge, uint adjacent) {
  FIELD low = table[adjacent ? 2 * i : i], high = table[adjacent ? 2 * i + 1 : i + length];
  return FIELD_add(low, FIELD_mul(challenge, FIELD_sub(high, low)));
}

#define TABLE_PARAMETER(t) SPAN(const FIELD, table##t),
#define FOLD(t, i) fold(&AT(table##t, 0), i, 2 * pairs, challenge, adjacent)
#define READ_PAIR(t) value[t] = AT(table##t, low); slope[t] = AT(table##t, high);
#define FOLD_PAIR(t) value[t] = FOLD(t, low); slope[t] = FOLD(t, high);
#define WRITE_PAIR(t) AT(folded, 2 * pairs * t + low) = value[t]; AT(folded, 2 * pairs * t + high) = slope[t];
#define TAKE_SLOPE(t) slope[t] = FIELD_sub(slope[t], value[t]);
#define ADVANCE(t) value[t] = FIELD_add(value[t], slope[t]);

// Each of the `parts` groups writes one summand of each value.
KERNEL void GROUP_LIMITS(128, 3)
sumcheck_round(EACH_TABLE(TABLE_PARAMETER) SPAN(FIELD, folded), SPAN(FIELD, out), SPAN(const FIELD, weights), ulong pairs, ulong parts,
               FIELD challenge, uint folds, uint adjacent, uint skips_one) {
  LOCAL_VARIABLE FIELD partial[128];
  FIELD sums[DEGREE + 1];
  NO_UNROLL for (int point = 0; point <= DEGREE; point++) sums[point] = FIELD_ZERO;
  for (ulong pair = GET_GLOBAL_INDEX(); pair < pairs; pair += GET_GLOBAL_SIZE()) {
    ulong low = adjacent ? 2 * pair : pair, high = low + (adjacent ? 1 : pairs);
    FIELD value[TABLES], slope[TABLES];
    if (folds) {
      // All reads come before any write, so that many are in flight.
      EACH_TABLE(FOLD_PAIR)
      EACH_TABLE(WRITE_PAIR)
    } else {
      EACH_TABLE(READ_PAIR)
    }
    EACH_TABLE(TAKE_SLOPE)
    NO_UNROLL for (int point = 0; point <= DEGREE; point++) {
      if (point != 1 || !skips_one) sums[point] = FIELD_add(sums[point], TERMS);
      EACH_TABLE(ADVANCE)
    }
  }
  uint thread = GET_LOCAL_ID();
  NO_UNROLL for (int point = 0; point <= DEGREE; point++) {
    partial[thread] = sums[point];
    NO_UNROLL for (uint active = GET_LOCAL_SIZE() / 2; active > 0; active /= 2) {
      BARRIER_LOCAL();
      if (thread < active) partial[thread] = FIELD_add(partial[thread], partial[thread + active]);
    }
    if (thread == 0) AT(out, point * parts + GET_GROUP_ID()) = partial[0];
    BARRIER_LOCAL();
  }
}
