// Keccak-256 of each row, as Keccak.java has it. The word at (x, y) of the state has the index x + 5y.

#define RATE_WORDS $rateWords

CONSTANT ulong ROUND_CONSTANTS[24] = $constants;

DEVICE ulong rotated_left(ulong word, uint bits) { return word << bits | word >> 1 >> (63 - bits); }

DEVICE void permute(ulong* state) {
  NO_UNROLL for (int turn = 0; turn < 24; turn++) {
    ulong parities[5], moved[25];
    UNROLL for (int x = 0; x < 5; x++) parities[x] = state[x] ^ state[x + 5] ^ state[x + 10] ^ state[x + 15] ^ state[x + 20];
    UNROLL for (int i = 0; i < 25; i++) state[i] ^= parities[(i + 4) % 5] ^ rotated_left(parities[(i + 1) % 5], 1);
    $moves
    UNROLL for (int i = 0; i < 25; i++) state[i] = moved[i] ^ (~moved[i / 5 * 5 + (i + 1) % 5] & moved[i / 5 * 5 + (i + 2) % 5]);
    state[0] ^= ROUND_CONSTANTS[turn];
  }
}

KERNEL void digest_rows(DIGEST_PARAMETERS) {
  THREAD_OF(row, rows);
  ulong state[25];
  UNROLL for (int i = 0; i < 25; i++) state[i] = 0;
  uint last = (uint)(bytes / (4 * RATE_WORDS)) * RATE_WORDS;
  NO_UNROLL for (uint first = 0; first <= last; first += RATE_WORDS) {
    UNROLL for (int i = 0; i < RATE_WORDS; i++) state[i / 2] ^= (ulong)MESSAGE_WORD(first + i, 0x01) << i % 2 * 32;
    if (first == last) state[RATE_WORDS / 2 - 1] ^= (ulong)1 << 63;
    permute(state);
  }
  UNROLL for (int i = 0; i < DIGEST_WORDS; i++) AT(out, row * out_step * DIGEST_WORDS + i) = (uint)(state[i / 2] >> i % 2 * 32);
}
