// A sponge on each row of a table, with a thread for each row and the state in its registers: see Permutation.Mode.
// Threads read side by side if the table lies column by column. The rounds are printed from their formulas.

CONSTANT FIELD ROUND_CONSTANTS[] = {
  $constants
};

DEVICE void permute(FIELD* state) {
  $phases
}

KERNEL void absorb_rows(SPAN(FIELD, out), ulong out_step, SPAN(const FIELD, items), ulong rows, ulong columns, ulong row_step,
                        ulong column_step, uint first, uint rate, uint outputs) {
  THREAD_OF(row, rows);
  FIELD state[WIDTH];
  UNROLL for (uint i = 0; i < WIDTH; i++) state[i] = FIELD_ZERO;
  GLOBAL const FIELD* next = &AT(items, row * row_step);
  NO_UNROLL for (ulong column = 0; column < columns; column += rate) {
    uint count = (uint)min((ulong)rate, columns - column);
    // Every index of the state is a constant once this is unrolled, which keeps it out of memory.
    UNROLL for (uint i = 0; i < WIDTH; i++) {
      if (i - first < count) {
        state[i] = *next;
        next += column_step;
      }
    }
    permute(state);
  }
  UNROLL for (uint i = 0; i < WIDTH; i++) {
    if (i < outputs) AT(out, row * out_step + i) = state[i];
  }
}
