// One pass of an NTT: see NttPass.java. A group transforms one tile. In each round a thread takes 2^RADIX_BITS elements
// through that many stages in registers. The first round reads global memory and the last writes it; in between, the tile
// is in local memory: word 0 of every element, then word 1, and so on. Positions in a tile are in order of address.
// FIELD is that of the twiddles. An element is WIDTH of its values, which go through the butterflies side by side.
typedef struct ALIGNED(ITEM_ALIGNMENT) {
  FIELD part[WIDTH];
} element;

#define EACH_PART UNROLL for (uint part = 0; part < WIDTH; part++)
#define WORDS (sizeof(element) / 4)
#define RADIX (1u << RADIX_BITS)
#define SECTOR_BYTES 32

typedef union {
  element value;
  uint word[WORDS];
} field_words;

typedef struct {
  uint log_size, row_shift, row_bits, column_shift, column_bits, log_padding, reversed_load, reversed_store, scale_before, scale_after;
} pass_shape;

// Spreads the 32 threads of a warp over the 32 banks, whichever position bits their registers take.
DEVICE uint scramble(uint position) { return position ^ ((position >> RADIX_BITS ^ position >> (RADIX_BITS + 5)) & 31); }

DEVICE element read_tile(LOCAL const uint* tile, uint slot) {
  field_words x;
  UNROLL for (uint w = 0; w < WORDS; w++) x.word[w] = tile[(w << LOG_TILE) + slot];
  return x.value;
}

DEVICE void write_tile(LOCAL uint* tile, uint slot, element value) {
  field_words x;
  x.value = value;
  UNROLL for (uint w = 0; w < WORDS; w++) tile[(w << LOG_TILE) + slot] = x.word[w];
}

DEVICE ulong low_bits_of(ulong value, uint bits) { return value & (((ulong)1 << bits) - 1); }
DEVICE ulong with_gap(ulong value, uint position, uint bits) { return value >> position << (position + bits) | low_bits_of(value, position); }

// offset_of and reversed only move bits, so the index of a thread's k-th element is that of its first plus a term for k.
DEVICE ulong offset_of(pass_shape s, uint position) {
  if (s.row_shift == 0) return (ulong)(position >> s.row_bits) << s.column_shift | low_bits_of(position, s.row_bits);
  return (ulong)(position >> s.column_bits) << s.row_shift | low_bits_of(position, s.column_bits);
}

DEVICE ulong reversed(pass_shape s, ulong index) { return index >> s.log_size << s.log_size | bitreverse64(index, s.log_size); }
DEVICE ulong reversed_if(bool reverse, pass_shape s, ulong index) { return reverse ? reversed(s, index) : index; }

// Only the last tile of a batch of small transforms can reach past the end.
DEVICE bool exists(pass_shape s, ulong index, ulong count) { return s.log_size >= LOG_TILE || index < count; }

// Whether an index lies in the part of its row that the input leaves out, and else its place in the input.
DEVICE bool is_padding(pass_shape s, ulong index) { return low_bits_of(index, s.log_size) >> (s.log_size - s.log_padding); }

DEVICE ulong unpadded(pass_shape s, ulong index) {
  return s.log_padding ? (index >> s.log_size << (s.log_size - s.log_padding)) + low_bits_of(index, s.log_size) : index;
}

typedef struct {
  GLOBAL const FIELD* powers;
  uint low_bits;
} power_table;

SCALING element multiplied(element x, uint scaling, FIELD factor, power_table table, ulong index) {
  if (scaling == SCALE_BY_POWERS) {
    factor = SCALING_PRODUCT(table.powers[low_bits_of(index, table.low_bits)], table.powers[((ulong)1 << table.low_bits) + (index >> table.low_bits)]);
  }
  EACH_PART x.part[part] = SCALING_PRODUCT(x.part[part], factor);
  return x;
}

DEVICE element scaled(element x, uint scaling, FIELD factor, power_table table, ulong index) {
  if (scaling == SCALE_BY_NOTHING) return x;
  return multiplied(x, scaling, factor, table, index);
}

// The stages of position bits top - 1 down to `bottom`, as far as those are rows, on the elements whose first has the given index.
DEVICE void butterflies(element* x, GLOBAL const FIELD* twiddles, pass_shape s, ulong index, uint bottom, uint top, uint lowest) {
  UNROLL for (int stage = RADIX_BITS - 1; stage >= 0; stage--) {
    if (bottom + stage >= top || bottom + stage < lowest) continue;
    uint shift = bottom + stage + 1 + (s.row_shift ? s.row_shift - s.column_bits : 0);
    ulong first_block = low_bits_of(index, s.log_size) >> shift;
    UNROLL for (uint pair = 0; pair < RADIX / 2; pair++) {
      uint block = pair >> stage, low = pair + (block << stage), high = low + (1u << stage);
      FIELD twiddle = twiddles[first_block + (low_bits_of(offset_of(s, block << (bottom + stage + 1)), s.log_size) >> shift)];
      EACH_PART {
        FIELD product = x[high].part[part];
        // Skipping the twiddle 1 is worth a branch only where products are long.
        if (sizeof(FIELD) <= 8 || block > 0 || first_block > 0) product = FIELD_mul(product, twiddle);
        x[high].part[part] = FIELD_sub(x[low].part[part], product);
        x[low].part[part] = FIELD_add(x[low].part[part], product);
      }
    }
  }
}

