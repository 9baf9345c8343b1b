// Groups the signed digits of a batch of MSMs by bucket, with one counting sort for all rows and windows. Many buckets take
// several rounds, each by more of the key's upper bits. In each, the keys of a group's tile lie close together, so they
// are counted and ordered in local memory, and leave in runs; any that lie further off go through global counters.
//
//   words  word w of scalar s at [w * scalars + s]: whichever of k and k - r is nearer to zero, in two's complement
//   entry  (row * windows + window) * terms + term
//   key    (row * sets + window % sets) * 2^(window_bits - 1) + |digit| - 1
//   value  for each entry whose digit is not zero, 1 + the index of its base, with the sign in the top bit
#define WORDS (FIELD_BITS / 32)
#define TOP_BIT 0x80000000u
#define NO_KEY 0xffffffffu
#define WARP 32

KERNEL void msm_signed_scalars(GLOBAL uint* longest, SPAN(uint, words), SPAN(const FIELD, scalars), uint count) {
  uint bits = 0;
  for (ulong s = GET_GLOBAL_INDEX(); s < count; s += GET_GLOBAL_SIZE()) {
    FIELD k = FIELD_unmont(AT(scalars, s));
    bool is_negative = FIELD_make_small(&k);
    bits = max(bits, FIELD_bit_length(k));
    if (is_negative) k = FIELD_sub_(FIELD_ZERO, k);
    UNROLL for (uint w = 0; w < WORDS; w++) AT(words, (ulong)w * count + s) = FIELD_get_word(&k, w);
  }
  if (bits) ATOMIC_MAX(longest, bits);
}

typedef struct {
  uint value, multiplier, shift;
} divisor;

DEVICE uint quotient(uint dividend, divisor by) { return (uint)((ulong)dividend * by.multiplier >> by.shift); }

DEVICE uint remainder_of(uint dividend, divisor by) { return dividend - quotient(dividend, by) * by.value; }

typedef struct {
  uint entries, scalars, window_bits, first_group, stride;
  uint copies_per_digit;  // Zero unless the table holds every digit's multiple; then a row has one bucket.
  divisor terms, windows, sets, groups;
} digit_shape;

typedef struct ALIGNED(8) {
  uint key, value;
} item;

// What the entries of one window of one row share. A digit's bits begin at `shift` in its `low` word, and may end in its `high` one.
// Before the first word there are zeros, and past the last there is the sign.
typedef struct {
  uint first_entry, low, high, low_mask, high_shift, shift, first_key, first_base;
} line;

DEVICE line line_of(digit_shape shape, uint entry) {
  uint number = quotient(entry, shape.terms);
  uint window = remainder_of(number, shape.windows), row = quotient(number, shape.windows);
  // Booth's recoding: a digit depends on its own bits and the one below, so there is no carry between windows.
  uint position = window * shape.window_bits + 31, high = position / 32;
  // Windows take turns among a row's sets of buckets. Each turn reads another copy of the bases, which is shifted further.
  uint set = row * shape.sets.value + remainder_of(window, shape.sets), copy = quotient(window, shape.sets);

  line l;
  l.first_entry = number * shape.terms.value;
  l.low = (window ? high - 1 : 0) * shape.scalars + row * shape.terms.value;
  l.high = min(high, (uint)WORDS - 1) * shape.scalars + row * shape.terms.value;
  l.low_mask = window ? 0xffffffffu : 0;
  l.high_shift = high < WORDS ? 0 : 31;
  l.shift = position % 32;
  l.first_key = shape.copies_per_digit ? row : set << (shape.window_bits - 1);
  l.first_base = copy * shape.stride + remainder_of(shape.first_group + row, shape.groups) * shape.terms.value;
  return l;
}

// There is no branch, so that the loads of many entries are in flight together.
DEVICE item digit_of(GLOBAL const uint* words, digit_shape shape, line l, uint entry) {
  uint term = entry - l.first_entry;
  uint low = words[l.low + term] & l.low_mask, high = (uint)((int)words[l.high + term] >> l.high_shift);
  uint bits = (uint)(((ulong)high << 32 | low) >> l.shift), unused = 31 - shape.window_bits;
  int digit = (((int)(bits << unused) >> unused) + 1) >> 1;
  uint bucket = (digit < 0 ? -digit : digit) - 1;

  item it;
  it.key = digit == 0 ? NO_KEY : l.first_key + (shape.copies_per_digit ? 0 : bucket);
  it.value = (l.first_base + bucket * shape.copies_per_digit * shape.stride + term + 1) | ((uint)digit & TOP_BIT);
  return it;
}

