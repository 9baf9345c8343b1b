/** The cases of selftest and the hot stage, and the workloads of bench. */
module io.fieldforge.checks {
    requires io.fieldforge.formats;
    requires io.fieldforge.ethereum;
    requires io.fieldforge.groth16;
    requires io.fieldforge.plonk;
    requires io.fieldforge.reference;
    requires static org.jspecify;

    exports io.fieldforge.checks.bench to
            io.fieldforge.cli;
    exports io.fieldforge.checks.cases to
            io.fieldforge.cli;
}
