package io.fieldforge.benchmarks;

import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Prints an SVG of each row's speed over its peer's, on a logarithmic scale. */
public final class Chart {
    private static final int ROW_HEIGHT = 22;
    private static final int PARITY_X = 340;
    private static final int PIXELS_PER_DOUBLING = 60;

    private Chart() {}

    /** Takes the output of {@code bench --json}, and a table of name, peer's time and peer. */
    public static void main(String[] arguments) throws IOException {
        Map<String, Double> ours = new JsonMapper()
                .readTree(Path.of(arguments[0]).toFile())
                .path("results")
                .valueStream()
                .filter(result -> result.path("verified").asBoolean())
                .collect(Collectors.toMap(
                        result -> result.path("name").asText(),
                        result -> result.path("median_ms").asDouble()));
        List<String[]> peers = Files.readAllLines(Path.of(arguments[1])).stream()
                .map(line -> line.split("\t", -1))
                .filter(row -> ours.containsKey(row[0]))
                .toList();
        System.out.printf(Locale.ROOT, """
                <svg xmlns="http://www.w3.org/2000/svg" width="860" height="%d" font-family="sans-serif" font-size="13">
                <rect width="100%%" height="100%%" fill="white"/>
                <text x="%d" y="16">Speed over the fastest peer (logarithmic)</text>
                """, (peers.size() + 2) * ROW_HEIGHT, PARITY_X);
        int y = ROW_HEIGHT;
        for (String[] row : peers) {
            double ratio = Double.parseDouble(row[1]) / Objects.requireNonNull(ours.get(row[0]));
            long width = Math.round(PIXELS_PER_DOUBLING * Math.log(ratio) / Math.log(2));
            System.out.printf(
                    Locale.ROOT,
                    """
                    <g transform="translate(%d %d)"><text x="-330" y="16">%s</text><rect x="%d" y="4" width="%d" height="15" fill="%s"/>\
                    <text x="%d" y="16">%.2f&#215; %s</text></g>
                    """,
                    PARITY_X,
                    y,
                    row[0],
                    Math.min(0, width),
                    Math.max(1, Math.abs(width)),
                    ratio < 1 ? "#c0392b" : "#2471a3",
                    Math.max(0, width) + 6,
                    ratio,
                    row[2]);
            y += ROW_HEIGHT;
        }
        System.out.println("</svg>");
    }
}
