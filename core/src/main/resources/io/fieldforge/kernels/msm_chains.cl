// Shortens the list that msm_sort.cl made, by batched affine addition: six products for an addition, against ten in XYZZ.
//
// The list is cut into chains of equal length, whatever buckets they cross. A thread keeps the running sums of some chains
// in scratch memory, and each round adds one point to each, with one inversion for them all (Montgomery's trick). One pass
// over the chains finishes their additions and begins the next, so a base is fetched once, and products hide the traffic.
// The trick undoes its products in reverse, so the passes go up and down in turn.
//
// The sum of a chain's part of a bucket goes to place chain + key of the shorter list, which keeps the order of the buckets.

// In a chain's state, beside its key: an addition is begun.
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
#define PLANE_NUMERATOR 3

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

// Writes entry t of each chain to links[t * chains + chain], where threads read it together, and the key that the chain starts in.
KERNEL void msm_cut_chains(SPAN(uint, links), SPAN(uint, states), SPAN(const uint, sorted), SPAN(const uint, starts), uint bucket_count,
                           uint chains) {
  THREAD_OF(chain, chains);
  uint entries = AT(starts, bucket_count), length = chain_length(entries, chains), first = (uint)chain * length;
  AT(states, chain) = first < entries ? bucket_at(&AT(starts, 0), 0, bucket_count, first) : bucket_count;
  // Reading a sector's entries together keeps the cache from losing it between them.
  for (uint t = 0; t < length && first + t < entries; t += SECTOR_ENTRIES) {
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

// The sum that a slot stands for. `inverse` is that of the product of all denominators up to this one, which it loses.
DEVICE POINT_affine finish_addition(GLOBAL const piece* slot, bool begun, FIELD* inverse) {
  POINT_affine sum = {read_plane(slot, PLANE_X), read_plane(slot, PLANE_Y)};
  FIELD other_x = read_plane(slot, PLANE_OTHER_X), slope = read_plane(slot, PLANE_NUMERATOR);
  if (!begun) return sum;
  slope = FIELD_mul(slope, *inverse);
  FIELD dx = FIELD_sub(other_x, sum.x);
  if (FIELD_is_zero(dx)) dx = FIELD_double(sum.y);
  *inverse = FIELD_mul(*inverse, dx);
  $sumAlong
  return sum;
}

// Makes a slot stand for sum + other. If that takes a division, its denominator joins the product, and the result is true.
DEVICE bool begin_addition(GLOBAL piece* slot, POINT_affine sum, POINT_affine other, FIELD* product) {
  FIELD dx = FIELD_sub(other.x, sum.x), dy = FIELD_sub(other.y, sum.y);
  bool divides = !POINT_affine_is_zero(sum) && !POINT_affine_is_zero(other);
  if (POINT_affine_is_zero(sum)) sum = other;
  if (divides && FIELD_is_zero(dx)) {
    // The points are equal, or else opposite, and then their ys cancel.
    dx = FIELD_add(sum.y, other.y);
    $tangentNumerator
    divides = !FIELD_is_zero(dx);
    if (!divides) sum = infinity();
  }
  write_plane(slot, PLANE_X, sum.x);
  write_plane(slot, PLANE_Y, sum.y);
  write_plane(slot, PLANE_OTHER_X, other.x);
  if (divides) {
    dy = FIELD_mul(dy, *product);
    *product = FIELD_mul(*product, dx);
  }
  write_plane(slot, PLANE_NUMERATOR, dy);
  return divides;
}

// A multiprocessor runs RANKS groups at once, and serves the older ones first. On an H100 the third then goes at two thirds of
// their speed, and with an equal share it would be left to finish alone. So shares are 3, 3 and 2, which takes 5% off an MSM
// of 2^20 terms, and 6% off one of 2^22. Chain c is in bundle c / threads, and this is the first of a rank's bundles.
DEVICE uint first_bundle(uint rank, uint bundles) {
  uint shares_before = min(3 * rank, 8u), all_shares = min(3u * RANKS, 8u);
  return (bundles * shares_before + all_shares / 2) / all_shares;
}

// Claims one of the `places` of this group's rank, or of the next that has one left, and returns rank * places + place.
// Only NVIDIA tells a group its rank. Elsewhere, those that start first get the first.
DEVICE uint claim_place(GLOBAL uint* claimed, uint places) {
  uint warp = 0;
#if defined(CUDA) || defined(OPENCL_NVIDIA)
  asm volatile("mov.u32 %0, %%warpid;" : "=r"(warp));
#endif
  for (uint rank = warp * 32 / GROUP_SIZE % RANKS;; rank = (rank + 1) % RANKS) {
    uint place = ATOMIC_ADD(&claimed[rank], 1u);
    if (place < places) return rank * places + place;
  }
}

// Each rank has that many threads, in whole groups. `claimed` has a zero for each rank.
KERNEL void GROUP_LIMITS(GROUP_SIZE, RANKS)
msm_add_chains(SPAN(POINT_affine, sums), GLOBAL piece* scratch, GLOBAL uint* claimed, SPAN(uint, states), SPAN(const POINT_affine, bases),
               SPAN(const uint, links), SPAN(const uint, starts), uint bucket_count, uint chains, uint threads) {
  LOCAL_VARIABLE uint claim;
  uint places = (threads + GROUP_SIZE - 1) / GROUP_SIZE;
  if (GET_LOCAL_ID() == 0) claim = claim_place(claimed, places);
  BARRIER_LOCAL();
  uint rank = claim / places, place = claim % places, thread = place * GROUP_SIZE + GET_LOCAL_ID();
  if (thread >= threads) return;

  uint entries = AT(starts, bucket_count), length = chain_length(entries, chains);
  uint bundles = (entries + length * threads - 1) / (length * threads);
  uint first = first_bundle(rank, bundles), each = first_bundle(rank + 1, bundles) - first;
  scratch += ((ulong)place * (chains / threads) + first) * PLANES * PIECES * GROUP_SIZE + GET_LOCAL_ID();
  uint first_chain = first * threads + thread;
  FIELD product = FIELD_ONE;
  NO_UNROLL for (uint t = 1; t <= length; t++) {
    FIELD inverse = product;
    if (t > 1) inverse = FIELD_inverse(product);
    product = FIELD_ONE;
    NO_UNROLL for (uint turn = 0; turn < each; turn++) {
      uint own = t % 2 ? turn : each - 1 - turn;
      uint chain = first_chain + own * threads, position = chain * length + t;
      if (position - t >= entries) continue;
      GLOBAL piece* slot = scratch + own * PLANES * PIECES * GROUP_SIZE;
      bool continues = t < length && position < entries;
      uint state = AT(states, chain), key = state & ~BEGUN;
      uint entry = continues ? AT(links, t * chains + chain) : 0;

      POINT_affine sum, next = infinity();
      if (t == 1) sum = point_of(&AT(bases, 0), AT(links, chain));
      else sum = finish_addition(slot, state & BEGUN, &inverse);
      if (continues) next = point_of(&AT(bases, 0), entry);

      bool crosses = continues && position == AT(starts, key + 1);
      if (crosses || t == length) AT(sums, chain + key) = sum;
      if (t == length) continue;
      if (crosses) {
        sum = infinity();
        key = bucket_at(&AT(starts, 0), key + 1, bucket_count, position);
      }
      AT(states, chain) = key | (begin_addition(slot, sum, next, &product) ? BEGUN : 0);
    }
  }
}
