/** The fieldforge command. It exports nothing: its interface is the command line. */
module io.fieldforge.cli {
    requires io.fieldforge.groth16;
    requires io.fieldforge.kzg;
    requires io.fieldforge.plonk;
    requires io.fieldforge.witness;
    requires io.fieldforge.stark;
    requires io.fieldforge.reference;
    requires com.fasterxml.jackson.databind;
    requires info.picocli;
    requires static org.jspecify;

    opens io.fieldforge.cli to
            info.picocli;
}
