// Groups the signed digits of a batch of MSMs by bucket, with one counting sort for all rows and windows. Many buckets take
// two rounds: by the key's upper bits, and then by all of it. In each, the keys of a group's tile lie close together, so they
// are counted and ordered in local memory, and leave in runs; any that lie further off go through global counters.
//
//   magnitudes  word w of scalar s at [w * scalars + s]: the smaller of k and r - k, with the sign in the top bit
//   entry       (row * windows + window) * terms + term
//   key         (row * sets + window % sets) * 2^(window_bits - 1) + |digit| - 1
//   value       for each entry whose digit is not zero, 1 + the index of its base, with the sign in the top bit
#define WORDS (FIELD_BITS / 32)
#define TOP_BIT 0x80000000u
#define NO_KEY 0xffffffffu
#define MAX_GROUP_SIZE 256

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
  uint entries, scalars, window_bits, first_group, stride;
  uint copies_per_digit;  // Zero unless the table holds every digit's multiple; then a row has one bucket.
  divisor terms, windows, sets, groups;
} digit_shape;

typedef struct {
  uint key, value;
} item;

// Booth's recoding: a digit depends on its own bits and the one below, so there is no carry between windows. There is no
// branch either, so that the loads of many entries are in flight together.
DEVICE item digit_of(GLOBAL const uint* magnitudes, digit_shape shape, uint entry) {
  uint line = quotient(entry, shape.terms), term = entry - line * shape.terms.value;
  uint row = quotient(line, shape.windows), window = line - row * shape.windows.value, copy = quotient(window, shape.sets);
  uint width = shape.window_bits, position = window ? window * width - 1 : 0, word = position / 32;
  magnitudes += row * shape.terms.value + term;
  uint low = magnitudes[word * shape.scalars], high = magnitudes[min(word + 1, (uint)WORDS - 1) * shape.scalars];
  high = word + 1 == WORDS ? 0 : word + 2 == WORDS ? high & ~TOP_BIT : high;
  ulong pair = (ulong)high << 32 | (word + 1 == WORDS ? low & ~TOP_BIT : low);
  uint bits = (uint)(window ? pair >> position % 32 : pair << 1) & ((2u << width) - 1);
  int digit = (int)((bits + 1) >> 1) - (int)(bits >> width << width);

  uint bucket = (digit < 0 ? -digit : digit) - 1, sign = (magnitudes[(WORDS - 1) * shape.scalars] ^ (uint)digit) & TOP_BIT;
  uint group = shape.first_group + row - quotient(shape.first_group + row, shape.groups) * shape.groups.value;
  item it;
  it.key = digit == 0 ? NO_KEY : shape.copies_per_digit ? row : (((row - copy) * shape.sets.value + window) << (width - 1)) + bucket;
  it.value = ((copy + bucket * shape.copies_per_digit) * shape.stride + group * shape.terms.value + term + 1) | sign;
  return it;
}

// A round reads the digits, or else the `length` keys and values that the round before it wrote.
#define SOURCE GLOBAL const uint *magnitudes, digit_shape shape, GLOBAL const uint *keys, GLOBAL const uint *values, SPAN(const uint, length), uint is_second
#define READ_TILE(items)                                                                                       \
  item items[ITEMS];                                                                                           \
  uint first = GET_GROUP_ID() * GET_LOCAL_SIZE() * ITEMS + GET_LOCAL_ID();                                     \
  uint count = is_second ? AT(length, 0) : shape.entries;                                                      \
  if (is_second) {                                                                                             \
    UNROLL for (uint k = 0; k < ITEMS; k++) {                                                                  \
      uint i = min(first + k * GET_LOCAL_SIZE(), shape.entries - 1);                                           \
      items[k].key = keys[i];                                                                                  \
      items[k].value = values[i];                                                                              \
    }                                                                                                          \
  } else {                                                                                                     \
    UNROLL for (uint k = 0; k < ITEMS; k++) items[k] = digit_of(magnitudes, shape, min(first + k * GET_LOCAL_SIZE(), count - 1)); \
  }                                                                                                            \
  UNROLL for (uint k = 0; k < ITEMS; k++) {                                                                    \
    if (first + k * GET_LOCAL_SIZE() >= count) items[k].key = NO_KEY;                                          \
  }

// Zeroes the group's counters, and returns the bin that the first of them stands for. A key's bin is key >> shift.
DEVICE uint open_counters(LOCAL uint* counters, LOCAL uint* lowest, const item* items, uint shift) {
  for (uint slot = GET_LOCAL_ID(); slot < SLOTS; slot += GET_LOCAL_SIZE()) counters[slot] = 0;
  if (GET_LOCAL_ID() == 0) *lowest = NO_KEY;
  BARRIER_LOCAL();
  uint own = NO_KEY;
  UNROLL for (uint k = 0; k < ITEMS; k++) own = min(own, items[k].key);
  ATOMIC_MIN(lowest, own);
  BARRIER_LOCAL();
  return *lowest >> shift;
}

