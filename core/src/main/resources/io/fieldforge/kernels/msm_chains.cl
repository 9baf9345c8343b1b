// Shortens the list that msm_sort.cl made, by batched affine addition: six products for an addition, against ten in XYZZ.
//
// The list is cut into chains of equal length, whatever buckets they cross. A thread keeps the running sums of some chains
// in scratch memory, and each round adds one point to each, with one inversion for them all (Montgomery's trick). One pass
// over the chains finishes their additions and begins the next, so a base is fetched once, and products hide the traffic.
// The trick undoes its products in reverse, so the passes go up and down in turn.
//
// The sum of a chain's part of a bucket goes to place chain + key of the shorter list, which keeps the order of the buckets.

// The bucket that a chain is in, and where that ends.
typedef struct ALIGNED(8) {
  uint key, boundary;
} chain_state;

// Beside the key: an addition is begun.
#define BEGUN TOP_BIT

#define SECTOR_ENTRIES 8

// Neighbouring threads keep their coordinates interleaved in these, so that every access fills whole sectors.
typedef struct ALIGNED(PIECE_BYTES) {
  uint word[PIECE_BYTES / 4];
} piece;

#define PIECES ((uint)sizeof(FIELD) / PIECE_BYTES)

typedef union {
  FIELD value;
  piece pieces[PIECES];
} field_pieces;

// A chain's scratch memory has the sum so far; the x of the point to add; and the slope's numerator times the denominators before it.
#define PLANE_X 0
#define PLANE_Y 1
#define PLANE_OTHER_X 2
#define PLANE_RISE 3

DEVICE FIELD read_plane(GLOBAL const piece* slot, uint plane) {
  field_pieces x;
  UNROLL for (uint i = 0; i < PIECES; i++) x.pieces[i] = slot[(plane * PIECES + i) * GROUP_SIZE];
  return x.value;
}

DEVICE void write_plane(GLOBAL piece* slot, uint plane, FIELD value) {
  field_pieces x;
  x.value = value;
  UNROLL for (uint i = 0; i < PIECES; i++) slot[(plane * PIECES + i) * GROUP_SIZE] = x.pieces[i];
}

DEVICE uint chain_length(uint entries, uint chains) { return max((entries + chains - 1) / chains, (uint)MIN_LENGTH); }

DEVICE POINT_affine infinity(void) {
  POINT_affine p;
  p.x = p.y = FIELD_ZERO;
  return p;
}

DEVICE chain_state state_at(GLOBAL const uint* starts, uint lowest_key, uint bucket_count, uint position) {
  chain_state state;
  state.key = bucket_at(starts, lowest_key, bucket_count, position);
  state.boundary = starts[state.key + 1];
  return state;
}

// Writes entry t of each chain to links[t * chains + chain], where threads read it together, and its first state. The last chain repeats the last entry.
KERNEL void msm_cut_chains(SPAN(uint, links), SPAN(chain_state, states), SPAN(const uint, sorted), SPAN(const uint, starts), uint bucket_count,
                           uint chains) {
  THREAD_OF(chain, chains);
  uint entries = AT(starts, bucket_count), length = chain_length(entries, chains), first = (uint)chain * length;
  if (first >= entries) return;
  AT(states, chain) = state_at(&AT(starts, 0), 0, bucket_count, first);
  // Reading a sector's entries together keeps the cache from losing it between them.
  for (uint t = 0; t < length; t += SECTOR_ENTRIES) {
    uint some[SECTOR_ENTRIES];
    UNROLL for (uint k = 0; k < SECTOR_ENTRIES; k++) some[k] = AT(sorted, min(first + t + k, entries - 1));
    UNROLL for (uint k = 0; k < SECTOR_ENTRIES; k++) {
      if (t + k < length) AT(links, (t + k) * chains + chain) = some[k];
    }
  }
}

// Where each bucket starts in the shorter list. No chain may reach a bucket's last place, so that starts as infinity.
KERNEL void msm_shorten_starts(SPAN(uint, new_starts), SPAN(POINT_affine, sums), SPAN(const uint, starts), uint bucket_count, uint chains) {
  THREAD_OF(key, bucket_count + 1);
  uint start = AT(starts, key) / chain_length(AT(starts, bucket_count), chains) + (uint)key;
  AT(new_starts, key) = start;
  if (key > 0) AT(sums, start - 1) = infinity();
}

typedef struct {
  POINT_affine sum;
  FIELD other_x, rise;
} addition;

DEVICE addition read_addition(GLOBAL const piece* slot) {
  addition a = {{read_plane(slot, PLANE_X), read_plane(slot, PLANE_Y)}, read_plane(slot, PLANE_OTHER_X), read_plane(slot, PLANE_RISE)};
  return a;
}

// `inverse` is that of the product of all denominators up to this one, which it loses.
DEVICE POINT_affine finish_addition(addition a, FIELD* inverse) {
  POINT_affine sum = a.sum;
  FIELD other_x = a.other_x, slope = FIELD_mul(a.rise, *inverse), run = FIELD_sub(other_x, sum.x);
  if (FIELD_is_zero(run)) run = FIELD_double(sum.y);
  *inverse = FIELD_mul(*inverse, run);
  $sumAlong
  return sum;
}

