/** Short programs that the docs quote. */
module io.fieldforge.examples {
    requires io.fieldforge.groth16;
    requires io.fieldforge.kzg;
    requires static org.jspecify;
}
