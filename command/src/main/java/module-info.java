/** What the plain command and Spark's share. It is no part of the public API. */
module io.fieldforge.command {
    requires transitive io.fieldforge.formats;
    requires transitive io.fieldforge.circom;
    requires transitive info.picocli;
    requires static org.jspecify;

    exports io.fieldforge.command to
            io.fieldforge.cli;

    opens io.fieldforge.command to
            info.picocli;
}
