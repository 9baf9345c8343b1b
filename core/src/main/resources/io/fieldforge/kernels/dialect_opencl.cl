// The kernel dialect, for OpenCL 1.2.
// Generated code never chooses between two structs with ?:, nor casts a pointer to one: Mesa 22 compiles both wrongly.

#if defined(__NV_CL_C_VERSION) && !defined(OPENCL_NVIDIA) && !defined(PORTABLE_ARITHMETIC)
#define OPENCL_NVIDIA
#endif

typedef long slong;

#define KERNEL __kernel
#define DEVICE_CALLED static __attribute__((noinline))
// Inlining and unrolling pay on a GPU. On a CPU they only make compilation slow.
#if defined(OPENCL_NVIDIA) || defined(__AMDGCN__)
#define DEVICE static inline __attribute__((always_inline))
#define DEVICE_HOT DEVICE
#define UNROLL _Pragma("unroll")
#else
#define DEVICE static inline
#define DEVICE_HOT DEVICE_CALLED
#define UNROLL
#endif
#define GLOBAL __global
#define LOCAL __local
#define CONSTANT __constant
#define LOCAL_VARIABLE __local
#define ALIGNED(bytes) __attribute__((aligned(bytes)))
// With -cl-opt-disable, PoCL passes a kernel's argument wrongly if it is aligned to more than eight bytes.
#if defined(__x86_64__) && !defined(__OPTIMIZE__)
#define ARGUMENT_ALIGNED(bytes)
#else
#define ARGUMENT_ALIGNED(bytes) ALIGNED(bytes)
#endif
#define NO_UNROLL _Pragma("unroll 1")
#define GROUP_LIMITS(threads, groups)

#define GET_GLOBAL_ID() ((uint)get_global_id(0))
#define GET_GLOBAL_INDEX() ((ulong)get_global_id(0))
#define GET_GLOBAL_SIZE() ((ulong)get_global_size(0))
#define GET_GROUP_ID() ((uint)get_group_id(0))
#define GET_LOCAL_ID() ((uint)get_local_id(0))
#define GET_LOCAL_SIZE() ((uint)get_local_size(0))
#define BARRIER_LOCAL() barrier(CLK_LOCAL_MEM_FENCE)
#define BARRIER_GLOBAL() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

#define LOCAL_MEMORY(type, argument) ((LOCAL type*)(argument))



#define ATOMIC_ADD atomic_add
#define ATOMIC_MIN atomic_min
#define ATOMIC_MAX atomic_max


DEVICE ulong high_product64(ulong a, ulong b) { return mul_hi(a, b); }
DEVICE uint bit_length64(ulong a) { return 64 - (uint)clz(a); }

DEVICE uint reverse32(uint a) {
#ifdef OPENCL_NVIDIA
  asm("brev.b32 %0, %0;" : "+r"(a));
  return a;
#else
  a = (a & 0x55555555u) << 1 | (a >> 1 & 0x55555555u);
  a = (a & 0x33333333u) << 2 | (a >> 2 & 0x33333333u);
  a = (a & 0x0f0f0f0fu) << 4 | (a >> 4 & 0x0f0f0f0fu);
  a = (a & 0x00ff00ffu) << 8 | (a >> 8 & 0x00ff00ffu);
  return a << 16 | a >> 16;
#endif
}
