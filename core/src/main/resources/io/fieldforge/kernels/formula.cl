// One formula on every row: see FormulaProgram.java, which prints it and its parameters. A thread takes every so many rows.
// It keeps the results that are summed in registers, and each group leaves one summand of each.

// Row i of a column that is rotated by `shift`, which is under `rows`.
DEVICE ulong rotated(ulong i, ulong shift, ulong rows) { return i + shift < rows ? i + shift : i + shift - rows; }

// The domain's point, from a table of 2^low_bits small powers that is followed by one of large ones.
#define DOMAIN_POINT \
  FIELD_mul(AT(powers, row & (((ulong)1 << low_bits) - 1)), AT(powers, ((ulong)1 << low_bits) + (row >> low_bits)))

KERNEL void GROUP_LIMITS(MAX_GROUP_SIZE, MIN_GROUPS)
evaluate_rows(OPERANDS SPAN(FIELD, summands), SPAN(const FIELD, powers), uint low_bits, ulong first, ulong end, ulong rows) {
#if SUMS > 0
  LOCAL_VARIABLE FIELD partial[MAX_GROUP_SIZE];
  FIELD sums[SUMS];
  UNROLL for (int k = 0; k < SUMS; k++) sums[k] = FIELD_ZERO;
#endif

  NO_UNROLL for (ulong row = first + GET_GLOBAL_INDEX(); row < end; row += GET_GLOBAL_SIZE()) {
  $statements
  }

#if SUMS > 0
  uint thread = GET_LOCAL_ID(), groups = (uint)(GET_GLOBAL_SIZE() / GET_LOCAL_SIZE());
  UNROLL for (int k = 0; k < SUMS; k++) {
    partial[thread] = sums[k];
    NO_UNROLL for (uint active = GET_LOCAL_SIZE() / 2; active > 0; active /= 2) {
      BARRIER_LOCAL();
      if (thread < active) partial[thread] = FIELD_add(partial[thread], partial[thread + active]);
    }
    if (thread == 0) {
      // A launch that continues another adds to its summands.
      if (first > 0) partial[0] = FIELD_add(partial[0], AT(summands, k * groups + GET_GROUP_ID()));
      AT(summands, k * groups + GET_GROUP_ID()) = partial[0];
    }
    BARRIER_LOCAL();
  }
#endif
}
