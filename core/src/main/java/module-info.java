/** Fields, curves, the kernel generator, and engines that compute on CUDA, OpenCL or in Java. */
module io.fieldforge.core {
    requires static org.jspecify;

    exports io.fieldforge;
    exports io.fieldforge.algebra;
    exports io.fieldforge.codegen;
    exports io.fieldforge.compute;
    exports io.fieldforge.hash;
    exports io.fieldforge.poly;
    exports io.fieldforge.spi.sections to
            io.fieldforge.server,
            io.fieldforge.kzg,
            io.fieldforge.circom,
            io.fieldforge.witness,
            io.fieldforge.groth16,
            io.fieldforge.plonk,
            io.fieldforge.cli;
    exports io.fieldforge.spi.words to
            io.fieldforge.witness;
    exports io.fieldforge.spi to
            io.fieldforge.server,
            io.fieldforge.ethereum,
            io.fieldforge.kzg,
            io.fieldforge.circom,
            io.fieldforge.witness,
            io.fieldforge.groth16,
            io.fieldforge.formats,
            io.fieldforge.command,
            io.fieldforge.checks,
            io.fieldforge.cli;
}