// A round reads the digits, or else the `length` items that the round before it wrote. Each group takes one tile of them.
#define SOURCE GLOBAL const uint *words, digit_shape shape, GLOBAL const item *list, SPAN(const uint, length), uint is_later

#define TILE (ITEMS * GET_LOCAL_SIZE())
#define SLOTS (SLOTS_PER_THREAD * GET_LOCAL_SIZE())

// The index in the group of this thread's k-th item or slot. Neighbouring threads take neighbouring ones.
DEVICE uint own(uint k) { return k * GET_LOCAL_SIZE() + GET_LOCAL_ID(); }

DEVICE void read_list(item* items, GLOBAL const item* list, uint length) {
  uint first = GET_GROUP_ID() * TILE;
  UNROLL for (uint k = 0; k < ITEMS; k++) {
    items[k].key = items[k].value = NO_KEY;
    if (first + own(k) < length) items[k] = list[first + own(k)];
  }
}

// Neighbouring groups take the windows of the same scalars, whose words then come from the cache. So the groups are a multiple of the windows.
DEVICE void read_digits(item* items, GLOBAL const uint* words, digit_shape shape) {
  uint group = GET_GROUP_ID(), groups = (uint)GET_GLOBAL_SIZE() / GET_LOCAL_SIZE();
  uint first = (remainder_of(group, shape.windows) * quotient(groups, shape.windows) + quotient(group, shape.windows)) * TILE;
  line whole = line_of(shape, min(first, shape.entries - 1));
  if (first + TILE <= whole.first_entry + shape.terms.value) {
    UNROLL for (uint k = 0; k < ITEMS; k++) items[k] = digit_of(words, shape, whole, first + own(k));
    return;
  }
  // Past the end a thread reads the last entry again, and then takes away its key.
  UNROLL for (uint k = 0; k < ITEMS; k++) {
    uint entry = min(first + own(k), shape.entries - 1);
    items[k] = digit_of(words, shape, line_of(shape, entry), entry);
    if (entry != first + own(k)) items[k].key = NO_KEY;
  }
}

// Fills this thread's share of the group's tile.
DEVICE void read_tile(item* items, SOURCE) {
  if (is_later) read_list(items, list, AT(length, 0));
  else read_digits(items, words, shape);
}

// Zeroes the group's counters, and returns the bin that the first of them stands for. A key's bin is key >> shift.
DEVICE uint open_counters(LOCAL uint* counters, LOCAL uint* lowest, const item* items, uint shift) {
  UNROLL for (uint k = 0; k < SLOTS_PER_THREAD; k++) counters[own(k)] = 0;
  if (GET_LOCAL_ID() == 0) *lowest = NO_KEY;
  BARRIER_LOCAL();
  uint least = NO_KEY;
  UNROLL for (uint k = 0; k < ITEMS; k++) least = min(least, items[k].key);
  ATOMIC_MIN(lowest, least);
  BARRIER_LOCAL();
  return *lowest >> shift;
}

// Local memory has a counter for each slot.
KERNEL void GROUP_LIMITS(MAX_GROUP_SIZE, 1) msm_count(GLOBAL uint* counts, uint shift, SOURCE, LOCAL uint* memory) {
  LOCAL_VARIABLE uint lowest;
  LOCAL uint* counters = LOCAL_MEMORY(uint, memory);
  item items[ITEMS];
  read_tile(items, words, shape, list, length, length_offset, is_later);
  uint base = open_counters(counters, &lowest, items, shift);
  UNROLL for (uint k = 0; k < ITEMS; k++) {
    uint bin = items[k].key >> shift;
    if (items[k].key == NO_KEY) continue;
    if (bin - base < SLOTS) ATOMIC_ADD(&counters[bin - base], 1u);
    else ATOMIC_ADD(&counts[bin], 1u);
  }
  BARRIER_LOCAL();
  UNROLL for (uint k = 0; k < SLOTS_PER_THREAD; k++) {
    if (counters[own(k)]) ATOMIC_ADD(&counts[base + own(k)], counters[own(k)]);
  }
}

// The last round, whose shift is zero, needs to write only values.
DEVICE void write_item(GLOBAL item* new_list, uint shift, uint place, item it) {
  if (shift) new_list[place] = it;
  else ((GLOBAL uint*)new_list)[place] = it.value;
}

