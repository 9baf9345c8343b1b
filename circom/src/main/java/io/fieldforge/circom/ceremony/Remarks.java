package io.fieldforge.circom.ceremony;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.InvalidInputException;
import io.fieldforge.circom.Beacon;
import io.fieldforge.circom.Contribution;
import io.fieldforge.circom.format.SectionWriter;
import io.fieldforge.circom.format.SnarkJson;
import io.fieldforge.spi.sections.Cursor;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** What ends a contribution in both kinds of file: whether it is a beacon, and tagged values that no hash covers. */
public record Remarks(String name, Optional<Beacon> beacon) {
    private static final int MAX_NAME_LENGTH = 64;
    private static final byte NAME = 1;
    private static final byte ITERATIONS = 2;
    private static final byte BEACON_HASH = 3;

    /** For a new contribution. */
    public static Remarks checked(String name, Optional<Beacon> beacon) {
        if (name.length() > MAX_NAME_LENGTH) {
            throw new InvalidInputException(
                    "a name has at most " + MAX_NAME_LENGTH + " characters, not " + name.length());
        }
        return new Remarks(name, beacon);
    }

    public static Remarks read(Cursor file) {
        int kind = file.count();
        Cursor tagged = new Cursor(file.take(file.count()), "its list of remarks");
        byte[][] values = new byte[BEACON_HASH + 1][];
        for (int last = 0; tagged.has(1); ) {
            int tag = tagged.bytes(1)[0];
            if (tag <= last || tag > BEACON_HASH) {
                throw new InvalidInputException("it has a remark that is unknown, or out of order");
            }
            values[tag] = tagged.bytes(tag == ITERATIONS ? 1 : Byte.toUnsignedInt(tagged.bytes(1)[0]));
            last = tag;
        }
        if (kind > 1 || (values[ITERATIONS] != null) != (kind == 1) || (values[BEACON_HASH] != null) != (kind == 1)) {
            throw new InvalidInputException(
                    "it is neither a plain contribution nor a beacon with its hash and exponent");
        }
        return new Remarks(
                values[NAME] == null ? "" : new String(values[NAME], UTF_8),
                kind == 0
                        ? Optional.empty()
                        : Optional.of(
                                new Beacon(HexFormat.of().formatHex(values[BEACON_HASH]), values[ITERATIONS][0])));
    }

    public byte[] toBytes() {
        ByteArrayOutputStream tagged = new ByteArrayOutputStream();
        byte[] text = name.getBytes(UTF_8);
        if (text.length > 0) {
            tagged.writeBytes(SectionWriter.join(new byte[] {NAME, (byte) text.length}, text));
        }
        beacon.ifPresent(given -> {
            byte[] hash = HexFormat.of().parseHex(given.hex());
            tagged.writeBytes(SectionWriter.join(
                    new byte[] {ITERATIONS, (byte) given.logIterations(), BEACON_HASH, (byte) hash.length}, hash));
        });
        return SectionWriter.join(SectionWriter.ints(beacon.isPresent() ? 1 : 0, tagged.size()), tagged.toByteArray());
    }

    public Contribution withHash(byte[] hash) {
        return new Contribution(name, HexFormat.of().formatHex(hash), beacon);
    }

    /** Reads a count, and so many contributions, which must be all that is left. A refusal names its contribution. */
    public static <T> List<T> readHistory(Cursor file, Function<Cursor, T> contribution) {
        List<T> history = new ArrayList<>();
        for (int left = file.count(); left > 0; left--) {
            history.add(SnarkJson.named(
                    "the contributions section: contribution " + (history.size() + 1), () -> contribution.apply(file)));
        }
        file.items(0, 1);
        return history;
    }
}
