// The engine's kernels take a slice as its buffer and an offset, since OpenCL 1.2 has no pointers into a buffer.

#define SPAN(type, name) GLOBAL type* name, ulong name##_offset
#define AT(name, index) name[name##_offset + (index)]

// Binds `index` to this thread, and ends the threads past `count`.
#define THREAD_OF(index, count) \
  ulong index = GET_GLOBAL_INDEX(); \
  if (index >= (count)) return

// An index into a span that repeats without end.
DEVICE ulong cyclic(ulong index, ulong length) { return index < length ? index : index % length; }
