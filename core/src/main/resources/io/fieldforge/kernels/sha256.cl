// SHA-256 of each row (FIPS 180-4). The schedule keeps its last sixteen words.

CONSTANT uint START[8] = $start;
CONSTANT uint ROUND_CONSTANTS[64] = $constants;

DEVICE uint rotated_right(uint word, uint bits) { return word >> bits | word << (32 - bits); }
DEVICE uint byte_swapped(uint word) { return (rotated_right(word, 8) & 0xff00ff00u) | (rotated_right(word, 24) & 0x00ff00ffu); }

DEVICE uint next_word(const uint* words, int turn) {
  uint early = words[(turn + 1) % 16], late = words[(turn + 14) % 16];
  uint small0 = rotated_right(early, 7) ^ rotated_right(early, 18) ^ early >> 3;
  uint small1 = rotated_right(late, 17) ^ rotated_right(late, 19) ^ late >> 10;
  return words[turn % 16] + small0 + words[(turn + 9) % 16] + small1;
}

DEVICE void compress(uint* state, uint* words) {
  uint v[8];
  UNROLL for (int i = 0; i < 8; i++) v[i] = state[i];
  UNROLL for (int turn = 0; turn < 64; turn++) {
    if (turn >= 16) words[turn % 16] = next_word(words, turn);
    uint choice = (v[4] & v[5]) ^ (~v[4] & v[6]);
    uint majority = (v[0] & v[1]) ^ (v[0] & v[2]) ^ (v[1] & v[2]);
    uint big0 = rotated_right(v[0], 2) ^ rotated_right(v[0], 13) ^ rotated_right(v[0], 22);
    uint big1 = rotated_right(v[4], 6) ^ rotated_right(v[4], 11) ^ rotated_right(v[4], 25);
    uint sum = v[7] + big1 + choice + ROUND_CONSTANTS[turn] + words[turn % 16];
    UNROLL for (int i = 7; i > 0; i--) v[i] = v[i - 1];
    v[4] += sum;
    v[0] = sum + big0 + majority;
  }
  UNROLL for (int i = 0; i < 8; i++) state[i] += v[i];
}

KERNEL void digest_rows(DIGEST_PARAMETERS) {
  THREAD_OF(row, rows);
  uint state[8], words[16];
  UNROLL for (int i = 0; i < 8; i++) state[i] = START[i];
  // The last block has room for the end's byte, and eight of the length.
  uint last = (uint)((bytes + 8) / 64) * 16;
  NO_UNROLL for (uint first = 0; first <= last; first += 16) {
    UNROLL for (int i = 0; i < 16; i++) words[i] = byte_swapped(MESSAGE_WORD(first + i, 0x80));
    if (first == last) {
      words[14] = (uint)(bytes >> 29);
      words[15] = (uint)bytes << 3;
    }
    compress(state, words);
  }
  UNROLL for (int i = 0; i < DIGEST_WORDS; i++) AT(out, row * out_step * DIGEST_WORDS + i) = byte_swapped(state[i]);
}
