package io.fieldforge.witness;

import java.util.List;
import java.util.stream.Stream;

/** What a missing input might be called. The WebAssembly has only hashes of names, so it can but confirm a guess. */
final class SignalNames {
    private static final String LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    private static final String MAIN = ",main.";

    private SignalNames() {}

    /** From the lines of a .sym file, such as "4,4,1,main.path[3]". The main component's signals come first. */
    static List<String> inSymbols(Stream<String> lines) {
        return lines.filter(line -> line.contains(MAIN))
                .limit(1 << 20)
                .map(line -> line.substring(line.indexOf(MAIN) + MAIN.length())
                        .strip()
                        .replaceFirst("(\\[\\d+])++$", ""))
                .distinct()
                .toList();
    }

    /** All names of up to three characters. */
    static Stream<String> shortOnes() {
        return longer("")
                .flatMap(first -> Stream.concat(
                        Stream.of(first),
                        longer(first).flatMap(second -> Stream.concat(Stream.of(second), longer(second)))));
    }

    private static Stream<String> longer(String start) {
        return LETTERS.chars().mapToObj(letter -> start + (char) letter);
    }
}
