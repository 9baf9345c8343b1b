// One round of sumcheck, compiled for the shape of its sum: EACH_TABLE(M) is M(0) M(1) ..., and TERMS is the weighted
// sum of products of value[0], value[1], .... A thread folds each of its pairs with the last challenge, writes them,
// and adds up the terms along the line through each pair at 0, 1, ..., DEGREE.

DEVICE FIELD read_table(GLOBAL const FIELD* table, GLOBAL FIELD* folded, ulong i, ulong length, FIELD challenge, uint folds, uint adjacent) {
  if (!folds) return table[i];
  FIELD low = table[adjacent ? 2 * i : i], high = table[adjacent ? 2 * i + 1 : i + length];
  low = FIELD_add(low, FIELD_mul(challenge, FIELD_sub(high, low)));
  folded[i] = low;
  return low;
}

#define TABLE_PARAMETER(t) SPAN(const FIELD, table##t),
#define READ(t, i) read_table(&AT(table##t, 0), &AT(folded, folds ? 2 * pairs * t : 0), i, 2 * pairs, challenge, folds, adjacent)
#define READ_PAIR(t) value[t] = READ(t, low); slope[t] = FIELD_sub(READ(t, high), value[t]);
#define ADVANCE(t) value[t] = FIELD_add(value[t], slope[t]);

KERNEL void sumcheck_round(EACH_TABLE(TABLE_PARAMETER) SPAN(FIELD, folded), SPAN(FIELD, out), SPAN(const FIELD, weights), ulong pairs,
                           ulong parts, FIELD challenge, uint folds, uint adjacent) {
  THREAD_OF(part, parts);
  FIELD sums[DEGREE + 1];
  for (int point = 0; point <= DEGREE; point++) sums[point] = FIELD_ZERO;
  for (ulong pair = part; pair < pairs; pair += parts) {
    ulong low = adjacent ? 2 * pair : pair, high = low + (adjacent ? 1 : pairs);
    FIELD value[TABLES], slope[TABLES];
    EACH_TABLE(READ_PAIR)
    NO_UNROLL for (int point = 0; point <= DEGREE; point++) {
      // After the first round, the value at 1 follows from the claim.
      if (point != 1 || !folds) sums[point] = FIELD_add(sums[point], TERMS);
      EACH_TABLE(ADVANCE)
    }
  }
  for (int point = 0; point <= DEGREE; point++) AT(out, point * parts + part) = sums[point];
}
