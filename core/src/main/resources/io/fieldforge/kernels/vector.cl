// Element-wise work, reductions and scans. Where a thread takes many elements, it takes every `threads`-th, so that
// neighbouring threads touch neighbouring memory.

// For MULTIPLY_ADD, the caller has multiplied already.
DEVICE FIELD apply(uint operation, FIELD a, FIELD b) {
  if (operation == OPERATION_MULTIPLY) return FIELD_mul(a, b);
  if (operation == OPERATION_SUBTRACT) return FIELD_sub(a, b);
  return FIELD_add(a, b);
}

DEVICE FIELD identity(uint operation) {
  if (operation == OPERATION_MULTIPLY) return FIELD_ONE;
  return FIELD_ZERO;
}

KERNEL void combine(SPAN(FIELD, out), SPAN(const FIELD, a), SPAN(const FIELD, b), ulong count, ulong b_length, uint operation) {
  THREAD_OF(i, count);
  AT(out, i) = apply(operation, AT(a, i), AT(b, cyclic(i, b_length)));
}

KERNEL void outer(SPAN(FIELD, out), SPAN(const FIELD, a), SPAN(const FIELD, b), ulong count, ulong b_length) {
  THREAD_OF(i, count);
  // A division of 64 bits would take longer than a narrow field's product.
  ulong row = count >> 32 ? i / b_length : (uint)i / (uint)b_length;
  AT(out, i) = FIELD_mul(AT(a, row), AT(b, i - row * b_length));
}

KERNEL void affine(SPAN(FIELD, out), SPAN(const FIELD, a), ulong count, FIELD scale, FIELD shift) {
  THREAD_OF(i, count);
  AT(out, i) = FIELD_add(FIELD_mul(AT(a, i), scale), shift);
}

KERNEL void add_scaled(SPAN(FIELD, out), SPAN(const FIELD, a), SPAN(const FIELD, b), ulong count, FIELD scale) {
  THREAD_OF(i, count);
  AT(out, i) = FIELD_add(AT(a, i), FIELD_mul(AT(b, i), scale));
}

// Montgomery's trick: out holds the running products on the way up. Zeros are left out, and stay zero.
KERNEL void invert(GLOBAL uint* first_zero, SPAN(FIELD, out), SPAN(const FIELD, a), ulong count, ulong threads) {
  THREAD_OF(first, threads);
  FIELD product = FIELD_ONE;
  ulong i = first, zero = count;
  for (; i < count; i += threads) {
    FIELD x = AT(a, i);
    AT(out, i) = product;
    if (!FIELD_is_zero(x)) product = FIELD_mul(product, x);
    else zero = min(zero, i);
  }
  if (zero < count) ATOMIC_MIN(first_zero, (uint)zero);
  product = FIELD_inverse(product);
  while (i > first) {
    i -= threads;
    FIELD x = AT(a, i), inverse = FIELD_mul(AT(out, i), product);
    if (FIELD_is_zero(x)) inverse = x;
    else product = FIELD_mul(product, x);
    AT(out, i) = inverse;
  }
}

// `leap` is ratio^threads.
KERNEL void powers(SPAN(FIELD, out), ulong count, ulong threads, FIELD start, FIELD ratio, FIELD leap) {
  THREAD_OF(first, threads);
  FIELD power = FIELD_mul_called(start, FIELD_pow_wide(ratio, first));
  for (ulong i = first; i < count; i += threads) {
    AT(out, i) = power;
    power = FIELD_mul(power, leap);
  }
}

KERNEL void sparse_product(SPAN(FIELD, out), SPAN(const ulong, row_starts), SPAN(const ulong, columns), SPAN(const FIELD, values),
                           SPAN(const FIELD, x), ulong rows) {
  THREAD_OF(row, rows);
  FIELD sum = FIELD_ZERO;
  for (ulong k = AT(row_starts, row); k < AT(row_starts, row + 1); k++) {
    sum = FIELD_add(sum, FIELD_mul(AT(values, k), AT(x, AT(columns, k))));
  }
  AT(out, row) = sum;
}

