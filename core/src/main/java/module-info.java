/** Fields, curves, the kernel generator, and engines that compute on CUDA, OpenCL or in Java. */
module io.fieldforge.core {
    requires static org.jspecify;

    exports io.fieldforge;
    exports io.fieldforge.algebra;
    exports io.fieldforge.codegen;
    exports io.fieldforge.compute;
    exports io.fieldforge.hash;
    exports io.fieldforge.poly;
    exports io.fieldforge.runtime to
            io.fieldforge.witness,
            io.fieldforge.cli;
}
