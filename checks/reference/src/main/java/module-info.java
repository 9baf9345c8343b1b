/** The textbook, in BigInteger. It shares no code with the library, and is not part of its API. */
module io.fieldforge.reference {
    requires static org.jspecify;

    exports io.fieldforge.reference to
            io.fieldforge.checks;
}
