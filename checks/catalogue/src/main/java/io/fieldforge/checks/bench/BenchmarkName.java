package io.fieldforge.checks.bench;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Catalogue;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.Pairing;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A name such as msm/bls12-381-g1/128x2^12/precomputed: a kind, a subject, a size that may be rows times a length, and
 * a variant.
 */
public record BenchmarkName(String text, String kind, String subject, long rows, long length, String variant) {
    private static final String SIZE = "2\\^(?:[1-3]?\\d)|[1-9]\\d{0,9}";
    private static final Pattern FORM =
            Pattern.compile("([a-z0-9-]+)/([a-z0-9-]+)/(?:([1-9]\\d{0,6})x)?(" + SIZE + ")(?:[/-]([a-z0-9]+))?");

    static Optional<BenchmarkName> parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        String size = parts.group(4);
        return Optional.of(new BenchmarkName(
                text,
                parts.group(1),
                parts.group(2),
                Long.parseLong(Objects.requireNonNullElse(parts.group(3), "1")),
                size.startsWith("2^") ? 1L << Integer.parseInt(size.substring(2)) : Long.parseLong(size),
                Objects.requireNonNullElse(parts.group(5), "")));
    }

    long total() {
        return rows * length;
    }

    /** A curve's family, such as bls12-381, stands for its scalar field. */
    Field field() {
        return Catalogue.field(Catalogue.fieldNames().contains(subject + "-fr") ? subject + "-fr" : subject);
    }

    Curve curve() {
        return Catalogue.curve(subject);
    }

    Pairing pairing() {
        return Stream.of(Bls12381.PAIRING, Bn254.PAIRING)
                .filter(pairing -> pairing.scalarField().equals(field()))
                .findFirst()
                .orElseThrow(() -> new InvalidInputException(text + ": this runs on bls12-381 or bn254"));
    }
}
