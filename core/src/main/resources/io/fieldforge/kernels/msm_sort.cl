// Groups the signed digits of a batch of MSMs by bucket, with one counting sort for all rows and windows.
//
//   magnitudes  word w of scalar s at [w * scalars + s]: the smaller of k and r - k, with the sign in the top bit
//   entry       (row * windows + window) * terms + term
//   key         (row * sets + window % sets) * 2^(window_bits - 1) + |digit| - 1
//   sorted      for each entry whose digit is not zero, 1 + the index of its base, with the sign in the top bit; 0 is padding

#define WORDS (FIELD_BITS / 32)
#define TOP_BIT 0x80000000u
#define NO_KEY 0xffffffffu
#define CACHE_BITS 9

KERNEL void msm_magnitudes(GLOBAL uint* longest, SPAN(uint, magnitudes), SPAN(const FIELD, scalars), uint count) {
  uint bits = 0;
  for (ulong s = GET_GLOBAL_INDEX(); s < count; s += GET_GLOBAL_SIZE()) {
    FIELD k = FIELD_unmont(AT(scalars, s));
    uint sign = FIELD_make_small(&k) ? TOP_BIT : 0;
    bits = max(bits, FIELD_bit_length(k));
    UNROLL for (uint w = 0; w < WORDS; w++) {
      AT(magnitudes, (ulong)w * count + s) = FIELD_get_word(&k, w) | (w + 1 == WORDS ? sign : 0);
    }
  }
  if (bits) ATOMIC_MAX(longest, bits);
}

typedef struct {
  uint value, multiplier, shift;
} divisor;

DEVICE uint quotient(uint dividend, divisor by) { return (uint)((ulong)dividend * by.multiplier >> by.shift); }

typedef struct {
  uint scalars, window_bits;
  uint copies_per_digit;  // Zero unless the table holds every digit's multiple; then a row has one bucket.
  divisor terms, windows, sets;
} digit_shape;

typedef struct {
  uint key, row, term, copy;
  bool negative;
} digit;

DEVICE uint magnitude_word(GLOBAL const uint* magnitudes, digit_shape shape, uint scalar, uint w) {
  return w < WORDS ? READ_ONCE(magnitudes[w * shape.scalars + scalar]) & (w + 1 == WORDS ? ~TOP_BIT : ~0u) : 0;
}

// Booth's recoding: a digit depends on its own bits and the one below, so there is no carry between windows.
DEVICE digit digit_of(GLOBAL const uint* magnitudes, digit_shape shape, uint entry) {
  digit d;
  uint line = quotient(entry, shape.terms), width = shape.window_bits;
  d.term = entry - line * shape.terms.value;
  d.row = quotient(line, shape.windows);
  uint window = line - d.row * shape.windows.value;
  d.copy = quotient(window, shape.sets);
  uint scalar = d.row * shape.terms.value + d.term, position = window ? window * width - 1 : 0;
  ulong pair = magnitude_word(magnitudes, shape, scalar, position / 32);
  if (position % 32 + width >= 32) pair |= (ulong)magnitude_word(magnitudes, shape, scalar, position / 32 + 1) << 32;
  uint bits = (uint)(window ? pair >> position % 32 : pair << 1) & ((2u << width) - 1);
  int value = (int)((bits + 1) >> 1) - (int)(bits >> width << width);
  d.negative = value < 0;
  d.key = value ? (((d.row - d.copy) * shape.sets.value + window) << (width - 1)) + (d.negative ? -value : value) - 1 : NO_KEY;
  if (value && shape.copies_per_digit) {
    d.copy += ((d.negative ? -value : value) - 1) * shape.copies_per_digit;
    d.key = d.row;
  }
  return d;
}

DEVICE uint cache_slot(uint key) { return key * 0x9e3779b1u >> (32 - CACHE_BITS); }

