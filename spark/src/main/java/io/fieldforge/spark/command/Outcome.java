package io.fieldforge.spark.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.fieldforge.InvalidInputException;
import io.fieldforge.command.CheckFailedException;
import io.fieldforge.command.Destination;
import io.fieldforge.formats.InputFile;
import io.fieldforge.formats.JsonFiles;
import io.fieldforge.spark.internal.RowJob;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.storage.StorageLevel;

/** What one row or file prints, and whether that is a failure. */
final class Outcome implements Serializable {
    private static final long serialVersionUID = 1;

    private final Kind kind;

    /** In UTF-8. Java's serialisation takes many times longer over a string. */
    private final byte[] text;

    Outcome(Kind kind, String text) {
        this.kind = kind;
        this.text = text.getBytes(UTF_8);
    }

    enum Kind {
        GOOD,
        NOT_VALID,
        MALFORMED
    }

    interface Printer extends Serializable {
        JsonNode json(Row row);
    }

    static Outcome of(Row row, Printer printer) {
        if (row.getAs(RowJob.ERROR) instanceof String error) {
            String file = row.getAs(Job.FILE);
            return new Outcome(Kind.MALFORMED, error.startsWith(file + ":") ? error : file + ": " + error);
        }
        return new Outcome(Kind.GOOD, printer.json(row) + "\n");
    }

    /** The work's text, or its refusal. */
    static Outcome of(Supplier<String> work) {
        try {
            return new Outcome(Kind.GOOD, work.get());
        } catch (CheckFailedException e) {
            return new Outcome(Kind.NOT_VALID, String.valueOf(e.getMessage()));
        } catch (InvalidInputException e) {
            return new Outcome(Kind.MALFORMED, String.valueOf(e.getMessage()));
        }
    }

    /** All tasks run before anything is written. The driver then fetches one partition at a time. */
    static void deliver(JavaRDD<Outcome> outcomes, Destination destination) {
        outcomes.persist(StorageLevel.DISK_ONLY());
        JavaRDD<Outcome> failures = outcomes.filter(outcome -> outcome.kind != Kind.GOOD);
        long failed = failures.count();
        Iterable<byte[]> lines = () -> outcomes.map(Outcome::line).toLocalIterator();
        destination.deliver(
                out -> {
                    for (byte[] line : lines) {
                        out.write(line);
                    }
                },
                file -> firstDifference(lines.iterator(), file));
        if (failed > 0) {
            List<Outcome> malformed =
                    failures.filter(outcome -> outcome.kind == Kind.MALFORMED).take(1);
            (malformed.isEmpty() ? failures.first() : malformed.getFirst()).fail(failed);
        }
    }

    /** Fails if a row has an error, or is not valid. */
    static void requireGood(Dataset<Row> rows) {
        Dataset<Row> malformed = rows.select(RowJob.ERROR).na().drop();
        if (!malformed.isEmpty()) {
            new Outcome(Kind.MALFORMED, malformed.first().getString(0)).fail(malformed.count());
        }
        long invalid = List.of(rows.columns()).contains("valid")
                ? rows.where("not valid").count()
                : 0;
        if (invalid > 0) {
            new Outcome(Kind.NOT_VALID, "a proof does not match its commitment").fail(invalid);
        }
    }

    private static Optional<String> firstDifference(Iterator<byte[]> lines, InputFile file) {
        Iterator<String> expected = file.text(file.bytes(1 << 30)).lines().iterator();
        for (long line = 1; lines.hasNext() || expected.hasNext(); line++) {
            if (!lines.hasNext()
                    || !expected.hasNext()
                    || !new String(lines.next(), UTF_8)
                            .strip()
                            .equals(expected.next().strip())) {
                return Optional.of("the result differs at line " + line);
            }
        }
        return Optional.empty();
    }

    String text() {
        return new String(text, UTF_8);
    }

    private byte[] line() {
        return kind == Kind.GOOD ? text : (JsonFiles.object().put(RowJob.ERROR, text()) + "\n").getBytes(UTF_8);
    }

    private void fail(long rows) {
        String message = text() + (rows > 1 ? " (and " + (rows - 1) + " more rows failed)" : "");
        throw kind == Kind.NOT_VALID ? new CheckFailedException(message) : new InvalidInputException(message);
    }
}
