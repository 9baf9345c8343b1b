// Products of integer matrices, each stored a row after another, with 64-bit sums. A group computes one tile of one product, and each of its
// DOWN by ACROSS threads keeps EACH by EACH entries of that in registers. The operands pass through local memory, DEPTH terms at a time.

#define TILE_ROWS (DOWN * EACH)
#define TILE_COLUMNS (ACROSS * EACH)
#define DEPTH 16

KERNEL void matmul(SPAN(uint, out), uint out_words, SPAN(const OPERAND, a), SPAN(const OPERAND, b), ulong rows, ulong inner, ulong columns,
                   ulong first_tile) {
  // The gap after each line of `left` spreads a column of it over the banks.
  LOCAL_VARIABLE OPERAND left[DEPTH][TILE_ROWS + 4] ALIGNED(16), right[DEPTH][TILE_COLUMNS] ALIGNED(16);
  ulong across = (columns + TILE_COLUMNS - 1) / TILE_COLUMNS, down = (rows + TILE_ROWS - 1) / TILE_ROWS, tile = first_tile + GET_GROUP_ID();
  ulong matrix = tile / across / down, top = tile / across % down * TILE_ROWS, start = tile % across * TILE_COLUMNS;
  uint thread = GET_LOCAL_ID(), own_row = thread / ACROSS * EACH, own_column = thread % ACROSS * EACH;
  slong sums[EACH][EACH];
  UNROLL for (int i = 0; i < EACH; i++) {
    UNROLL for (int j = 0; j < EACH; j++) sums[i][j] = 0;
  }

  NO_UNROLL for (ulong done = 0; done < inner; done += DEPTH) {
    UNROLL for (uint step = 0; step < TILE_ROWS * DEPTH; step += DOWN * ACROSS) {
      uint row = (step + thread) / DEPTH, k = (step + thread) % DEPTH;
      left[k][row] = top + row < rows && done + k < inner ? AT(a, (matrix * rows + top + row) * inner + done + k) : 0;
    }
    UNROLL for (uint step = 0; step < TILE_COLUMNS * DEPTH; step += DOWN * ACROSS) {
      uint k = (step + thread) / TILE_COLUMNS, column = (step + thread) % TILE_COLUMNS;
      right[k][column] = start + column < columns && done + k < inner ? AT(b, (matrix * inner + done + k) * columns + start + column) : 0;
    }
    BARRIER_LOCAL();
    UNROLL for (int k = 0; k < DEPTH; k++) {
      UNROLL for (int i = 0; i < EACH; i++) {
        UNROLL for (int j = 0; j < EACH; j++) sums[i][j] += (slong)left[k][own_row + i] * right[k][own_column + j];
      }
    }
    BARRIER_LOCAL();
  }

  UNROLL for (int i = 0; i < EACH; i++) {
    UNROLL for (int j = 0; j < EACH; j++) {
      ulong row = top + own_row + i, column = start + own_column + j;
      if (row < rows && column < columns) SET_INTEGER(out, (matrix * rows + row) * columns + column, sums[i][j]);
    }
  }
}