// Makes a slot stand for sum + other. If that takes a division, its denominator joins the product, and the result is true.
DEVICE bool begin_addition(GLOBAL piece* slot, POINT_affine sum, POINT_affine other, FIELD* product) {
  FIELD run = FIELD_sub(other.x, sum.x), rise = FIELD_sub(other.y, sum.y);
  bool divides = !POINT_affine_is_zero(sum) && !POINT_affine_is_zero(other);
  if (POINT_affine_is_zero(sum)) sum = other;
  if (divides && FIELD_is_zero(run)) {
    // The points are equal, or else opposite, and then their ys cancel.
    run = FIELD_add(sum.y, other.y);
    $tangentRise
    divides = !FIELD_is_zero(run);
    if (!divides) sum = infinity();
  }
  write_plane(slot, PLANE_X, sum.x);
  write_plane(slot, PLANE_Y, sum.y);
  write_plane(slot, PLANE_OTHER_X, other.x);
  if (divides) {
    rise = FIELD_mul(rise, *product);
    *product = FIELD_mul(*product, run);
  }
  write_plane(slot, PLANE_RISE, rise);
  return divides;
}

// Thread i has the chains i, i + threads, and so on: `each` of them. A call of a product waits for all loads, so a turn starts
// all of its own together, and with them that of the next turn's entry.
KERNEL void GROUP_LIMITS(GROUP_SIZE, MIN_GROUPS)
msm_add_chains(SPAN(POINT_affine, sums), GLOBAL piece* scratch, SPAN(chain_state, states), SPAN(const POINT_affine, bases),
               SPAN(const uint, links), SPAN(const uint, starts), uint bucket_count, uint threads, uint each) {
  THREAD_OF(thread, threads);
  uint chains = threads * each, entries = AT(starts, bucket_count), length = chain_length(entries, chains);
  uint used = (entries + length - 1) / length;
  if (thread >= used) return;
  uint own = (used - 1 - (uint)thread) / threads + 1;
  scratch += (ulong)GET_GROUP_ID() * each * PLANES * PIECES * GROUP_SIZE + GET_LOCAL_ID();

  // The first round has no addition to finish, and the last none to begin. That one reads the entries before it again, and drops them.
  FIELD product = FIELD_ONE;
  NO_UNROLL for (uint t = 1; t <= length; t++) {
    FIELD inverse = product;
    if (t > 1) inverse = FIELD_inverse(product);
    product = FIELD_ONE;
    GLOBAL const uint* round_links = &AT(links, min(t, length - 1) * chains + (uint)thread);
    uint i = t % 2 ? 0 : own - 1, step = t % 2 ? 1 : -1, entry = round_links[i * threads];
    NO_UNROLL for (; i < own; i += step) {
      uint chain = i * threads + (uint)thread, position = chain * length + t;
      GLOBAL piece* slot = scratch + i * PLANES * PIECES * GROUP_SIZE;
      chain_state state = AT(states, chain);
      addition pending = read_addition(slot);
      uint own_entry = entry;
      POINT_affine next;
      if (FETCHES_EARLY == 1) next = base_of(&AT(bases, 0), own_entry);
#if FETCHES_EARLY >= 2
      UNROLL for (uint b = 0; b < sizeof(POINT_affine); b += 32) {
        asm volatile("prefetch.global.L2 [%0];" ::"l"((GLOBAL const uchar*)&AT(bases, (own_entry & ~TOP_BIT) - 1) + b));
      }
#endif
#if FETCHES_EARLY == 3
      if (i + step < own) {
        GLOBAL const uchar* ahead = (GLOBAL const uchar*)(scratch - GET_LOCAL_ID() % 32 + (i + step) * PLANES * PIECES * GROUP_SIZE);
        UNROLL for (uint n = 0; n < PLANES * PIECES; n += 2) {
          asm volatile("prefetch.global.L2 [%0];" ::"l"(ahead + (n + GET_LOCAL_ID() % 32 / 16) * GROUP_SIZE * 16 + GET_LOCAL_ID() % 16 * 32));
        }
      }
#endif
      entry = round_links[min(i + step, own - 1) * threads];

      POINT_affine sum = pending.sum;
      if (t == 1) sum = point_of(&AT(bases, 0), AT(links, chain));
      if (state.key & BEGUN) sum = finish_addition(pending, &inverse);
      if (FETCHES_EARLY != 1) next = base_of(&AT(bases, 0), own_entry);
      state.key &= ~BEGUN;

      bool continues = t < length && position < entries, crosses = continues && position == state.boundary;
      if (crosses || t == length) AT(sums, chain + state.key) = sum;
      if (t == length) continue;
      if (crosses) {
        sum = infinity();
        state = state_at(&AT(starts, 0), state.key + 1, bucket_count, position);
      }
      if (!continues) next = infinity();
      if (begin_addition(slot, sum, with_sign(next, own_entry), &product)) state.key |= BEGUN;
      AT(states, chain) = state;
    }
  }
}
