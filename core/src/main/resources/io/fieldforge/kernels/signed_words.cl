// Arithmetic modulo a prime under 2^31 whose results are signed, from -p to p. A product takes such values as they are,
// which spares a correction for each step of a power. SignedWords chooses among these functions.

DEVICE FIELD signed_word(uint value) {
  FIELD word = {{value}};
  return word;
}

DEVICE FIELD residue(FIELD a) { return signed_word(min(a.val[0], a.val[0] + FIELD_P.val[0])); }

// Of two residues.
DEVICE FIELD signed_sum(FIELD a, FIELD b) { return signed_word(a.val[0] + b.val[0] - FIELD_P.val[0]); }

// Montgomery's, with a signed quotient. From the portable form, NVIDIA's compiler would multiply all 64 bits.
DEVICE FIELD signed_product(FIELD a, FIELD b) {
#if defined(CUDA) || defined(OPENCL_NVIDIA)
  uint result;
  asm("{ .reg .s32 low, high, quotient;\n"
      "mul.lo.s32 low, %1, %2; mul.hi.s32 high, %1, %2;\n"
      "mul.lo.s32 quotient, low, %3;\n"
      "mad.lo.cc.s32 low, %4, quotient, low; madc.hi.s32 %0, %4, quotient, high; }"
      : "=r"(result)
      : "r"(a.val[0]), "r"(b.val[0]), "r"(FIELD_INV), "r"(FIELD_P.val[0]));
  return signed_word(result);
#else
  slong product = (slong)(int)a.val[0] * (int)b.val[0];
  int quotient = (int)((uint)product * FIELD_INV);
  return signed_word((uint)((ulong)(product + (slong)quotient * FIELD_P.val[0]) >> 32));
#endif
}

// A residue divided by a power of two: see Halving.
DEVICE FIELD signed_halving(FIELD a, uint bits, bool negated) {
  uint high = a.val[0] >> bits, low = (a.val[0] & ((1u << bits) - 1)) * (FIELD_P.val[0] >> bits);
  return signed_word(negated ? low - high : high - low);
}
