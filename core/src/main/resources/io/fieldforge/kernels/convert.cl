// Brings integers into a prime field and back, a thread each.

typedef union {
  FIELD value;
  uint word[FIELD_BITS / 32];
} field_words;

DEVICE FIELD reverse_bytes(FIELD a) {
  field_words from, to;
  from.value = a;
  UNROLL for (int i = 0; i < FIELD_BITS / 32; i++) {
    uint w = from.word[FIELD_BITS / 32 - 1 - i];
    to.word[i] = w << 24 | (w & 0xff00) << 8 | (w >> 8 & 0xff00) | w >> 24;
  }
  return to.value;
}

DEVICE void set_word64(field_words* a, int index, ulong value) {
  a->word[2 * index] = (uint)value;
  if (FIELD_BITS > 32) a->word[(2 * index + 1) % (FIELD_BITS / 32)] = (uint)(value >> 32);
}

KERNEL void decode(GLOBAL uint* first_bad, SPAN(FIELD, values), uint count, uint form) {
  THREAD_OF(i, count);
  FIELD x = AT(values, i);
  if (form == INTEGER_FORM_BIG_ENDIAN) x = reverse_bytes(x);
  if (FIELD_gte(x, FIELD_P)) {
    ATOMIC_MIN(first_bad, (uint)i);
    x = FIELD_ZERO;
  }
  if (form != INTEGER_FORM_MONTGOMERY) x = FIELD_mont(x);
  AT(values, i) = x;
}

KERNEL void encode(SPAN(FIELD, out), SPAN(const FIELD, a), ulong count, uint form) {
  THREAD_OF(i, count);
  FIELD x = AT(a, i);
  if (form != INTEGER_FORM_MONTGOMERY) x = FIELD_unmont(x);
  if (form == INTEGER_FORM_BIG_ENDIAN) x = reverse_bytes(x);
  AT(out, i) = x;
}

// The residue of an integer, which is not in Montgomery form.
DEVICE FIELD residue_of(slong value, bool is_signed) {
  bool negative = value < 0 && is_signed;
  ulong magnitude = negative ? 0 - (ulong)value : (ulong)value;
#if FIELD_MODULUS_BITS < 64
  FIELD modulus = FIELD_P;
  magnitude %= (ulong)FIELD_get_word(&modulus, 1) << 32 | FIELD_get_word(&modulus, 0);
#endif
  field_words x;
  x.value = FIELD_ZERO;
  set_word64(&x, 0, magnitude);
  if (negative) x.value = FIELD_neg(x.value);
  return x.value;
}

KERNEL void from_integers(SPAN(FIELD, out), SPAN(const uint, integers), uint integers_words, ulong count, uint signedness) {
  THREAD_OF(i, count);
  AT(out, i) = FIELD_mont(residue_of(INTEGER_AT(integers, i), signedness == SIGNEDNESS_SIGNED));
}

KERNEL void to_integers(GLOBAL uint* first_bad, SPAN(uint, integers), uint integers_words, SPAN(const FIELD, a), uint count) {
  THREAD_OF(i, count);
  FIELD x = FIELD_unmont(AT(a, i));
  bool negative = FIELD_make_small(&x);
  ulong magnitude = (ulong)FIELD_get_word(&x, 1) << 32 | FIELD_get_word(&x, 0);
  slong value = (slong)(negative ? 0 - magnitude : magnitude);
  if (FIELD_bit_length(x) > 64 || (value < 0) != negative || (integers_words == 1 && value != (int)value)) ATOMIC_MIN(first_bad, (uint)i);
  SET_INTEGER(integers, i, value);
}

// A thread sums every `parts`-th row of one column of one matrix. Only the sum is brought into Montgomery form, so a term takes one product.
KERNEL void combine_rows(SPAN(FIELD, out), SPAN(const uint, integers), uint integers_words, SPAN(const FIELD, weights), ulong count,
                         ulong rows, ulong row_length, ulong parts) {
  THREAD_OF(thread, count);
  ulong column = thread % row_length, part = thread / row_length % parts, matrix = thread / row_length / parts;
  FIELD sum = FIELD_ZERO;
  for (ulong row = part; row < rows; row += parts) {
    FIELD x = residue_of(INTEGER_AT(integers, (matrix * rows + row) * row_length + column), true);
    sum = FIELD_add(sum, FIELD_mul(x, AT(weights, row)));
  }
  AT(out, (matrix * row_length + column) * parts + part) = FIELD_mont(sum);
}

// Counts each value under `bins` in the low half of its 64-bit counter. Additions to one counter wait for each other, and padding makes
// most values equal. So each thread counts one value by itself: its commonest, by Boyer and Moore's vote.
KERNEL void count_values(GLOBAL uint* first_bad, SPAN(uint, counts), SPAN(const FIELD, a), uint count, uint bins, uint threads) {
  THREAD_OF(thread, threads);
  uint leader = 0, lead = 0, held = 0;
  for (ulong i = thread; i < count; i += threads) {
    FIELD x = FIELD_unmont(AT(a, i));
    uint bin = FIELD_get_word(&x, 0);
    if (FIELD_bit_length(x) > 32 || bin >= bins) {
      ATOMIC_MIN(first_bad, (uint)i);
    } else if (bin != leader && lead > 0) {
      lead--;
      ATOMIC_ADD(&AT(counts, 2 * (ulong)bin), 1u);
    } else {
      if (bin != leader && held > 0) ATOMIC_ADD(&AT(counts, 2 * (ulong)leader), held);
      held = bin == leader ? held + 1 : 1;
      leader = bin;
      lead++;
    }
  }
  if (held > 0) ATOMIC_ADD(&AT(counts, 2 * (ulong)leader), held);
}

// SplitMix64, as in SeededWords.java.
DEVICE ulong mix_bits(ulong z) {
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9UL;
  z = (z ^ z >> 27) * 0x94d049bb133111ebUL;
  return z ^ z >> 31;
}

KERNEL void fill_random(SPAN(FIELD, out), ulong count, ulong seed) {
  THREAD_OF(i, count);
  ulong state = mix_bits(mix_bits(seed) + i);
  field_words x;
  do {
    UNROLL for (int w = 0; 64 * w < FIELD_MODULUS_BITS; w++) {
      ulong bits = mix_bits(state += 0x9e3779b97f4a7c15UL);
      set_word64(&x, w, 64 * w + 64 < FIELD_MODULUS_BITS ? bits : bits & ~(ulong)0 >> (-FIELD_MODULUS_BITS & 63));
    }
  } while (FIELD_gte(x.value, FIELD_P));
  AT(out, i) = FIELD_mont(x.value);
}
