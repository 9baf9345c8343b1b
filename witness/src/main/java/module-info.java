/** Computes witnesses from circom's WebAssembly, in the JVM. */
module io.fieldforge.witness {
    requires transitive io.fieldforge.circom;
    requires com.dylibso.chicory.compiler;
    requires com.fasterxml.jackson.databind;
    requires io.fieldforge.json;
    requires static org.jspecify;

    exports io.fieldforge.witness;
    exports io.fieldforge.witness.rehearsal to
            io.fieldforge.cli;
}
