/** The files of circom and snarkjs: circuits, witnesses and ceremonies. */
module io.fieldforge.circom {
    requires transitive io.fieldforge.core;
    requires com.fasterxml.jackson.databind;
    requires io.fieldforge.json;
    requires static org.jspecify;

    exports io.fieldforge.circom;
    exports io.fieldforge.circom.ceremony to
            io.fieldforge.groth16;
    exports io.fieldforge.circom.format to
            io.fieldforge.server,
            io.fieldforge.witness,
            io.fieldforge.groth16,
            io.fieldforge.plonk,
            io.fieldforge.cli;
    exports io.fieldforge.circom.synthetic to
            io.fieldforge.groth16,
            io.fieldforge.checks,
            io.fieldforge.cli;
    exports io.fieldforge.circom.proving to
            io.fieldforge.server,
            io.fieldforge.groth16,
            io.fieldforge.plonk;
}
