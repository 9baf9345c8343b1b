// How keccak.cl and sha256.cl read their messages. A thread hashes the first `bytes` of one row of a table, whose items have
// `item_words` words each.

#define DIGEST_WORDS 8
#define DIGEST_PARAMETERS SPAN(uint, out), ulong out_step, SPAN(const uint, items), ulong rows, ulong columns, ulong row_step, \
  ulong column_step, uint item_words, ulong bytes

// Little-endian word `index` of this thread's message, which the byte `end` and then zeros follow.
#define MESSAGE_WORD(index, end) message_word(&AT(items, row * row_step * item_words), column_step, item_words, bytes, index, end)

DEVICE uint message_word(GLOBAL const uint* row, ulong column_step, uint item_words, ulong bytes, uint index, uint end) {
  ulong at = 4 * (ulong)index;
  uint word = 0;
  if (at < bytes) word = row[index / item_words * column_step * item_words + index % item_words];
  if (at <= bytes && bytes - at < 4) {
    uint bits = 8 * (uint)(bytes - at);
    word = (word & ((1u << bits) - 1)) | end << bits;
  }
  return word;
}
