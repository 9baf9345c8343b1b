// FIELD: the integers modulo 0x$modulus.
// An element x is stored as x * 2^FIELD_BITS mod p, lowest limb first, fully reduced.

#define FIELD_LIMBS $limbs
#define FIELD_LIMB_BITS $limbBits
#define FIELD_BITS (FIELD_LIMBS * FIELD_LIMB_BITS)
#define FIELD_MODULUS_BITS $modulusBits
#define FIELD_DEGREE 1
#define FIELD_INV $inv  // -1/p mod 2^FIELD_LIMB_BITS
#define FIELD_SUM $sumLinkage
#define FIELD_PRODUCT $productLinkage

// The limbs that hold a 64-bit constant.
#if FIELD_LIMB_BITS == 64 || FIELD_LIMBS == 1
#define FIELD_WORD(w) w
#else
#define FIELD_WORD(w) (uint)(w), (uint)((ulong)(w) >> 32)
#endif

typedef JOIN(word, FIELD_LIMB_BITS) FIELD_limb;
typedef struct ARGUMENT_ALIGNED($alignment) { FIELD_limb val[FIELD_LIMBS]; } FIELD;
typedef FIELD FIELD_repr;

CONSTANT FIELD FIELD_P = $p;
CONSTANT FIELD FIELD_HALF_P = $half;
CONSTANT FIELD FIELD_R2 = $r2;
CONSTANT FIELD FIELD_ONE = $one;
CONSTANT FIELD FIELD_ZERO = $zero;

// The low limb of a * b + c + *carry; the high limb goes to *carry.
DEVICE FIELD_limb FIELD_mac_with_carry(FIELD_limb a, FIELD_limb b, FIELD_limb c, FIELD_limb* carry) {
  return JOIN(multiply_add, FIELD_LIMB_BITS)(a, b, c, carry);
}

DEVICE FIELD_limb FIELD_add_with_carry(FIELD_limb a, FIELD_limb* carry) {
  return JOIN(add_word, FIELD_LIMB_BITS)(a, carry);
}

// a + b and a - b modulo 2^FIELD_BITS.
DEVICE FIELD FIELD_add_(FIELD a, FIELD b) {
  FIELD_limb carry = 0;
  UNROLL for (int i = 0; i < FIELD_LIMBS; i++) a.val[i] = JOIN(add_carry, FIELD_LIMB_BITS)(a.val[i], b.val[i], &carry);
  return a;
}

DEVICE FIELD FIELD_sub_(FIELD a, FIELD b) {
  FIELD_limb carry = 0;
  UNROLL for (int i = 0; i < FIELD_LIMBS; i++) a.val[i] = JOIN(sub_borrow, FIELD_LIMB_BITS)(a.val[i], b.val[i], &carry);
  return a;
}

// Compares the limbs as integers.
DEVICE bool FIELD_gte(FIELD a, FIELD b) {
  FIELD_limb carry = 0;
  UNROLL for (int i = 0; i < FIELD_LIMBS; i++) JOIN(sub_borrow, FIELD_LIMB_BITS)(a.val[i], b.val[i], &carry);
  return !carry;
}

DEVICE bool FIELD_eq(FIELD a, FIELD b) {
  FIELD_limb difference = 0;
  UNROLL for (int i = 0; i < FIELD_LIMBS; i++) difference |= a.val[i] ^ b.val[i];
  return !difference;
}

$programs
FIELD_PRODUCT FIELD FIELD_mul(FIELD a, FIELD b) { return FIELD_mul_inline(a, b); }
FIELD_PRODUCT FIELD FIELD_sqr(FIELD a) { return FIELD_sqr_inline(a); }

// a * b + c * d, with one reduction where the modulus leaves room.
FIELD_PRODUCT FIELD FIELD_mul_add(FIELD a, FIELD b, FIELD c, FIELD d) {
#if FIELD_FUSES_PRODUCTS
  return FIELD_mul_add_inline(a, b, c, d);
#else
  return FIELD_add(FIELD_mul(a, b), FIELD_mul(c, d));
#endif
}

DEVICE FIELD FIELD_mont(FIELD a) { return FIELD_mul(a, FIELD_R2); }

DEVICE FIELD FIELD_unmont(FIELD a) {
  FIELD unit = FIELD_ZERO;
  unit.val[0] = 1;
  return FIELD_mul(a, unit);
}

// Bit i, counting from the top of FIELD_BITS.
DEVICE bool FIELD_get_bit(FIELD a, uint i) {
  uint position = FIELD_BITS - 1 - i;
  return a.val[position / FIELD_LIMB_BITS] >> position % FIELD_LIMB_BITS & 1;
}

// The `window` bits below the top `skip` ones.
DEVICE uint FIELD_get_bits(FIELD a, uint skip, uint window) {
  uint bits = 0;
  for (uint i = 0; i < window; i++) bits = bits << 1 | FIELD_get_bit(a, skip + i);
  return bits;
}

// Bits 32 * i and up, as a 32-bit word; zero above the top.
DEVICE uint FIELD_get_word(const FIELD* a, uint i) {
  return i < FIELD_BITS / 32 ? (uint)(a->val[i * 32 / FIELD_LIMB_BITS] >> i * 32 % FIELD_LIMB_BITS) : 0;
}

DEVICE uint FIELD_bit_length(FIELD a) {
  uint bits = 0;
  UNROLL for (int i = 0; i < FIELD_LIMBS; i++) {
    if (a.val[i]) bits = i * FIELD_LIMB_BITS + bit_length64(a.val[i]);
  }
  return bits;
}

// Replaces an integer under p by the smaller of itself and p less itself, and says whether it changed.
DEVICE bool FIELD_make_small(FIELD* a) {
  bool negative = !FIELD_gte(FIELD_HALF_P, *a);
  if (negative) *a = FIELD_sub_(FIELD_P, *a);
  return negative;
}

// The sign of compressed points: whether a is odd, or else whether it exceeds -a.
DEVICE bool FIELD_sign(FIELD a, bool by_parity) {
  a = FIELD_unmont(a);
  return by_parity ? a.val[0] & 1 : !FIELD_gte(FIELD_HALF_P, a);
}
