// One pass of an NTT: see NttPass.java. A group loads a tile into local memory, where row r and column c sit at
// position r * columns + c. In each round a thread takes 2^RADIX_BITS elements through that many stages in registers.
// Local memory holds word 0 of every element, then word 1, and so on, with positions scrambled against bank conflicts.

#define WORDS (sizeof(FIELD) / 4)

typedef union {
  FIELD value;
  uint word[WORDS];
} field_words;

DEVICE uint scramble(uint position) { return position ^ ((position >> 5 ^ position >> 10) & 31) ^ (position >> 5 & 3) << 3; }

DEVICE FIELD read_tile(LOCAL const uint* tile, uint position) {
  field_words x;
  position = scramble(position);
  UNROLL for (uint w = 0; w < WORDS; w++) x.word[w] = tile[(w << LOG_TILE) + position];
  return x.value;
}

DEVICE void write_tile(LOCAL uint* tile, uint position, FIELD value) {
  field_words x;
  x.value = value;
  position = scramble(position);
  UNROLL for (uint w = 0; w < WORDS; w++) tile[(w << LOG_TILE) + position] = x.word[w];
}

typedef struct {
  uint log_size, row_shift, row_bits, column_shift, column_bits;
  ulong origin;
} tile_shape;

DEVICE ulong with_gap(ulong value, uint position, uint bits) {
  return value >> position << (position + bits) | (value & (((ulong)1 << position) - 1));
}

DEVICE ulong index_of(tile_shape s, uint position) {
  return s.origin | (ulong)(position >> s.column_bits) << s.row_shift | (ulong)(position & ((1u << s.column_bits) - 1)) << s.column_shift;
}

DEVICE ulong within_transform(tile_shape s, ulong index) { return index & (((ulong)1 << s.log_size) - 1); }

DEVICE ulong reversed_index(tile_shape s, ulong index) { return index >> s.log_size << s.log_size | bitreverse64(index, s.log_size); }

// The position of the tile's k-th element in order of address.
DEVICE uint in_memory_order(tile_shape s, uint k, bool reversed) {
  if (reversed ? s.row_shift + s.row_bits < s.log_size : s.row_shift > 0) {
    return reversed ? k >> s.column_bits << s.column_bits | bitreverse(k, s.column_bits) : k;
  }
  uint row = reversed ? bitreverse(k, s.row_bits) : k & ((1u << s.row_bits) - 1);
  return row << s.column_bits | k >> s.row_bits;
}

#define SCALE_BY_NOTHING 0
#define SCALE_BY_CONSTANT 1
#define SCALE_BY_POWERS 2

DEVICE FIELD scaled(FIELD x, uint scaling, FIELD factor, GLOBAL const FIELD* powers, uint low_bits, ulong index) {
  if (scaling == SCALE_BY_NOTHING) return x;
  ulong low = (ulong)1 << low_bits;
  if (scaling == SCALE_BY_POWERS) factor = FIELD_mul(powers[index & (low - 1)], powers[low + (index >> low_bits)]);
  return FIELD_mul(x, factor);
}

// The stages of position bits top - 1 down to `bottom`, as far as those are rows, on one thread's elements.
DEVICE void butterflies(LOCAL uint* tile, GLOBAL const FIELD* twiddles, tile_shape s, uint first, uint bottom, uint top) {
  FIELD x[1 << RADIX_BITS];
  ulong index = within_transform(s, index_of(s, first));
  UNROLL for (uint k = 0; k < 1 << RADIX_BITS; k++) x[k] = read_tile(tile, first | k << bottom);
  UNROLL for (int stage = RADIX_BITS - 1; stage >= 0; stage--) {
    uint bit = bottom + stage;
    if (bit >= top || bit < s.column_bits) continue;
    ulong first_block = index >> (s.row_shift + bit - s.column_bits + 1);
    UNROLL for (uint block = 0; block < 1u << (RADIX_BITS - 1 - stage); block++) {
      // Register bits at or above `top` belong to rounds already done, and count towards the block like any others.
      bool trivial = block == 0 && first_block == 0;
      FIELD twiddle = twiddles[first_block + block];
      UNROLL for (uint k = 0; k < 1u << stage; k++) {
        uint low = (block << (stage + 1)) + k, high = low + (1u << stage);
        FIELD product = x[high];
        if (!trivial) product = FIELD_mul(product, twiddle);
        x[high] = FIELD_sub(x[low], product);
        x[low] = FIELD_add(x[low], product);
      }
    }
  }
  UNROLL for (uint k = 0; k < 1 << RADIX_BITS; k++) write_tile(tile, first | k << bottom, x[k]);
}

