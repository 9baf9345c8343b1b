// Schoolbook products, and evaluation.

// A thread computes one coefficient of one row's product.
KERNEL void convolve(SPAN(FIELD, out), SPAN(const FIELD, a), SPAN(const FIELD, b), ulong count, ulong a_length, ulong b_length) {
  THREAD_OF(thread, count);
  ulong row = thread / (a_length + b_length - 1), degree = thread % (a_length + b_length - 1);
  FIELD sum = FIELD_ZERO;
  for (ulong i = degree < b_length ? 0 : degree - b_length + 1; i <= degree && i < a_length; i++) {
    sum = FIELD_add(sum, FIELD_mul(AT(a, row * a_length + i), AT(b, row * b_length + degree - i)));
  }
  AT(out, thread) = sum;
}

// Part t of a value is the terms of degree t, t + parts, ..., by Horner's rule in point^parts.
KERNEL void evaluate_parts(SPAN(FIELD, out), SPAN(const FIELD, coefficients), SPAN(const FIELD, points), ulong count, ulong length,
                           ulong step, ulong parts) {
  THREAD_OF(thread, count);
  // Neighbouring threads read neighbouring coefficients; or the same one, which takes less of the cache, where a warp of points shares it.
  ulong values = count / parts;
  bool shares = step == 0 && values >= 32;
  ulong index = shares ? thread % values : thread / parts, part = shares ? thread / values : thread % parts, first = index * step + part;
  FIELD point = AT(points, index);
  FIELD leap = FIELD_pow_wide(point, parts), value = FIELD_ZERO;
  for (ulong k = (length + parts - 1 - part) / parts; k > 0; k--) {
    value = FIELD_add(FIELD_mul(value, leap), AT(coefficients, first + (k - 1) * parts));
  }
  AT(out, index * parts + part) = FIELD_mul_called(value, FIELD_pow_wide(point, part));
}
