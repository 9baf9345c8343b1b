// Scalar multiplications, and the FFT that is made of them.

KERNEL void lift_points(SPAN(POINT_jacobian, out), SPAN(const POINT_affine, points), ulong count, ulong points_length) {
  THREAD_OF(i, count);
  AT(out, i) = POINT_from_affine(AT(points, cyclic(i, points_length)));
}

KERNEL void GROUP_LIMITS(128, MIN_GROUPS)
scale_points(SPAN(POINT_jacobian, points), SPAN(const SCALAR, scalars), ulong first, ulong count, ulong scalars_length, ulong run) {
  THREAD_OF(thread, count);
  ulong i = first + thread;
  AT(points, i) = POINT_mul_by_windows(AT(points, i), AT(scalars, cyclic(i / run, scalars_length)), run % WARP == 0);
}

// The stage of index bit `bit`: see NttPass.java. Threads go through all rows for one block before the next, so that a
// warp mostly shares its twiddle, and the warps of block 0 skip the product. Those come last, to fill the tail.
KERNEL void GROUP_LIMITS(128, MIN_GROUPS)
fft_stage(SPAN(POINT_jacobian, points), SPAN(const SCALAR, twiddles), ulong first, ulong count, ulong rows, uint log_size, uint bit) {
  THREAD_OF(thread, count);
  ulong i = first + count - 1 - thread, span = (ulong)1 << bit;
  ulong row = (i >> bit) % rows, block = (i >> bit) / rows;
  ulong low = (row << log_size) + 2 * span * block + (i & (span - 1));
  POINT_jacobian v = POINT_mul_by_windows(AT(points, low + span), AT(twiddles, block), rows * span % WARP == 0);
  POINT_jacobian u = AT(points, low);
  AT(points, low) = POINT_add(u, v);
  AT(points, low + span) = POINT_sub(u, v);
}
