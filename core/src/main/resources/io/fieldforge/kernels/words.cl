// Arithmetic on single words. Each function takes a carry in *carry, and leaves the next one there.

#define JOIN(a, b) JOIN_EXPANDED(a, b)
#define JOIN_EXPANDED(a, b) a##b

typedef uint word32;
typedef ulong word64;

// The lowest `bits` bits of n in reverse order.
DEVICE uint bitreverse(uint n, uint bits) { return bits ? reverse32(n) >> (32 - bits) : 0; }

DEVICE ulong bitreverse64(ulong n, uint bits) {
  return bits ? ((ulong)reverse32((uint)n) << 32 | reverse32((uint)(n >> 32))) >> (64 - bits) : 0;
}

DEVICE uint high_product32(uint a, uint b) { return (uint)((ulong)a * b >> 32); }

DEVICE uint multiply_add32(uint a, uint b, uint c, uint* carry) {
  ulong sum = (ulong)a * b + c + *carry;
  *carry = (uint)(sum >> 32);
  return (uint)sum;
}

DEVICE ulong multiply_add64(ulong a, ulong b, ulong c, ulong* carry) {
  ulong low = a * b + c;
  ulong sum = low + *carry;
  *carry = high_product64(a, b) + (low < c) + (sum < low);
  return sum;
}

#define DEFINE_CARRYING(word, bits)                            \
  DEVICE word add_word##bits(word a, word* carry) {            \
    word sum = a + *carry;                                     \
    *carry = sum < a;                                          \
    return sum;                                                \
  }                                                            \
  DEVICE word add_carry##bits(word a, word b, word* carry) {   \
    word partial = a + b;                                      \
    word sum = partial + *carry;                               \
    *carry = (partial < a) | (sum < partial);                  \
    return sum;                                                \
  }                                                            \
  DEVICE word sub_borrow##bits(word a, word b, word* carry) {  \
    word partial = a - b;                                      \
    word difference = partial - *carry;                        \
    *carry = (a < b) | (partial < difference);                 \
    return difference;                                         \
  }
DEFINE_CARRYING(uint, 32)
DEFINE_CARRYING(ulong, 64)
