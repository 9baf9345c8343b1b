package io.fieldforge.hot;

import java.util.List;

/** The ways to have HotSpot compile. Most give C2 other profiles, or another order of work. */
enum Compilation {
    DEFAULT,
    /** The program waits for each compilation, which makes a run on one thread repeatable. */
    BATCH,
    /** C2 alone, on the interpreter's profiles. */
    NOT_TIERED,
    /** C1 alone, as the launcher has it for short jobs. */
    QUICK,
    /** C2 takes its free choices at random. */
    STRESS;

    List<String> flags(int seed) {
        return switch (this) {
            case DEFAULT -> List.of();
            case BATCH -> List.of("-Xbatch");
            case NOT_TIERED -> List.of("-XX:-TieredCompilation");
            case QUICK -> List.of("-XX:TieredStopAtLevel=1");
            case STRESS ->
                List.of(
                        "-XX:+UnlockDiagnosticVMOptions",
                        "-XX:StressSeed=" + seed,
                        "-XX:+StressIGVN",
                        "-XX:+StressCCP",
                        "-XX:+StressLCM",
                        "-XX:+StressGCM",
                        "-XX:+StressMacroExpansion",
                        "-XX:+StressIncrementalInlining");
        };
    }
}
