// The kernel dialect, for CUDA.

#ifndef CUDA
#define CUDA
#endif

typedef unsigned char uchar;
typedef unsigned int uint;
// A macro, as glibc's headers give nvcc a narrower or different type of this name.
#define ulong unsigned long long
typedef long long slong;

#define KERNEL extern "C" __global__
#define DEVICE static __device__ __forceinline__
#define DEVICE_CALLED static __device__ __noinline__
#define DEVICE_HOT DEVICE
#define GLOBAL
#define LOCAL
#define CONSTANT static __device__ __constant__ const
#define LOCAL_VARIABLE __shared__
#define ALIGNED(bytes) __attribute__((aligned(bytes)))
#define ARGUMENT_ALIGNED(bytes) ALIGNED(bytes)
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")
#define GROUP_LIMITS(threads, groups) __launch_bounds__(threads, groups)

#define GET_GLOBAL_ID() (blockIdx.x * blockDim.x + threadIdx.x)
#define GET_GLOBAL_INDEX() ((ulong)blockIdx.x * blockDim.x + threadIdx.x)
#define GET_GLOBAL_SIZE() ((ulong)gridDim.x * blockDim.x)
#define GET_GROUP_ID() blockIdx.x
#define GET_LOCAL_ID() threadIdx.x
#define GET_LOCAL_SIZE() blockDim.x
#define BARRIER_LOCAL() __syncthreads()
#define BARRIER_GLOBAL() __syncthreads()

// The launch's dynamic shared memory. OpenCL passes it as an argument; CUDA ignores that argument.
extern __shared__ __attribute__((aligned(16))) uchar cuda_shared[];
#define LOCAL_MEMORY(type, argument) ((type*)cuda_shared)



#define ATOMIC_ADD atomicAdd
#define ATOMIC_MIN atomicMin
#define ATOMIC_MAX atomicMax


DEVICE ulong high_product64(ulong a, ulong b) { return __umul64hi(a, b); }
DEVICE uint bit_length64(ulong a) { return 64 - __clzll(a); }
DEVICE uint reverse32(uint a) { return __brev(a); }
