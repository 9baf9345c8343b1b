// Arithmetic on signed integers of one 32-bit word or of two. The host has made sure that no result overflows.

KERNEL void combine_integers(SPAN(uint, out), uint out_words, SPAN(const uint, a), uint a_words, SPAN(const uint, b), uint b_words,
                             ulong count, ulong b_length, uint operation) {
  THREAD_OF(i, count);
  slong x = INTEGER_AT(a, i), y = INTEGER_AT(b, b_length == 1 ? 0 : i), result;
  if (operation == OPERATION_ADD) result = x + y;
  else if (operation == OPERATION_SUBTRACT) result = x - y;
  else if (operation == OPERATION_MULTIPLY) result = x * y;
  else if (operation == OPERATION_SHIFT_RIGHT) result = x >> y;
  else if (operation == OPERATION_AND) result = x & y;
  else {
    // C rounds towards zero. The divisor is positive, so the complement of a negative dividend rounds down instead.
    slong quotient = x < 0 ? ~(~x / y) : x / y;
    result = operation == OPERATION_FLOOR_DIVIDE ? quotient : (slong)((ulong)x - (ulong)quotient * (ulong)y);
  }
  SET_INTEGER(out, i, result);
}

KERNEL void look_up(SPAN(uint, out), SPAN(const uint, table), uint table_words, SPAN(const uint, indices), uint indices_words, ulong count) {
  THREAD_OF(i, count);
  uint out_words = table_words;
  SET_INTEGER(out, i, INTEGER_AT(table, INTEGER_AT(indices, i)));
}

KERNEL void split_words(SPAN(uint, out), SPAN(const uint, words), ulong count) {
  THREAD_OF(i, count);
  uint word = AT(words, i);
  AT(out, 2 * i) = word & 0xffff;
  AT(out, 2 * i + 1) = word >> 16;
}

// A row has at least as many entries as parts.
KERNEL void reduce_integers(SPAN(uint, out), uint out_words, SPAN(const uint, a), uint a_words, ulong count, ulong row_length, ulong parts,
                            uint reduction) {
  THREAD_OF(thread, count);
  ulong row = thread / parts * row_length;
  slong total = INTEGER_AT(a, row + thread % parts);
  for (ulong i = row + thread % parts + parts; i < row + row_length; i += parts) {
    slong x = INTEGER_AT(a, i);
    total = reduction == REDUCTION_SUM ? total + x : max(total, x);
  }
  SET_INTEGER(out, thread, total);
}

// Each group writes the least and the greatest of the entries that it has seen.
KERNEL void extremes(SPAN(slong, out), SPAN(const uint, a), uint a_words, ulong count) {
  LOCAL_VARIABLE slong lows[MAX_GROUP_SIZE], highs[MAX_GROUP_SIZE];
  uint thread = GET_LOCAL_ID();
  slong low = INTEGER_AT(a, 0), high = low;
  for (ulong i = GET_GLOBAL_INDEX(); i < count; i += GET_GLOBAL_SIZE()) {
    slong x = INTEGER_AT(a, i);
    low = min(low, x);
    high = max(high, x);
  }
  lows[thread] = low;
  highs[thread] = high;
  for (uint active = GET_LOCAL_SIZE() / 2; active > 0; active /= 2) {
    BARRIER_LOCAL();
    if (thread < active) {
      lows[thread] = min(lows[thread], lows[thread + active]);
      highs[thread] = max(highs[thread], highs[thread + active]);
    }
  }
  if (thread == 0) {
    AT(out, 2 * GET_GROUP_ID()) = lows[0];
    AT(out, 2 * GET_GROUP_ID() + 1) = highs[0];
  }
}
