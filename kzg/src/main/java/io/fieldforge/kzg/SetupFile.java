package io.fieldforge.kzg;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.json.JsonReader;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackReader;
import java.io.Reader;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;

/** The sections of a setup file, parsed but not checked. A section that the file lacks is empty. */
record SetupFile(byte[] g1Monomial, byte[] g1Lagrange, byte[] g2Monomial) {
    private static final int MAX_WORD = 512;
    private static final int BYTE_ORDER_MARK = 0xfeff;
    private static final Map<String, String> EARLY_KEYS =
            Map.of("setup_G1", "g1_monomial", "setup_G1_lagrange", "g1_lagrange", "setup_G2", "g2_monomial");
    private static final JsonReader JSON = new JsonReader(
            JsonReader.limits(8, MAX_WORD), "this is deeper than any setup, or has a value longer than any point");

    static SetupFile read(InputStream stream, Pairing pairing) throws IOException {
        Words words = new Words(new BufferedReader(new InputStreamReader(stream, UTF_8)));
        return words.peek() == '{'
                ? JSON.read(words.reader, words.line, json -> readJson(json, words.line, pairing))
                : readText(words, pairing);
    }

    /** The two counts, then the Lagrange points, the G2 points, and in the newer form the monomial points. */
    private static SetupFile readText(Words words, Pairing pairing) throws IOException {
        int g1Count = words.count();
        int g2Count = words.count();
        SetupCheck.requireCounts(g1Count, g2Count);
        byte[] lagrange = words.points(g1Count, pairing.g1());
        byte[] g2 = words.points(g2Count, pairing.g2());
        byte[] monomial = words.points(words.peek() < 0 ? 0 : g1Count, pairing.g1());
        if (words.peek() >= 0) {
            throw atLine(words.line, "there is more here than the two counts at the top announce");
        }
        // The oldest files have the monomial points in the first place, and only those start at the generator.
        byte[] generator = pairing.g1().generator().toBytes(pairing.g1().compressedEncoding());
        boolean onlyPowers =
                monomial.length == 0 && Arrays.equals(lagrange, 0, generator.length, generator, 0, generator.length);
        return onlyPowers ? new SetupFile(lagrange, monomial, g2) : new SetupFile(monomial, lagrange, g2);
    }

    private static SetupFile readJson(JsonParser json, int firstLine, Pairing pairing) throws IOException {
        Map<String, Curve> curves =
                Map.of("g1_monomial", pairing.g1(), "g1_lagrange", pairing.g1(), "g2_monomial", pairing.g2());
        Map<String, byte[]> sections = new HashMap<>();

        json.nextToken();
        while (json.nextToken() == JsonToken.FIELD_NAME) {
            String name = EARLY_KEYS.getOrDefault(json.currentName(), json.currentName());
            Curve curve = curves.get(name);
            if (json.nextToken() != JsonToken.START_ARRAY || curve == null) {
                json.skipChildren();
                continue;
            }
            ByteArrayOutputStream points = new ByteArrayOutputStream();
            for (int count = 1; json.nextToken() != JsonToken.END_ARRAY; count++) {
                SetupCheck.requireCounts(count, 2);
                points.writeBytes(point(
                        json.getText(),
                        curve,
                        firstLine - 1 + json.currentTokenLocation().getLineNr()));
            }
            if (sections.put(name, points.toByteArray()) != null) {
                throw new InvalidInputException("the setup has " + name + " twice, under its old name and its new one");
            }
        }

        byte[] none = {};
        return new SetupFile(
                sections.getOrDefault("g1_monomial", none),
                sections.getOrDefault("g1_lagrange", none),
                sections.getOrDefault("g2_monomial", none));
    }

    private static byte[] point(String word, Curve curve, int line) {
        int digits = 2 * curve.byteLength(curve.compressedEncoding());
        String hex = word.regionMatches(true, 0, "0x", 0, 2) ? word.substring(2) : word;
        if (hex.length() != digits || !hex.chars().allMatch(HexFormat::isHexDigit)) {
            throw atLine(
                    line,
                    "expected a point of " + curve + " as " + digits + " hex digits, but found "
                            + (word.isEmpty() ? "the end of the file" : hex.length() + " characters"));
        }
        return HexFormat.of().parseHex(hex);
    }

    private static InvalidInputException atLine(int line, String cause) {
        return new InvalidInputException("line " + line + ": " + cause);
    }

    /** The words of a text, of bounded length, with blanks and # comments between them. */
    private static final class Words {
        private final PushbackReader reader;
        private final char[] word = new char[MAX_WORD];
        private int line = 1;

        Words(Reader reader) {
            this.reader = new PushbackReader(reader, MAX_WORD);
        }

        /** The first character of the next word, or −1 at the end. */
        int peek() throws IOException {
            boolean comment = false;
            for (int c = reader.read(); c >= 0; c = reader.read()) {
                comment = c != '\n' && (comment || c == '#');
                line += c == '\n' ? 1 : 0;
                if (!comment && !Character.isWhitespace(c) && c != BYTE_ORDER_MARK) {
                    reader.unread(c);
                    return c;
                }
            }
            return -1;
        }

        int count() throws IOException {
            String digits = next();
            if (!digits.matches("\\d{1,9}")) {
                throw atLine(line, "a setup starts with its numbers of points in G1 and G2, or is a JSON object");
            }
            return Integer.parseInt(digits);
        }

        byte[] points(int count, Curve curve) throws IOException {
            ByteArrayOutputStream points = new ByteArrayOutputStream();
            for (int i = 0; i < count; i++) {
                points.writeBytes(point(next(), curve, line));
            }
            return points.toByteArray();
        }

        private String next() throws IOException {
            peek();
            int end = 0;
            int filled = 0;
            for (int more = 0; more >= 0 && end == filled && filled < MAX_WORD; ) {
                more = reader.read(word, filled, MAX_WORD - filled);
                filled += Math.max(0, more);
                while (end < filled && !Character.isWhitespace(word[end])) {
                    end++;
                }
            }
            reader.unread(word, end, filled - end);
            return new String(word, 0, end);
        }
    }
}
