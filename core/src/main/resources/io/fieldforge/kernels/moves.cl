// Moves and compares items of `width` chunks each, whatever they hold. A thread takes one chunk.

typedef struct ALIGNED(4 * CHUNK_WORDS) { uint word[CHUNK_WORDS]; } chunk;
CONSTANT chunk ZERO_CHUNK = {{0}};

KERNEL void rearrange(SPAN(chunk, out), SPAN(const chunk, in), ulong count, uint width, ulong rows, ulong columns, slong start,
                      slong plane_step, slong row_step, slong column_step, slong first_column, slong end_column) {
  THREAD_OF(i, count);
  ulong item = i / width, row = item / columns;
  slong column = item % columns;
  chunk value = ZERO_CHUNK;
  if (column >= first_column && column < end_column) {
    value = AT(in, (start + row / rows * plane_step + row % rows * row_step + column * column_step) * width + i % width);
  }
  AT(out, i) = value;
}

// A group takes a tile of one matrix through local memory, so that both sides are read and written in runs. An item is one chunk.
KERNEL void transpose(SPAN(chunk, out), SPAN(const chunk, in), ulong height, ulong width, uint log_tile_width, uint across, uint tiles) {
  // A gap after every 32 chunks spreads a column over the banks.
  LOCAL_VARIABLE chunk tile[TILE + TILE / 32];
  uint tile_height = TILE >> log_tile_width, log_tile_height = bit_length64(tile_height) - 1, own = GET_GROUP_ID() % tiles;
  ulong matrix = GET_GROUP_ID() / tiles * height * width, top = (ulong)(own / across) * tile_height, left = (ulong)(own % across) << log_tile_width;
  for (uint k = GET_LOCAL_ID(); k < TILE; k += GET_LOCAL_SIZE()) {
    ulong row = top + (k >> log_tile_width), column = left + (k & ((1u << log_tile_width) - 1));
    if (row < height && column < width) tile[k + k / 32] = AT(in, matrix + row * width + column);
  }
  BARRIER_LOCAL();
  for (uint k = GET_LOCAL_ID(); k < TILE; k += GET_LOCAL_SIZE()) {
    uint row = k & (tile_height - 1), column = k >> log_tile_height, place = row << log_tile_width | column;
    if (top + row < height && left + column < width) AT(out, matrix + (left + column) * height + top + row) = tile[place + place / 32];
  }
}

// Neighbouring threads take a square of the three lowest and the three highest bits, so that both sides are read and written in runs.
KERNEL void bit_reverse(SPAN(chunk, out), SPAN(const chunk, in), ulong count, uint width, uint log_row) {
  THREAD_OF(i, count);
  ulong item = width == 1 ? i : i / width, part = i - item * width;
  if (log_row >= 9) {
    ulong swapped = (item >> 3 ^ item >> (log_row - 3)) & 7;
    item ^= swapped << 3 | swapped << (log_row - 3);
  }
  AT(out, item * width + part) = AT(in, (item >> log_row << log_row | bitreverse64(item, log_row)) * width + part);
}

KERNEL void gather(SPAN(chunk, out), SPAN(const chunk, in), ulong count, uint width, SPAN(const ulong, indices)) {
  THREAD_OF(i, count);
  AT(out, i) = AT(in, AT(indices, i / width) * width + i % width);
}

// Finds the first item that matches; for LAST_NON_ZERO, counting from the end.
KERNEL void find(GLOBAL uint* found, SPAN(const chunk, a), SPAN(const chunk, b), uint count, uint width, uint search) {
  for (ulong step = GET_GLOBAL_INDEX(); step < count; step += GET_GLOBAL_SIZE()) {
    ulong first = (search == SEARCH_LAST_NON_ZERO ? count - 1 - step : step) * width;
    uint bits = 0;
    for (uint k = 0; k < width; k++) {
      chunk x = AT(a, first + k), y = ZERO_CHUNK;
      if (search == SEARCH_FIRST_DIFFERENCE) y = AT(b, first + k);
      UNROLL for (int w = 0; w < CHUNK_WORDS; w++) bits |= x.word[w] ^ y.word[w];
    }
    if (bits != 0) {
      ATOMIC_MIN(found, (uint)step);
      return;
    }
  }
}
