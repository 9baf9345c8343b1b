// Groups the signed digits of a batch of MSMs by bucket, with one counting sort for all rows and windows. Many buckets take
// several rounds, each by more of the key's upper bits. In each, the keys of a group's tile lie close together, so they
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

DEVICE uint remainder_of(uint dividend, divisor by) { return dividend - quotient(dividend, by) * by.value; }

// Word `word` of a magnitude, without the sign. Past the top it is zero.
DEVICE uint magnitude_word(GLOBAL const uint* magnitude, uint scalars, uint word) {
  uint stored = magnitude[min(word, (uint)WORDS - 1) * scalars];
  uint mask = word + 1 == WORDS ? ~TOP_BIT : 0xffffffffu;
  return word < WORDS ? stored & mask : 0;
}

// Booth's recoding: a digit depends on its own bits and the one below, so there is no carry between windows. There is no
// branch either, so that the loads of many entries are in flight together.
DEVICE int booth_digit(GLOBAL const uint* magnitude, uint scalars, uint window, uint width) {
  uint position = window ? window * width - 1 : 0;
  uint low = magnitude_word(magnitude, scalars, position / 32);
  uint high = magnitude_word(magnitude, scalars, position / 32 + 1);
  ulong pair = (ulong)high << 32 | low;
  // The bit below the first window is zero.
  ulong shifted = window ? pair >> position % 32 : pair << 1;
  uint bits = (uint)shifted & ((2u << width) - 1);
  uint rounded = (bits + 1) >> 1;
  uint lent_upwards = bits >> width << width;
  return (int)rounded - (int)lent_upwards;
}

DEVICE item digit_of(GLOBAL const uint* magnitudes, digit_shape shape, uint entry) {
  uint term = remainder_of(entry, shape.terms);
  uint line = quotient(entry, shape.terms);
  uint window = remainder_of(line, shape.windows);
  uint row = quotient(line, shape.windows);

  GLOBAL const uint* magnitude = magnitudes + (row * shape.terms.value + term);
  int digit = booth_digit(magnitude, shape.scalars, window, shape.window_bits);
  uint bucket = (digit < 0 ? -digit : digit) - 1;
  uint sign = (magnitude[(WORDS - 1) * shape.scalars] ^ (uint)digit) & TOP_BIT;

  // Windows take turns among a row's sets of buckets. Each turn reads another copy of the bases, which is shifted further.
  uint set = row * shape.sets.value + remainder_of(window, shape.sets);
  uint copy = quotient(window, shape.sets) + bucket * shape.copies_per_digit;
  uint group = remainder_of(shape.first_group + row, shape.groups);
  uint base = copy * shape.stride + group * shape.terms.value + term;
  uint key = shape.copies_per_digit ? row : (set << (shape.window_bits - 1)) + bucket;

  item it;
  it.key = digit == 0 ? NO_KEY : key;
  it.value = (base + 1) | sign;
  return it;
}

// A round reads the digits, or else the `length` keys and values that the round before it wrote.
#define SOURCE                                                                                          \
  GLOBAL const uint *magnitudes, digit_shape shape, GLOBAL const uint *keys, GLOBAL const uint *values, \
      SPAN(const uint, length), uint is_second

// The index of this thread's k-th item. Neighbouring threads take neighbouring items.
DEVICE uint item_index(uint k) { return (GET_GROUP_ID() * ITEMS + k) * GET_LOCAL_SIZE() + GET_LOCAL_ID(); }

// Fills this thread's share of the group's tile. Past the end it reads the last item again, and then takes away its key.
DEVICE void read_tile(item* items, SOURCE) {
  uint count = is_second ? AT(length, 0) : shape.entries;
  if (is_second) {
    UNROLL for (uint k = 0; k < ITEMS; k++) {
      uint i = min(item_index(k), shape.entries - 1);
      items[k].key = keys[i];
      items[k].value = values[i];
    }
  } else {
    UNROLL for (uint k = 0; k < ITEMS; k++) items[k] = digit_of(magnitudes, shape, min(item_index(k), count - 1));
  }
  UNROLL for (uint k = 0; k < ITEMS; k++) {
    if (item_index(k) >= count) items[k].key = NO_KEY;
  }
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
  uint thread = GET_LOCAL_ID();
  uint running = own;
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
  item items[ITEMS];
  read_tile(items, magnitudes, shape, keys, values, length, length_offset, is_second);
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
  LOCAL_VARIABLE uint counters[SLOTS], offsets[SLOTS], lowest, total;
  LOCAL_VARIABLE uint staged_keys[MAX_GROUP_SIZE * ITEMS], staged_values[MAX_GROUP_SIZE * ITEMS];
  item items[ITEMS];
  read_tile(items, magnitudes, shape, keys, values, length, length_offset, is_second);
  uint base = open_counters(counters, &lowest, items, shift);

  // Near keys are counted in local memory. Far ones go straight to their place, and are done with.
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

  // The tile is ordered in local memory, so that neighbouring threads then write to neighbouring places.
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

// The exclusive prefix sums within each group's tile, and each tile's total.
KERNEL void scan_tiles(SPAN(uint, values), SPAN(uint, totals), uint count) {
  LOCAL_VARIABLE uint sums[MAX_GROUP_SIZE];
  uint first = GET_GLOBAL_ID() * ITEMS;
  uint own = 0;
  for (uint i = first; i < first + ITEMS && i < count; i++) own += AT(values, i);
  uint running = sum_before(sums, own);
  if (GET_LOCAL_ID() + 1 == GET_LOCAL_SIZE()) AT(totals, GET_GROUP_ID()) = running + own;
  for (uint i = first; i < first + ITEMS && i < count; i++) {
    uint value = AT(values, i);
    AT(values, i) = running;
    running += value;
  }
}

KERNEL void add_tile_offsets(SPAN(uint, values), SPAN(const uint, offsets), uint count, uint tile) {
  THREAD_OF(i, count);
  AT(values, i) += AT(offsets, (uint)i / tile);
}
