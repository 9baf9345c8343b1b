package io.fieldforge.cli.selftest;

import java.util.function.Consumer;

/** One line of the report. It passes unless its body throws. */
record Check(String name, Consumer<Trial> body) {
    /** Runs the body with one expected value altered, and passes only if a comparison then fails. */
    Check withPlantedError() {
        return new Check("planted error in " + name, trial -> {
            try {
                body.accept(trial.withPlantedError());
            } catch (Trial.Mismatch _) {
                return;
            }
            throw new Trial.Mismatch("the error was not caught");
        });
    }
}
