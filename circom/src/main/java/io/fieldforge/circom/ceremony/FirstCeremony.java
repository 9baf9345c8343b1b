package io.fieldforge.circom.ceremony;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.circom.format.Ceremony;
import io.fieldforge.circom.format.KnownCurve;
import io.fieldforge.circom.format.SectionWriter;
import io.fieldforge.spi.Watch;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.stream.Stream;

/** A ceremony before any contribution, in which every point is its curve's generator. */
public record FirstCeremony(KnownCurve curve, int power) {
    private static final int POINTS_AT_ONCE = 1 << 12;

    private interface Sink<E extends Exception> {
        void accept(byte[] bytes) throws E;
    }

    public void writeTo(OutputStream out, DoubleConsumer listener) throws IOException {
        if (power < 1 || power > Ceremony.MAX_POWER) {
            throw new InvalidInputException("the power is from 1 to " + Ceremony.MAX_POWER + ", not " + power);
        }
        Progress progress = new Progress(listener, bytes());
        SectionWriter file = Ceremony.start(out, curve.pairing(), power, Ceremony.CONTRIBUTIONS);
        for (Ceremony.Series series : Ceremony.Series.values()) {
            file.begin(series.section(), series.bytes(curve.pairing(), power));
            repeat(series, Encoding.MONTGOMERY, progress, file::write);
        }
        file.section(Ceremony.BETA_G2, curve.pairing().g2().generator().toBytes(Encoding.MONTGOMERY));
        file.section(Ceremony.CONTRIBUTIONS, SectionWriter.ints(0));
    }

    /** The bytes of all four series. */
    long bytes() {
        return Stream.of(Ceremony.Series.values())
                .mapToLong(series -> series.bytes(curve.pairing(), power))
                .sum();
    }

    /** The challenge of the first contributor. */
    byte[] challenge(Progress progress) {
        Blake2b hash = new Blake2b().update(new Blake2b().digest());
        Stream.of(Ceremony.Series.values()).forEach(series -> repeat(series, Encoding.EVM, progress, hash::update));
        return hash.update(List.of(curve.pairing().g2().generator())).digest();
    }

    private <E extends Exception> void repeat(
            Ceremony.Series series, Encoding encoding, Progress progress, Sink<E> sink) throws E {
        byte[] point = series.curve(curve.pairing()).generator().toBytes(encoding);
        byte[] run =
                SectionWriter.join(Collections.nCopies(POINTS_AT_ONCE, point).toArray(byte[][]::new));
        for (long left = series.bytes(curve.pairing(), power); left > 0; left -= run.length) {
            Watch.current().checkpoint();
            sink.accept(left < run.length ? Arrays.copyOf(run, (int) left) : run);
            progress.advance(Math.min(left, run.length));
        }
    }
}