// In the last pass, the position of the element that has the k-th address of the output.
DEVICE uint in_order_of_output(pass_shape s, uint k) {
  if (!s.reversed_store) return k;
  if (s.row_bits < s.log_size) return bitreverse(k, s.column_bits) << s.row_bits | k >> s.column_bits;
  return k >> s.row_bits << s.row_bits | bitreverse(k, s.row_bits);
}

#define STORE(index, offset, value)                                                                       \
  if (exists(s, (index) + (offset), count))                                                               \
  AT(out, reversed_if(s.reversed_store, s, index) + reversed_if(s.reversed_store, s, offset)) =           \
      scaled(value, s.scale_after, factor, table, bitreverse64((index) + (offset), s.log_size))

KERNEL void GROUP_LIMITS(GROUP_SIZE, MIN_GROUPS)
ntt_pass(SPAN(element, out), SPAN(const element, in), SPAN(const FIELD, twiddles), LOCAL uint* memory, ulong count, pass_shape given,
         FIELD factor, SPAN(const FIELD, powers), uint low_bits) {
  LOCAL uint* tile = LOCAL_MEMORY(uint, memory);
  // Long transforms get a kernel of their own shape, in which most index arithmetic folds away.
  const pass_shape s = SHAPE;
  power_table table = {&AT(powers, 0), low_bits};
  ulong origin = s.row_shift ? with_gap(with_gap(GET_GROUP_ID(), 0, s.column_bits), s.row_shift, s.row_bits)
                             : with_gap(with_gap(GET_GROUP_ID(), 0, s.row_bits), s.column_shift, s.column_bits);
  uint tile_bits = s.row_bits + s.column_bits, lowest = s.row_shift ? s.column_bits : 0;
  uint rounds = (s.row_bits + RADIX_BITS - 1) / RADIX_BITS;
  // In the last pass a thread's elements are apart from its neighbour's, and narrow ones would be written piecemeal.
  bool stores_from_tile = sizeof(element) <= SECTOR_BYTES && s.row_shift == 0;

  ROUND_LOOP for (uint done = 0; done < rounds; done++) {
    uint top = lowest + s.row_bits - done * RADIX_BITS;
    uint bottom = min((uint)max((int)top - RADIX_BITS, (int)lowest), tile_bits - RADIX_BITS);
    NO_UNROLL for (uint item = GET_LOCAL_ID(); item < 1u << (tile_bits - RADIX_BITS); item += GROUP_SIZE) {
      uint first = (uint)with_gap(item, bottom, RADIX_BITS);
      ulong index = origin + offset_of(s, first);
      element x[RADIX];
      if (done == 0) {
        UNROLL for (uint k = 0; k < RADIX; k++) {
          ulong offset = offset_of(s, k << bottom);
          EACH_PART x[k].part[part] = FIELD_ZERO;
          if (exists(s, index + offset, count) && !is_padding(s, index) && !is_padding(s, offset)) {
            x[k] = AT(in, unpadded(s, reversed_if(s.reversed_load, s, index)) + unpadded(s, reversed_if(s.reversed_load, s, offset)));
          }
        }
        UNROLL for (uint k = 0; k < RADIX; k++) {
          if (is_padding(s, offset_of(s, k << bottom))) continue;
          x[k] = scaled(x[k], s.scale_before, factor, table, low_bits_of(index + offset_of(s, k << bottom), s.log_size));
        }
      } else {
        UNROLL for (uint k = 0; k < RADIX; k++) x[k] = read_tile(tile, scramble(first) ^ scramble(k << bottom));
      }

      butterflies(x, &AT(twiddles, 0), s, index, bottom, top, lowest);

      if (done + 1 < rounds || stores_from_tile) {
        UNROLL for (uint k = 0; k < RADIX; k++) write_tile(tile, scramble(first) ^ scramble(k << bottom), x[k]);
      } else {
        UNROLL for (uint k = 0; k < RADIX; k++) STORE(index, offset_of(s, k << bottom), x[k]);
      }
    }
    // In place, a thread overwrites what another has read.
    BARRIER_GLOBAL();
  }

  NO_UNROLL for (uint item = GET_LOCAL_ID(); stores_from_tile && item < 1u << (tile_bits - RADIX_BITS); item += GROUP_SIZE) {
    uint first = in_order_of_output(s, item);
    UNROLL for (uint k = 0; k < RADIX; k++) {
      uint step = in_order_of_output(s, k << (tile_bits - RADIX_BITS));
      STORE(origin + offset_of(s, first), offset_of(s, step), read_tile(tile, scramble(first) ^ scramble(step)));
    }
  }
}