KERNEL void reduce_parts(SPAN(FIELD, out), SPAN(const FIELD, a), SPAN(const FIELD, b), ulong count,
                         ulong row_length, ulong parts, uint operation) {
  THREAD_OF(thread, count);
  ulong row = thread / parts * row_length;
  FIELD total = identity(operation);
  for (ulong i = row + thread % parts; i < row + row_length; i += parts) {
    FIELD x = AT(a, i);
    if (operation == OPERATION_MULTIPLY_ADD) x = FIELD_mul(x, AT(b, i));
    total = apply(operation, total, x);
  }
  AT(out, thread) = total;
}

// A thread scans one column of one block: see FieldOps.scanBlocks.
KERNEL void scan_blocks(SPAN(FIELD, out), SPAN(const FIELD, a), SPAN(const FIELD, carries), uint has_carries, ulong runs, ulong count,
                        ulong block_rows, uint operation, FIELD factor, ulong columns, uint direction) {
  THREAD_OF(run, runs);
  FIELD running = identity(operation);
  if (has_carries && run >= columns) running = AT(carries, run - columns);
  ulong first = run / columns * block_rows * columns + run % columns;
  for (ulong j = first; j < count && j < first + block_rows * columns; j += columns) {
    ulong i = direction == DIRECTION_BACKWARD ? count - 1 - j : j;
    if (operation == OPERATION_MULTIPLY_ADD) running = FIELD_mul(running, factor);
    running = apply(operation, running, AT(a, i));
    if (has_carries) AT(out, i) = running;
  }
  if (!has_carries) AT(out, run) = running;
}

// As scan_blocks with one column, where a thread's elements lie together. The group moves the next STAGED of each thread through local
// memory, so that neighbouring threads touch neighbouring memory. A gap after each thread's elements spreads them over the banks.
KERNEL void scan_runs(SPAN(FIELD, out), SPAN(const FIELD, a), SPAN(const FIELD, carries), uint has_carries, ulong runs, ulong count,
                      ulong block_rows, uint operation, FIELD factor, ulong columns, uint direction) {
  LOCAL_VARIABLE FIELD staged[MAX_GROUP_SIZE * (STAGED + 1)];
  uint thread = GET_LOCAL_ID(), threads = GET_LOCAL_SIZE();
  ulong run = GET_GLOBAL_INDEX(), group_start = (run - thread) * block_rows;
  FIELD running = identity(operation);
  if (has_carries && run > 0 && run < runs) running = AT(carries, run - 1);
// Past the end a thread reads the last element again: with no branch, its loads are in flight together.
// In a scan in place, another thread of its group writes that element, so the barriers order global memory too.
#define FOR_EACH_STAGED(statement)                                                       \
  UNROLL for (uint k = 0; k < STAGED; k++) {                                             \
    uint owner = (k * threads + thread) / STAGED, own = (k * threads + thread) % STAGED; \
    ulong j = group_start + owner * block_rows + done + own, last = count - 1;           \
    ulong i = direction == DIRECTION_BACKWARD ? last - min(j, last) : min(j, last);      \
    statement;                                                                           \
  }
  NO_UNROLL for (ulong done = 0; done < block_rows; done += STAGED) {
    FOR_EACH_STAGED(staged[owner * (STAGED + 1) + own] = AT(a, i));
    BARRIER_GLOBAL();
    // Only the last total takes in what lies past the end, and nothing reads that.
    for (uint own = 0; own < STAGED; own++) {
      FIELD next = staged[thread * (STAGED + 1) + own];
      // A total starts from its first element, which saves a short block a good part of its products.
      if (has_carries || done + own > 0) {
        if (operation == OPERATION_MULTIPLY_ADD) running = FIELD_mul(running, factor);
        next = apply(operation, running, next);
      }
      running = next;
      if (has_carries) staged[thread * (STAGED + 1) + own] = running;
    }
    BARRIER_LOCAL();
    if (has_carries) FOR_EACH_STAGED(if (j < count) AT(out, i) = staged[owner * (STAGED + 1) + own]);
    BARRIER_GLOBAL();
  }
  if (!has_carries && run < runs) AT(out, run) = running;
}
