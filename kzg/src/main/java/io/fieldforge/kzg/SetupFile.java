package io.fieldforge.kzg;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.json.JsonReader;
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
    private static final int BUFFER_CHARS = 1 << 14;
    private static final int BYTE_ORDER_MARK = 0xfeff;
    private static final Map<String, String> EARLY_KEYS =
            Map.of("setup_G1", "g1_monomial", "setup_G1_lagrange", "g1_lagrange", "setup_G2", "g2_monomial");
    private static final JsonReader JSON = new JsonReader(
            JsonReader.limits(8, MAX_WORD), "this is deeper than any setup, or has a value longer than any point");

    static SetupFile read(InputStream stream, Pairing pairing) throws IOException {
        Words words = new Words(new InputStreamReader(stream, UTF_8));
        return words.peek() == '{'
                ? JSON.read(words.rest(), words.line, json -> readJson(json, words.line, pairing))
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
        try {
            if (hex.length() == digits) {
                return HexFormat.of().parseHex(hex);
            }
        } catch (IllegalArgumentException _) {
            throw atLine(line, "a point of " + curve + " has a character that is no hex digit");
        }
        throw atLine(
                line,
                "expected a point of " + curve + " as " + digits + " hex digits, but found "
                        + (word.isEmpty() ? "the end of the file" : hex.length() + " characters"));
    }

    private static InvalidInputException atLine(int line, String cause) {
        return new InvalidInputException("line " + line + ": " + cause);
    }

    /** The words of a text, of bounded length, with blanks and # comments between them. */
    private static final class Words {
        private final PushbackReader reader;
        private final char[] buffer = new char[BUFFER_CHARS];
        /** The characters that are not yet taken lie from the one up to the other. */
        private int at;

        private int end;
        private int line = 1;

        Words(Reader reader) {
            this.reader = new PushbackReader(reader, BUFFER_CHARS);
        }

        /** The first character of the next word, or −1 at the end. */
        int peek() throws IOException {
            for (boolean comment = false; has(1); at++) {
                char c = buffer[at];
                comment = c != '\n' && (comment || c == '#');
                line += c == '\n' ? 1 : 0;
                if (!comment && !isBlank(c) && c != BYTE_ORDER_MARK) {
                    return c;
                }
            }
            return -1;
        }

        /** Hands the remaining text to another parser. */
        Reader rest() throws IOException {
            reader.unread(buffer, at, end - at);
            return reader;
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
            int limit = has(MAX_WORD) ? at + MAX_WORD : end;
            int stop = at;
            while (stop < limit && !isBlank(buffer[stop])) {
                stop++;
            }
            String word = new String(buffer, at, stop - at);
            at = stop;
            return word;
        }

        /** The JDK's test alone would take a third of the parsing's time. */
        private static boolean isBlank(char c) {
            return (c <= ' ' || c > '~') && Character.isWhitespace(c);
        }

        /** Whether that many more characters come, which are then in the buffer. */
        private boolean has(int count) throws IOException {
            while (end - at < count) {
                System.arraycopy(buffer, at, buffer, 0, end - at);
                end -= at;
                at = 0;
                int more = reader.read(buffer, end, buffer.length - end);
                if (more < 0) {
                    return false;
                }
                end += more;
            }
            return true;
        }
    }
}