// Counts each key, and gives each entry its rank among those of its key. The first key to claim a slot of the group's
// cache is counted there, and globally only once; so skewed scalars do not queue up on one counter.
KERNEL void msm_rank(SPAN(uint, ranks), SPAN(uint, counts), SPAN(const uint, magnitudes), uint entries, digit_shape shape) {
  LOCAL_VARIABLE uint cached_keys[1 << CACHE_BITS], cached_counts[1 << CACHE_BITS];
  uint first = GET_GROUP_ID() * GET_LOCAL_SIZE() * ITEMS + GET_LOCAL_ID();
  for (uint slot = GET_LOCAL_ID(); slot < 1 << CACHE_BITS; slot += GET_LOCAL_SIZE()) {
    cached_keys[slot] = NO_KEY;
    cached_counts[slot] = 0;
  }
  uint keys[ITEMS], rank[ITEMS];
  UNROLL for (uint k = 0; k < ITEMS; k++) {
    uint entry = first + k * GET_LOCAL_SIZE();
    keys[k] = entry < entries ? digit_of(&AT(magnitudes, 0), shape, entry).key : NO_KEY;
  }
  BARRIER_LOCAL();
  UNROLL for (uint k = 0; k < ITEMS; k++) {
    rank[k] = 0;
    if (keys[k] == NO_KEY) continue;
    uint owner = ATOMIC_COMPARE_SWAP(&cached_keys[cache_slot(keys[k])], NO_KEY, keys[k]);
    if (owner == NO_KEY || owner == keys[k]) {
      rank[k] = ATOMIC_ADD(&cached_counts[cache_slot(keys[k])], 1u);
    } else {
      rank[k] = ATOMIC_ADD(&AT(counts, keys[k]), 1u);
      keys[k] = NO_KEY;
    }
  }
  BARRIER_LOCAL();
  for (uint slot = GET_LOCAL_ID(); slot < 1 << CACHE_BITS; slot += GET_LOCAL_SIZE()) {
    if (cached_keys[slot] != NO_KEY) cached_counts[slot] = ATOMIC_ADD(&AT(counts, cached_keys[slot]), cached_counts[slot]);
  }
  BARRIER_LOCAL();
  UNROLL for (uint k = 0; k < ITEMS; k++) {
    uint entry = first + k * GET_LOCAL_SIZE();
    if (entry < entries) AT(ranks, entry) = rank[k] + (keys[k] == NO_KEY ? 0 : cached_counts[cache_slot(keys[k])]);
  }
}

// The exclusive prefix sums within each group's tile, and each tile's total. Values are first rounded up by `padding`,
// which is one less than a power of two.
KERNEL void scan_tiles(SPAN(uint, values), SPAN(uint, totals), uint count, uint padding) {
  LOCAL_VARIABLE uint sums[256];
  uint thread = GET_LOCAL_ID(), first = GET_GLOBAL_ID() * ITEMS, own = 0;
  for (uint i = first; i < first + ITEMS && i < count; i++) own += (AT(values, i) + padding) & ~padding;
  uint running = own;
  for (uint distance = 1; distance < GET_LOCAL_SIZE(); distance *= 2) {
    sums[thread] = running;
    BARRIER_LOCAL();
    if (thread >= distance) running += sums[thread - distance];
    BARRIER_LOCAL();
  }
  if (thread + 1 == GET_LOCAL_SIZE()) AT(totals, GET_GROUP_ID()) = running;
  running -= own;
  for (uint i = first; i < first + ITEMS && i < count; i++) {
    uint value = AT(values, i);
    AT(values, i) = running;
    running += (value + padding) & ~padding;
  }
}

KERNEL void add_tile_offsets(SPAN(uint, values), SPAN(const uint, offsets), uint count, uint tile) {
  THREAD_OF(i, count);
  AT(values, i) += AT(offsets, (uint)i / tile);
}

KERNEL void msm_scatter(SPAN(uint, sorted), SPAN(const uint, ranks), SPAN(const uint, starts), SPAN(const uint, magnitudes), uint entries,
                        digit_shape shape, divisor groups, uint first_group, uint stride) {
  uint first = GET_GROUP_ID() * GET_LOCAL_SIZE() * ITEMS + GET_LOCAL_ID(), places[ITEMS], values[ITEMS];
  // All loads come before any store, so that many are in flight.
  UNROLL for (uint k = 0; k < ITEMS; k++) {
    uint entry = min(first + k * GET_LOCAL_SIZE(), entries - 1);
    digit d = digit_of(&AT(magnitudes, 0), shape, entry);
    uint sign = READ_ONCE(AT(magnitudes, (WORDS - 1) * shape.scalars + d.row * shape.terms.value + d.term)) & TOP_BIT;
    uint group = first_group + d.row - quotient(first_group + d.row, groups) * groups.value;
    values[k] = d.key == NO_KEY ? 0 : (d.copy * stride + group * shape.terms.value + d.term + 1) | (d.negative ? sign ^ TOP_BIT : sign);
    places[k] = AT(starts, d.key == NO_KEY ? 0 : d.key) + READ_ONCE(AT(ranks, entry));
  }
  UNROLL for (uint k = 0; k < ITEMS; k++) {
    if (values[k] && first + k * GET_LOCAL_SIZE() < entries) AT(sorted, places[k]) = values[k];
  }
}
