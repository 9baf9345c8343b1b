package io.fieldforge.groth16;

import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import io.fieldforge.circom.Contribution;
import io.fieldforge.circom.VerificationException;
import io.fieldforge.circom.ceremony.Pieces;
import io.fieldforge.circom.ceremony.Progress;
import io.fieldforge.circom.format.Ceremony;
import io.fieldforge.compute.Engine;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import java.util.stream.Stream;

/** Verifies that a key comes from a first one by the contributions that it lists. Points are summed with the powers of one random ρ. */
final class KeyCheck {
    private final Engine engine;
    private final Zkey first;
    private final Zkey key;
    private final Pairing pairing;
    private final FieldElement rho;
    private final Progress progress;

    KeyCheck(Engine engine, Zkey first, Zkey key, DoubleConsumer listener) {
        this.engine = engine;
        this.first = first;
        this.key = key;
        pairing = key.header.pairing();
        engine.prepareMsm(pairing.g1());
        rho = pairing.scalarField().random(new SecureRandom());
        progress = new Progress(
                listener,
                2 * key.bytesOf(Zkey.Part.C).byteSize()
                        + 3 * key.bytesOf(Zkey.Part.H).byteSize());
    }

    List<Contribution> run(Ceremony ceremony) {
        Zkey.Header header = key.header;
        require(
                header.withDelta(pairing.g1().generator(), pairing.g2().generator())
                        .equals(first.header),
                "the header section (2) is not that of this circuit and ceremony");
        ceremony.requirePowers(pairing.scalarField(), header.domain().size());
        DeltaStep.History history = DeltaStep.History.of(key);
        requireSame(Zkey.COEFFICIENTS, "the coefficients section (4)");
        Stream.of(Zkey.Part.IC, Zkey.Part.A, Zkey.Part.B1, Zkey.Part.B2)
                .forEach(part -> requireSame(part.section, part.title()));
        require(
                Arrays.equals(history.circuitHash(), DeltaStep.History.of(first).circuitHash()),
                "the contributions section (10) has the hash of another circuit or ceremony");
        for (int i = 0; i < history.steps().size(); i++) {
            Optional<String> fault = history.fault(i);
            require(
                    fault.isEmpty(),
                    "the contributions section (10): contribution " + (i + 1) + ": " + fault.orElse(""));
        }
        require(
                header.delta1().equals(history.deltaAfter(history.steps().size()))
                        && isOverDelta(pairing.g1().generator(), header.delta1()),
                "the header section (2) has another delta than the contributions lead to");
        require(
                isOverDelta(sumOfC(key), sumOfC(first)),
                Zkey.Part.C.title() + " is not that of the first key, over delta");
        require(holdsH(ceremony), Zkey.Part.H.title() + " is not that of the ceremony, over delta");
        progress.finish();
        return history.steps().stream()
                .map(step -> step.remarks().withHash(step.hash()))
                .toList();
    }

    /**
     * The H points are the Lagrange points of a coset on which Xⁿ − 1 is −2, so they give R(τ)·(τⁿ − 1) from the values of any R. A quotient has
     * n − 1 coefficients, and a key that went through Bellman's format is right for no more.
     */
    private boolean holdsH(Ceremony ceremony) {
        long n = key.header.domain().size();
        Pieces powers = ceremony.pieces(engine, Ceremony.Series.TAU_G1, progress);
        Point expected = powers.atPowers(n, 2 * n - 1, rho).sub(powers.atPowers(0, n - 1, rho));
        return isOverDelta(
                key.pieces(engine, Zkey.Part.H, progress)
                        .atValues(0, key.header.coset(), rho, n - 1)
                        .mul(-2),
                expected);
    }

    private Point sumOfC(Zkey file) {
        Pieces pieces = file.pieces(engine, Zkey.Part.C, progress);
        return pieces.atPowers(0, pieces.length(), rho);
    }

    private boolean isOverDelta(Point quotient, Point whole) {
        return pairing.product(
                        List.of(quotient, whole.neg()),
                        List.of(key.header.delta2(), pairing.g2().generator()))
                .isOne();
    }

    private void requireSame(int section, String title) {
        require(
                key.sections.whole(section).mismatch(first.sections.whole(section)) < 0,
                title + " is not that of this circuit and ceremony");
    }

    private static void require(boolean holds, String fault) {
        if (!holds) {
            throw new VerificationException(fault);
        }
    }
}
