// Shortens the list that msm_sort.cl made, by batched affine addition: six products for a pair, against ten in XYZZ.
//
// Every bucket is padded to whole clusters of 2^levels entries, so neighbours can be added without a look at their keys.
// A thread takes every `threads`-th cluster, a batch at a time. Each level of a batch halves its points with one
// inversion (Montgomery's trick). Scratch memory holds x, y and a running product for each slot of each thread.
#define TOP_BIT 0x80000000u

// Neighbouring threads keep their coordinates interleaved in these, so that every access fills whole sectors.
typedef struct ALIGNED(PIECE_BYTES) {
  uint word[PIECE_BYTES / 4];
} piece;

#define PIECES (sizeof(FIELD) / PIECE_BYTES)

typedef union {
  FIELD value;
  piece pieces[PIECES];
} field_pieces;

typedef struct {
  GLOBAL const POINT_affine* bases;
  GLOBAL const uint* entries;
  GLOBAL piece* scratch;
  uint threads, levels, level;
} batch;

// An entry of the list at level 0, and a slot after that.
typedef struct {
  uint left, right;
} operands;

#define PLANE_X 0
#define PLANE_Y 1
#define PLANE_PRODUCT 2
#define PLANES 3

DEVICE GLOBAL piece* place(batch b, uint slot, uint plane) { return b.scratch + (PLANES * slot + plane) * (uint)PIECES * GROUP_SIZE; }

DEVICE FIELD read_slot(batch b, uint slot, uint plane) {
  field_pieces x;
  UNROLL for (uint i = 0; i < PIECES; i++) x.pieces[i] = place(b, slot, plane)[i * GROUP_SIZE];
  return x.value;
}

DEVICE void write_slot(batch b, uint slot, uint plane, FIELD value) {
  field_pieces x;
  x.value = value;
  UNROLL for (uint i = 0; i < PIECES; i++) place(b, slot, plane)[i * GROUP_SIZE] = x.pieces[i];
}



DEVICE operands operands_of(batch b, uint pair) {
  operands o = {2 * pair, 2 * pair + 1};
  if (b.level > 0) return o;
  uint at = (o.left >> b.levels << b.levels) * b.threads + (o.left & ((1u << b.levels) - 1));
  o.left = b.entries[at];
  o.right = b.entries[at + 1];
  return o;
}

DEVICE FIELD x_of(batch b, uint operand) {
  if (b.level > 0) return read_slot(b, operand, PLANE_X);
  if (operand == 0) return FIELD_ZERO;
  return b.bases[(operand & ~TOP_BIT) - 1].x;
}

DEVICE FIELD y_of(batch b, uint operand) {
  if (b.level > 0) return read_slot(b, operand, PLANE_Y);
  if (operand == 0) return FIELD_ZERO;
  FIELD y = b.bases[(operand & ~TOP_BIT) - 1].y;
  if (operand & TOP_BIT) y = FIELD_neg(y);
  return y;
}

// The denominator of the slope through two points, or zero if their sum needs none.
DEVICE FIELD run_between(batch b, operands o, FIELD x1, FIELD x2) {
  FIELD run = FIELD_sub(x2, x1);
  if (!FIELD_is_zero(run) && !FIELD_is_zero(x1) && !FIELD_is_zero(x2)) return run;
  POINT_affine p = {x1, y_of(b, o.left)}, q = {x2, y_of(b, o.right)};
  if (POINT_affine_is_zero(p) || POINT_affine_is_zero(q)) return FIELD_ZERO;
  if (FIELD_is_zero(run)) run = FIELD_add(p.y, q.y);
  return run;
}

// Going down, the product of the runs above each pair. Returns that of all.
DEVICE FIELD multiply_runs(batch b, uint pairs) {
  FIELD product = FIELD_ONE;
  NO_UNROLL for (uint pair = pairs; pair-- > 0;) {
    operands o = operands_of(b, pair);
    FIELD run = run_between(b, o, x_of(b, o.left), x_of(b, o.right));
    write_slot(b, pair, PLANE_PRODUCT, product);
    if (!FIELD_is_zero(run)) product = FIELD_mul(product, run);
  }
  return product;
}

// Going up, so that a sum overwrites a slot that has been read.
DEVICE void add_pairs(batch b, uint pairs, FIELD inverse) {
  NO_UNROLL for (uint pair = 0; pair < pairs; pair++) {
    operands o = operands_of(b, pair);
    FIELD x1 = x_of(b, o.left), x2 = x_of(b, o.right), slope = FIELD_mul(read_slot(b, pair, PLANE_PRODUCT), inverse);
    FIELD run = run_between(b, o, x1, x2), y1 = y_of(b, o.left), y2 = y_of(b, o.right);
    POINT_affine sum;
    if (FIELD_is_zero(run)) {
      // One is infinity, whose coordinates are zeros; or they are opposite, and then the ys cancel.
      sum.x = FIELD_add(x1, x2);
      if (FIELD_eq(x1, x2)) sum.x = FIELD_ZERO;
      sum.y = FIELD_add(y1, y2);
    } else {
      FIELD rise = FIELD_sub(y2, y1);
      if (FIELD_eq(x1, x2)) {
        $tangentRise
      }
      slope = FIELD_mul(slope, rise);
      inverse = FIELD_mul(inverse, run);
      $sumAlong
    }
    write_slot(b, pair, PLANE_X, sum.x);
    write_slot(b, pair, PLANE_Y, sum.y);
  }
}

// Writes the sum of each cluster. A thread has scratch memory for `batch_clusters` of them.
KERNEL void GROUP_LIMITS(GROUP_SIZE, MIN_GROUPS)
msm_add_clusters(SPAN(POINT_affine, sums), GLOBAL piece* scratch, SPAN(const POINT_affine, bases), SPAN(const uint, sorted),
                 SPAN(const uint, list_length), uint levels, uint threads, uint batch_clusters) {
  THREAD_OF(thread, threads);
  uint clusters = AT(list_length, 0) >> levels;
  scratch += (ulong)GET_GROUP_ID() * GROUP_SIZE * PLANES * PIECES * (batch_clusters << (levels - 1)) + GET_LOCAL_ID();
  NO_UNROLL for (uint first = (uint)thread; first < clusters;) {
    uint remaining = (clusters - first - 1) / threads + 1;
    uint count = (remaining - 1) / ((remaining - 1) / batch_clusters + 1) + 1;
    batch b = {&AT(bases, 0), &AT(sorted, first << levels), scratch, threads, levels, 0};
    NO_UNROLL for (; b.level < levels; b.level++) {
      uint pairs = count << (levels - 1 - b.level);
      add_pairs(b, pairs, FIELD_inverse(multiply_runs(b, pairs)));
    }
    NO_UNROLL for (uint slot = 0; slot < count; slot++, first += threads) {
      AT(sums, first).x = read_slot(b, slot, PLANE_X);
      AT(sums, first).y = read_slot(b, slot, PLANE_Y);
    }
  }
}