KERNEL void GROUP_LIMITS(256, MIN_GROUPS)
ntt_pass(SPAN(FIELD, out), SPAN(const FIELD, in), SPAN(const FIELD, twiddles), LOCAL uint* memory, ulong count, uint log_size,
         uint row_shift, uint row_bits, uint column_shift, uint column_bits, uint reversed_load, uint reversed_store,
         uint scale_before, uint scale_after, FIELD factor, SPAN(const FIELD, powers), uint low_bits) {
  LOCAL uint* tile = LOCAL_MEMORY(uint, memory);
  tile_shape s = {log_size, row_shift, row_bits, column_shift, column_bits, GET_GROUP_ID()};
  s.origin = row_shift < column_shift ? with_gap(with_gap(s.origin, row_shift, row_bits), column_shift, column_bits)
                                      : with_gap(with_gap(s.origin, column_shift, column_bits), row_shift, row_bits);
  uint tile_bits = row_bits + column_bits;

  // Loads come in bursts, so that several are in flight.
  for (uint first = GET_LOCAL_ID(); first < 1u << (tile_bits - RADIX_BITS); first += GET_LOCAL_SIZE()) {
    FIELD x[1 << RADIX_BITS];
    UNROLL for (uint k = 0; k < 1 << RADIX_BITS; k++) {
      ulong index = index_of(s, in_memory_order(s, first | k << (tile_bits - RADIX_BITS), reversed_load));
      x[k] = FIELD_ZERO;
      if (index < count) x[k] = AT(in, reversed_load ? reversed_index(s, index) : index);
    }
    UNROLL for (uint k = 0; k < 1 << RADIX_BITS; k++) {
      write_tile(tile, in_memory_order(s, first | k << (tile_bits - RADIX_BITS), reversed_load), x[k]);
    }
  }
  BARRIER_LOCAL();
  NO_UNROLL for (uint k = GET_LOCAL_ID(); scale_before != SCALE_BY_NOTHING && k < 1u << tile_bits; k += GET_LOCAL_SIZE()) {
    write_tile(tile, k, scaled(read_tile(tile, k), scale_before, factor, &AT(powers, 0), low_bits, within_transform(s, index_of(s, k))));
  }

  NO_UNROLL for (int top = tile_bits; top > (int)column_bits; top -= RADIX_BITS) {
    // A thread's elements stay within one column where they can: in the last pass, twiddles differ between columns.
    uint bottom = min((uint)max(top - RADIX_BITS, (int)column_bits), tile_bits - RADIX_BITS);
    BARRIER_LOCAL();
    NO_UNROLL for (uint k = GET_LOCAL_ID(); k < 1u << (tile_bits - RADIX_BITS); k += GET_LOCAL_SIZE()) {
      butterflies(tile, &AT(twiddles, 0), s, (uint)with_gap(k, bottom, RADIX_BITS), bottom, top);
    }
  }
  BARRIER_LOCAL();

  NO_UNROLL for (uint k = GET_LOCAL_ID(); k < 1u << tile_bits; k += GET_LOCAL_SIZE()) {
    uint position = in_memory_order(s, k, reversed_store);
    ulong index = index_of(s, position), natural = reversed_index(s, index);
    FIELD x = scaled(read_tile(tile, position), scale_after, factor, &AT(powers, 0), low_bits, within_transform(s, natural));
    if (index < count) AT(out, reversed_store ? natural : index) = x;
  }
}
