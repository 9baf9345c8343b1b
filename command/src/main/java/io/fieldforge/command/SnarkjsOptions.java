package io.fieldforge.command;

import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The options that snarkjs takes, so that scripts written for it run as they are. Its parser takes one dash or two. */
@SuppressWarnings("UnusedVariable") // They are accepted, and change nothing.
public class SnarkjsOptions {
    @Option(
            names = {"-v", "--verbose", "-verbose"},
            scope = CommandLine.ScopeType.INHERIT,
            description = "For snarkjs's scripts. Progress is shown on a terminal either way.")
    private boolean verbose;

    @Option(
            names = {"--protocol", "-protocol"},
            arity = "0..1",
            scope = CommandLine.ScopeType.INHERIT,
            hidden = true)
    private String protocol;
}
