package io.fieldforge.benchmarks;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.fieldforge.witness.WitnessCalculator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Witnesses on one warm thread, from JSON to bytes, beside the whole of circom's C++ program. A ratio is our time over its. */
public final class Witnesses {
    private Witnesses() {}

    /**
     * Each argument is FOLDER/NAME, for the input NAME.json and what {@code circom NAME.circom --wasm --c} and {@code make} have put beside
     * it. The report is JSON.
     */
    public static void main(String[] arguments) throws IOException {
        Path written = Files.createTempFile("fieldforge", ".wtns");
        List<Race.Result> results = new ArrayList<>();
        try {
            for (String argument : arguments) {
                results.add(race(argument, written).run(System.err));
            }
        } finally {
            Files.delete(written);
        }
        System.out.println(Race.json(results));
    }

    private static Race race(String circuit, Path written) throws IOException {
        String name = String.valueOf(Path.of(circuit).getFileName());
        WitnessCalculator ours = WitnessCalculator.load(Path.of(circuit + "_js", name + ".wasm"));
        String inputs = Files.readString(Path.of(circuit + ".json"));
        ProcessBuilder peer = new ProcessBuilder(circuit + "_cpp/" + name, circuit + ".json", written.toString());
        return new Race("witness/" + name, () -> ours.calculate(inputs).bytes().toArray(JAVA_BYTE))
                .against("circom's C++ program", () -> {
                    try {
                        Files.write(written, new byte[0]);
                        peer.inheritIO().start().onExit().join();
                        return Files.readAllBytes(written);
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                });
    }
}
