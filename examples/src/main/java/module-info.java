/** Short programs that the docs quote. */
module io.fieldforge.examples {
    requires io.fieldforge.ethereum;
    requires io.fieldforge.groth16;
    requires io.fieldforge.kzg;
    requires io.fieldforge.plonk;
    requires io.fieldforge.witness;
    requires io.fieldforge.stark;
    requires io.fieldforge.tensor;
    requires static org.jspecify;
}
