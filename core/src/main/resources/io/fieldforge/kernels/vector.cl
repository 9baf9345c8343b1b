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

KERNEL void affine(SPAN(FIELD, out), SPAN(const FIELD, a), ulong count, FIELD scale, FIELD shift) {
  THREAD_OF(i, count);
  AT(out, i) = FIELD_add(FIELD_mul(AT(a, i), scale), shift);
}

KERNEL void add_scaled(SPAN(FIELD, out), SPAN(const FIELD, a), SPAN(const FIELD, b), ulong count, FIELD scale) {
  THREAD_OF(i, count);
  AT(out, i) = FIELD_add(AT(a, i), FIELD_mul(AT(b, i), scale));
}

// Montgomery's trick: out holds the running products on the way up. Zeros are left out, and stay zero.
KERNEL void invert(SPAN(FIELD, out), SPAN(const FIELD, a), ulong count, ulong threads) {
  THREAD_OF(first, threads);
  FIELD product = FIELD_ONE;
  ulong i = first;
  for (; i < count; i += threads) {
    FIELD x = AT(a, i);
    AT(out, i) = product;
    if (!FIELD_is_zero(x)) product = FIELD_mul(product, x);
  }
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

KERNEL void reduce_parts(SPAN(FIELD, out), SPAN(const FIELD, a), SPAN(const FIELD, b), ulong count, ulong b_length,
                         ulong row_length, ulong parts, uint operation) {
  THREAD_OF(thread, count);
  ulong row = thread / parts * row_length;
  FIELD total = identity(operation);
  for (ulong i = row + thread % parts; i < row + row_length; i += parts) {
    FIELD x = AT(a, i);
    if (operation == OPERATION_MULTIPLY_ADD) x = FIELD_mul(x, AT(b, cyclic(i, b_length)));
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
