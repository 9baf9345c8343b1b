// Light work on vectors of points. Results are Jacobian until `normalize`.

// Montgomery's trick over every `threads`-th point; x of the output holds the running products on the way up.
KERNEL void normalize_points(SPAN(POINT_affine, out), SPAN(const POINT_jacobian, in), ulong count, ulong threads) {
  THREAD_OF(first, threads);
  FIELD product = FIELD_ONE;
  ulong i = first;
  for (; i < count; i += threads) {
    FIELD z = AT(in, i).z;
    AT(out, i).x = product;
    if (!FIELD_is_zero(z)) product = FIELD_mul_called(product, z);
  }
  product = FIELD_inverse(product);
  while (i > first) {
    i -= threads;
    POINT_jacobian p = AT(in, i);
    FIELD inverse = FIELD_ZERO;
    if (!POINT_is_zero(p)) {
      inverse = FIELD_mul_called(AT(out, i).x, product);
      product = FIELD_mul_called(product, p.z);
    }
    AT(out, i) = POINT_to_affine_with(p, inverse);
  }
}

KERNEL void add_points(SPAN(POINT_jacobian, out), SPAN(const POINT_affine, a), SPAN(const POINT_affine, b), ulong count, ulong b_length,
                       uint operation) {
  THREAD_OF(i, count);
  POINT_affine q = AT(b, cyclic(i, b_length));
  if (operation == OPERATION_SUBTRACT) q.y = FIELD_neg(q.y);
  AT(out, i) = POINT_add_mixed(POINT_from_affine(AT(a, i)), q);
}

// A sparse matrix of weights under 2^bits, times rows of `width` points, by Horner's rule. Each turn of the inner loop first
// finds its term, so that a warp adds together even where its rows differ.
KERNEL void mix_points(SPAN(POINT_jacobian, out), SPAN(const ulong, row_starts), SPAN(const ulong, columns), SPAN(const slong, weights),
                       SPAN(const POINT_affine, points), ulong count, ulong width, uint bits) {
  THREAD_OF(i, count);
  ulong first = AT(row_starts, i / width), end = AT(row_starts, i / width + 1);
  POINT_jacobian sum = POINT_ZERO;
  NO_UNROLL for (uint bit = bits; bit-- > 0;) {
    if (!POINT_is_zero(sum)) sum = POINT_double(sum);
    NO_UNROLL for (ulong k = first;; k++) {
      while (k < end && !(max(AT(weights, k), -AT(weights, k)) >> bit & 1)) k++;
      if (k == end) break;
      POINT_affine term = AT(points, AT(columns, k) * width + i % width);
      if (AT(weights, k) < 0) term.y = FIELD_neg(term.y);
      sum = POINT_add_mixed(sum, term);
    }
  }
  AT(out, i) = sum;
}

KERNEL void shift_points(SPAN(POINT_jacobian, out), SPAN(const POINT_affine, points), ulong count, uint bits) {
  THREAD_OF(i, count);
  POINT_jacobian p = POINT_from_affine(AT(points, i));
  for (uint bit = 0; bit < bits; bit++) p = POINT_double(p);
  AT(out, i) = p;
}

KERNEL void sum_byte_multiples(SPAN(POINT_jacobian, out), SPAN(const POINT_affine, table), SPAN(const SCALAR, scalars), ulong count) {
  THREAD_OF(i, count);
  SCALAR k = SCALAR_unmont(AT(scalars, i));
  POINT_jacobian sum = POINT_ZERO;
  NO_UNROLL for (uint window = 0; 8 * window < SCALAR_MODULUS_BITS; window++) {
    sum = POINT_add_mixed(sum, AT(table, 256 * window + (SCALAR_get_word(&k, window / 4) >> window % 4 * 8 & 255)));
  }
  AT(out, i) = sum;
}
