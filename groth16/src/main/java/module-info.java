/** A Groth16 prover and verifier for the files of circom and snarkjs. */
module io.fieldforge.groth16 {
    requires transitive io.fieldforge.circom;
    requires transitive io.fieldforge.core;
    requires com.fasterxml.jackson.databind;
    requires static org.jspecify;

    exports io.fieldforge.groth16;
    exports io.fieldforge.groth16.synthetic to
            io.fieldforge.checks,
            io.fieldforge.cli;
}
