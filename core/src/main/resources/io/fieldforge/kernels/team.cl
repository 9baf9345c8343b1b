// Where a launch leaves most of the device idle, TEAM neighbouring threads share one point operation. All of them hold all its
// values, each makes one of the products that do not wait for one another, and they exchange those. A device whose threads cannot
// exchange registers leaves the whole work to the first of them.

#if defined(CUDA) || defined(OPENCL_NVIDIA)
#define EXCHANGES 1
#else
#define EXCHANGES 0
#endif

// Binds `index` to this thread's team of `size`, which is 1 or TEAM, and ends the teams past `count`.
#define TEAM_OF(index, count, size)                 \
  uint index = GET_GLOBAL_ID() / (size);            \
  if (index >= (count) || (!EXCHANGES && GET_LOCAL_ID() % (size))) return

// Multiplies each a[i] by b[i].
DEVICE void multiply_together(FIELD* a, const FIELD* b, uint count) {
#if EXCHANGES
  union {
    FIELD value;
    uint word[sizeof(FIELD) / 4];
  } own, theirs;
  uint member = GET_LOCAL_ID() % TEAM, leader = GET_LOCAL_ID() % 32 - member;
  FIELD left = a[0], right = b[0];
  UNROLL for (uint i = 1; i < count; i++) {
    if (member == i) {
      left = a[i];
      right = b[i];
    }
  }
  own.value = FIELD_mul_called(left, right);
  UNROLL for (uint i = 0; i < count; i++) {
    UNROLL for (uint w = 0; w < sizeof(FIELD) / 4; w++) {
      asm volatile("shfl.sync.idx.b32 %0, %1, %2, 31, %3;"
                   : "=r"(theirs.word[w])
                   : "r"(own.word[w]), "r"(leader + i), "r"(((1u << TEAM) - 1) << leader));
    }
    a[i] = theirs.value;
  }
#else
  for (uint i = 0; i < count; i++) a[i] = FIELD_mul_called(a[i], b[i]);
#endif
}

// Waits until the whole team has read what one of them is about to overwrite.
DEVICE void meet(uint size) {
#if EXCHANGES
  if (size > 1) asm volatile("bar.warp.sync %0;" ::"r"(((1u << TEAM) - 1) << (GET_LOCAL_ID() % 32 / TEAM * TEAM)) : "memory");
#endif
}
