package io.fieldforge.circom.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Fills in the template of a verifier in Solidity. Only numbers and our own names go into it. */
public final class Contract {
    private final Map<String, String> holes = new HashMap<>();
    private final List<String> constants = new ArrayList<>();

    /** Solidity has no arrays of length 0, so a circuit without public signals has no such parameter. */
    public Contract(Pairing pairing, int signals) {
        if (KnownCurve.of(pairing) != KnownCurve.BN254) {
            throw new InvalidInputException("a verifier in Solidity is for BN254 alone, and this key is on "
                    + KnownCurve.of(pairing).jsonName());
        }
        fill("order", pairing.scalarField().modulus().toString());
        fill("signals", signals == 0 ? "" : ", uint256[" + signals + "] calldata _pubSignals");
    }

    public Contract fill(String hole, String text) {
        holes.put(hole, text);
        return this;
    }

    /** Fills a hole with statements of an assembly block. */
    public Contract fillAssembly(String hole, Stream<String> statements) {
        return fill(
                hole, statements.map(statement -> " ".repeat(12) + statement).collect(Collectors.joining("\n")));
    }

    public Contract constant(String name, BigInteger value) {
        constants.add("    uint256 private constant " + name + " = " + value + ";");
        return this;
    }

    /** NAME_X and NAME_Y; or in G2 NAME_X1, NAME_X0, and so on. */
    public Contract constant(String name, Point point) {
        List<FieldElement> words = SnarkJson.solidityCoordinates(point);
        List<String> suffixes = words.size() == 2 ? List.of("_X", "_Y") : List.of("_X1", "_X0", "_Y1", "_Y0");
        IntStream.range(0, words.size())
                .forEach(i -> constant(name + suffixes.get(i), words.get(i).toBigInteger()));
        return this;
    }

    /** Closes the template. */
    public String render(InputStream template) {
        fill("constants", String.join("\n", constants));
        try (template) {
            return Pattern.compile("\\$(\\w+)")
                    .matcher(new String(template.readAllBytes(), UTF_8))
                    .replaceAll(hole -> Objects.requireNonNull(holes.get(hole.group(1))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
