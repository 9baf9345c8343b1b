/** FRI, and a STARK prover and verifier whose proofs are Plonky3's. */
module io.fieldforge.stark {
    requires transitive io.fieldforge.core;
    requires com.fasterxml.jackson.databind;
    requires io.fieldforge.json;
    requires static org.jspecify;

    exports io.fieldforge.stark;
}