// Gives each thread `size` places in a row, in any order of the threads, and returns the first. The threads of a warp add to different
// sums, so that they need not take turns. Those begin as zeros, and so does a last one, which ends as the number of all places.
DEVICE uint claim_places(LOCAL uint* sums, uint size) {
  uint first = ATOMIC_ADD(&sums[GET_LOCAL_ID() % WARP], size);
  BARRIER_LOCAL();
  if (GET_LOCAL_ID() < WARP) sums[GET_LOCAL_ID()] = ATOMIC_ADD(&sums[WARP], sums[GET_LOCAL_ID()]);
  BARRIER_LOCAL();
  return first + sums[GET_LOCAL_ID() % WARP];
}

// Writes each item at its bin's cursor. Local memory has room for the tile, and then for a counter for each slot.
KERNEL void GROUP_LIMITS(MAX_GROUP_SIZE, 1) msm_place(GLOBAL item* new_list, GLOBAL uint* cursors, uint shift, SOURCE, LOCAL item* memory) {
  LOCAL_VARIABLE uint lowest, sums[WARP + 1];
  LOCAL item* staged = LOCAL_MEMORY(item, memory);
  LOCAL uint* counters = (LOCAL uint*)(staged + TILE);
  item items[ITEMS];
  read_tile(items, words, shape, list, length, length_offset, is_later);
  if (GET_LOCAL_ID() < WARP) sums[GET_LOCAL_ID()] = 0;
  if (GET_LOCAL_ID() == 0) sums[WARP] = 0;
  uint base = open_counters(counters, &lowest, items, shift);

  // Near keys are counted in local memory. Far ones go straight to their place, and are done with.
  UNROLL for (uint k = 0; k < ITEMS; k++) {
    uint bin = items[k].key >> shift;
    if (items[k].key == NO_KEY) continue;
    if (bin - base < SLOTS) {
      ATOMIC_ADD(&counters[bin - base], 1u);
    } else {
      write_item(new_list, shift, ATOMIC_ADD(&cursors[bin], 1u), items[k]);
      items[k].key = NO_KEY;
    }
  }
  BARRIER_LOCAL();

  // Each slot's run claims its places in the output, and in the tile, where its counter then points. A thread's runs follow each other there.
  uint places[SLOTS_PER_THREAD], size = 0;
  UNROLL for (uint k = 0; k < SLOTS_PER_THREAD; k++) {
    uint count = counters[own(k)];
    places[k] = count ? ATOMIC_ADD(&cursors[base + own(k)], count) : 0;
    size += count;
  }
  uint start = claim_places(sums, size), next = start;
  UNROLL for (uint k = 0; k < SLOTS_PER_THREAD; k++) {
    uint count = counters[own(k)];
    counters[own(k)] = next;
    next += count;
  }
  BARRIER_LOCAL();

  // The tile is ordered in local memory, so that neighbouring threads then write to neighbouring places.
  UNROLL for (uint k = 0; k < ITEMS; k++) {
    if (items[k].key != NO_KEY) staged[ATOMIC_ADD(&counters[(items[k].key >> shift) - base], 1u)] = items[k];
  }
  BARRIER_LOCAL();

  // A counter is now at the end of its run. It becomes the offset that leads from the tile to the output.
  UNROLL for (uint k = 0; k < SLOTS_PER_THREAD; k++) {
    uint end = counters[own(k)];
    counters[own(k)] = places[k] - start;
    start = end;
  }
  BARRIER_LOCAL();
  uint total = sums[WARP];
  UNROLL for (uint k = 0; k < ITEMS; k++) {
    if (own(k) >= total) continue;
    item it = staged[own(k)];
    write_item(new_list, shift, counters[(it.key >> shift) - base] + own(k), it);
  }
}

// The sum of `value` over the threads before this one.
DEVICE uint sum_before(LOCAL uint* sums, uint value) {
  uint thread = GET_LOCAL_ID();
  uint running = value;
  for (uint distance = 1; distance < GET_LOCAL_SIZE(); distance *= 2) {
    sums[thread] = running;
    BARRIER_LOCAL();
    if (thread >= distance) running += sums[thread - distance];
    BARRIER_LOCAL();
  }
  return running - value;
}

// The exclusive prefix sums within each group's tile, and each tile's total.
KERNEL void scan_tiles(SPAN(uint, values), SPAN(uint, totals), uint count) {
  LOCAL_VARIABLE uint sums[SCAN_GROUP_SIZE];
  uint first = GET_GLOBAL_ID() * ITEMS;
  uint sum = 0;
  for (uint i = first; i < first + ITEMS && i < count; i++) sum += AT(values, i);
  uint running = sum_before(sums, sum);
  if (GET_LOCAL_ID() + 1 == GET_LOCAL_SIZE()) AT(totals, GET_GROUP_ID()) = running + sum;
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
