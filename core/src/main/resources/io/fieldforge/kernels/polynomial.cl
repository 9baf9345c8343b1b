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
  ulong part = thread % parts, first = thread / parts * step + part;
  FIELD point = AT(points, thread / parts);
  FIELD leap = FIELD_pow_wide(point, parts), value = FIELD_ZERO;
  for (ulong k = (length + parts - 1 - part) / parts; k > 0; k--) {
    value = FIELD_add(FIELD_mul(value, leap), AT(coefficients, first + (k - 1) * parts));
  }
  AT(out, thread) = FIELD_mul_called(value, FIELD_pow_wide(point, part));
}