// The sum of `own` over the threads before this one.
DEVICE uint sum_before(LOCAL uint* sums, uint own) {
  uint thread = GET_LOCAL_ID(), running = own;
  for (uint distance = 1; distance < GET_LOCAL_SIZE(); distance *= 2) {
    sums[thread] = running;
    BARRIER_LOCAL();
    if (thread >= distance) running += sums[thread - distance];
    BARRIER_LOCAL();
  }
  return running - own;
}

KERNEL void msm_count(GLOBAL uint* counts, uint shift, SOURCE) {
  LOCAL_VARIABLE uint counters[SLOTS], lowest;
  READ_TILE(items)
  uint base = open_counters(counters, &lowest, items, shift);
  UNROLL for (uint k = 0; k < ITEMS; k++) {
    uint bin = items[k].key >> shift;
    if (items[k].key == NO_KEY) continue;
    if (bin - base < SLOTS) ATOMIC_ADD(&counters[bin - base], 1u);
    else ATOMIC_ADD(&counts[bin], 1u);
  }
  BARRIER_LOCAL();
  for (uint slot = GET_LOCAL_ID(); slot < SLOTS; slot += GET_LOCAL_SIZE()) {
    if (counters[slot]) ATOMIC_ADD(&counts[base + slot], counters[slot]);
  }
}

// Writes each value at its bin's cursor; and each key too, unless this is the last round, whose shift is zero.
KERNEL void GROUP_LIMITS(MAX_GROUP_SIZE, MIN_GROUPS)
msm_place(GLOBAL uint* new_keys, GLOBAL uint* new_values, GLOBAL uint* cursors, uint shift, SOURCE) {
  LOCAL_VARIABLE uint counters[SLOTS], offsets[SLOTS], staged_keys[MAX_GROUP_SIZE * ITEMS], staged_values[MAX_GROUP_SIZE * ITEMS], lowest, total;
  READ_TILE(items)
  uint base = open_counters(counters, &lowest, items, shift);
  UNROLL for (uint k = 0; k < ITEMS; k++) {
    uint bin = items[k].key >> shift;
    if (items[k].key == NO_KEY) continue;
    if (bin - base < SLOTS) {
      ATOMIC_ADD(&counters[bin - base], 1u);
    } else {
      uint place = ATOMIC_ADD(&cursors[bin], 1u);
      if (shift) new_keys[place] = items[k].key;
      new_values[place] = items[k].value;
      items[k].key = NO_KEY;
    }
  }
  BARRIER_LOCAL();

  // Each count becomes the start of its run in the tile, and its offset leads from there to the output.
  uint own = 0;
  for (uint slot = GET_LOCAL_ID(); slot < SLOTS; slot += GET_LOCAL_SIZE()) {
    own += counters[slot];
    offsets[slot] = counters[slot] ? ATOMIC_ADD(&cursors[base + slot], counters[slot]) : 0;
  }
  uint start = sum_before(staged_keys, own);
  for (uint slot = GET_LOCAL_ID(); slot < SLOTS; slot += GET_LOCAL_SIZE()) {
    offsets[slot] -= start;
    start += counters[slot];
    counters[slot] = start - counters[slot];
  }
  if (GET_LOCAL_ID() + 1 == GET_LOCAL_SIZE()) total = start;
  BARRIER_LOCAL();

  UNROLL for (uint k = 0; k < ITEMS; k++) {
    if (items[k].key == NO_KEY) continue;
    uint place = ATOMIC_ADD(&counters[(items[k].key >> shift) - base], 1u);
    staged_keys[place] = items[k].key;
    staged_values[place] = items[k].value;
  }
  BARRIER_LOCAL();
  for (uint i = GET_LOCAL_ID(); i < total; i += GET_LOCAL_SIZE()) {
    uint place = offsets[(staged_keys[i] >> shift) - base] + i;
    if (shift) new_keys[place] = staged_keys[i];
    new_values[place] = staged_values[i];
  }
}

// The exclusive prefix sums within each group's tile, and each tile's total. Values are first rounded up by `padding`,
// which is one less than a power of two.
KERNEL void scan_tiles(SPAN(uint, values), SPAN(uint, totals), uint count, uint padding) {
  LOCAL_VARIABLE uint sums[MAX_GROUP_SIZE];
  uint first = GET_GLOBAL_ID() * ITEMS, own = 0;
  for (uint i = first; i < first + ITEMS && i < count; i++) own += (AT(values, i) + padding) & ~padding;
  uint running = sum_before(sums, own);
  if (GET_LOCAL_ID() + 1 == GET_LOCAL_SIZE()) AT(totals, GET_GROUP_ID()) = running + own;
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
