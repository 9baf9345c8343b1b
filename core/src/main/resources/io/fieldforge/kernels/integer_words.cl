// A span of signed integers is passed as 32-bit words, beside the number of words in each: one or two, low word first.

DEVICE slong load_integer(GLOBAL const uint* all, uint words, ulong i) {
  return words == 1 ? (int)all[i] : (slong)((ulong)all[2 * i + 1] << 32 | all[2 * i]);
}

DEVICE void store_integer(GLOBAL uint* all, uint words, ulong i, slong value) {
  all[words * i] = (uint)value;
  if (words == 2) all[2 * i + 1] = (uint)(value >> 32);
}

#define INTEGER_AT(name, i) load_integer(&AT(name, 0), name##_words, i)
#define SET_INTEGER(name, i, value) store_integer(&AT(name, 0), name##_words, i, value)
