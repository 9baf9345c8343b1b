/** A PLONK prover and verifier for the files of circom and snarkjs. */
module io.fieldforge.plonk {
    requires transitive io.fieldforge.circom;
    requires io.fieldforge.kzg;
    requires com.fasterxml.jackson.databind;
    requires static org.jspecify;

    exports io.fieldforge.plonk;
}
