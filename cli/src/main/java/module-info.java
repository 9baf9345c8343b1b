/** The fieldforge command. It exports nothing: its interface is the command line. */
module io.fieldforge.cli {
    requires io.fieldforge.ethereum;
    requires io.fieldforge.groth16;
    requires io.fieldforge.command;
    requires io.fieldforge.plonk;
    requires io.fieldforge.witness;
    requires io.fieldforge.checks;
    requires static io.fieldforge.server;
    requires static org.jspecify;

    opens io.fieldforge.cli to
            info.picocli;
}
