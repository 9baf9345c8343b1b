package io.fieldforge.codegen;

/** The API that generated source is for. */
public enum Target {
    /** CUDA C++, for nvcc or NVRTC. Arithmetic is PTX. */
    CUDA,
    /** OpenCL C 1.2. Arithmetic is portable C, or PTX where the macro OPENCL_NVIDIA is defined. */
    OPENCL
}
