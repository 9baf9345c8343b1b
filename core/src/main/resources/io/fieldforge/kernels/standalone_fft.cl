// One pass of a Stockham FFT of n values, from x to y, in natural order. It joins 2^deg transforms of length 2^lgp.
// Launch n >> deg groups of up to 2^(deg - 1) threads, with local memory for 2^deg values.
//   omegas[i] = w^(2^i), and pq[i] = w^(i * n / 2^max_deg) for i < 2^(max_deg - 1), where w has order n.
KERNEL void GROUP_radix_fft(GLOBAL const ELEMENT* x, GLOBAL ELEMENT* y, GLOBAL const SCALAR* pq, GLOBAL const SCALAR* omegas,
                            LOCAL ELEMENT* scratch, uint n, uint lgp, uint deg, uint max_deg) {
  LOCAL ELEMENT* tile = LOCAL_MEMORY(ELEMENT, scratch);
  uint radix = 1u << deg, stride = n >> deg;
  uint column = GET_GROUP_ID(), frequency = column & ((1u << lgp) - 1);

  for (uint row = GET_LOCAL_ID(); row < radix; row += GET_LOCAL_SIZE()) {
    SCALAR twiddle = SCALAR_pow_lookup(omegas, (stride >> lgp) * frequency * row);
    tile[bitreverse(row, deg)] = SCALE(x[column + row * stride], twiddle);
  }
  for (uint stage = 0; stage < deg; stage++) {
    BARRIER_LOCAL();
    for (uint pair = GET_LOCAL_ID(); pair < radix / 2; pair += GET_LOCAL_SIZE()) {
      uint offset = pair & ((1u << stage) - 1);
      uint low = 2 * pair - offset, high = low + (1u << stage);
      ELEMENT u = tile[low], v = SCALE(tile[high], pq[offset << (max_deg - 1 - stage)]);
      tile[low] = GROUP_add(u, v);
      tile[high] = GROUP_sub(u, v);
    }
  }
  BARRIER_LOCAL();
  for (uint row = GET_LOCAL_ID(); row < radix; row += GET_LOCAL_SIZE()) {
    y[((column - frequency) << deg) + (row << lgp) + frequency] = tile[row];
  }
}

// Multiplies n values by one factor, a thread each.
KERNEL void GROUP_mul_by_field(GLOBAL ELEMENT* elements, uint n, SCALAR factor) {
  uint i = GET_GLOBAL_ID();
  if (i < n) elements[i] = SCALE(elements[i], factor);
}
