package io.fieldforge.circom.ceremony;

import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import io.fieldforge.circom.Contribution;
import io.fieldforge.circom.VerificationException;
import io.fieldforge.circom.format.Ceremony;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.Monitor;
import io.fieldforge.spi.Task;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;

/**
 * Verifies a ceremony: its history, and that its points are the powers of the secrets that the history ends in. A series is summed with the
 * powers of one random ρ, so a wrong one passes only if ρ is one of at most 2^29 roots.
 */
public final class TauCheck {
    private final Engine engine;
    private final Ceremony ceremony;
    private final Pairing pairing;
    private final FieldElement rho;
    private final FirstCeremony start;
    private final Progress progress;

    public TauCheck(Engine engine, Ceremony ceremony, DoubleConsumer listener) {
        this.engine = engine;
        this.ceremony = ceremony;
        pairing = ceremony.curve().pairing();
        engine.prepareMsm(pairing.g1());
        engine.prepareMsm(pairing.g2());
        rho = pairing.scalarField().random(new SecureRandom());
        start = new FirstCeremony(ceremony.curve(), ceremony.wholePower());
        progress = new Progress(
                listener,
                start.bytes()
                        + new FirstCeremony(ceremony.curve(), ceremony.power()).bytes()
                                * (ceremony.isPrepared() ? 3 : 1));
    }

    public List<Contribution> run() {
        List<TauStep> history = TauStep.allOf(ceremony);
        if (history.isEmpty()) {
            throw new VerificationException("the ceremony has no contribution, so everyone knows its secrets");
        }
        Monitor ofHistory = new Monitor();
        try (Task<Optional<String>> fault = Task.start(() -> ofHistory.run(() -> faultOf(history)))) {
            Optional<String> ofPoints;
            try {
                ofPoints = faultOfPoints(history.getLast());
            } catch (RuntimeException e) {
                // A beacon can take an hour, and a malformed point need not wait for it.
                ofHistory.cancel();
                throw e;
            }
            fault.get().or(() -> ofPoints).ifPresent(message -> {
                throw new VerificationException(message);
            });
        }
        progress.finish();
        return history.stream()
                .map(step -> step.remarks().withHash(step.responseHash()))
                .toList();
    }

    private Optional<String> faultOf(List<TauStep> history) {
        byte[] first = start.challenge(progress);
        return IntStream.range(0, history.size())
                .mapToObj(i -> history.get(i)
                        .fault(
                                pairing,
                                i == 0
                                        ? TauStep.Secrets.none(pairing)
                                        : history.get(i - 1).after(),
                                i == 0 ? first : history.get(i - 1).nextChallenge())
                        .map(cause -> "the contributions section: contribution " + (i + 1) + ": " + cause))
                .flatMap(Optional::stream)
                .findFirst();
    }

    private Optional<String> faultOfPoints(TauStep last) {
        Blake2b challenge = new Blake2b().update(last.responseHash());
        List<Point> starts = List.of(
                pairing.g1().generator(),
                pairing.g2().generator(),
                last.after().alpha(),
                last.after().beta1());
        for (Ceremony.Series series : Ceremony.Series.values()) {
            List<Point> sums = prefixSums(series, challenge);
            if (!sums.getFirst().equals(starts.get(series.ordinal())) || !arePowers(series, sums, last.after())) {
                return Optional.of(series.title() + " does not hold the powers that the contributions lead to");
            }
            if (ceremony.isPrepared() && !matchesLagrange(series, sums)) {
                return Optional.of(series.lagrangeTitle() + " does not match the powers");
            }
        }
        if (!ceremony.betaG2().equals(last.after().beta2())) {
            return Optional.of("the betaG2 section (6) is not what the contributions lead to");
        }
        // Only the whole ceremony has the points that the hash covers.
        boolean hashes = ceremony.isReduced()
                || Arrays.equals(challenge.update(List.of(last.after().beta2())).digest(), last.nextChallenge());
        return hashes
                ? Optional.empty()
                : Optional.of(
                        "the contributions section: the hashes of the last contribution are not those of the points");
    }

    /** Σ ρⁱ·Pᵢ over the first 1, 2, 4, ... points, and at last over all. The points go into the hash meanwhile. */
    private List<Point> prefixSums(Ceremony.Series series, Blake2b hash) {
        Pieces pieces = ceremony.pieces(engine, series, progress);
        List<Point> sums = new ArrayList<>();
        for (long rows = 1; rows <= series.mostRows(ceremony.power()); rows *= 2) {
            Point more = pieces.msm(rows / 2, Math.min(rows, pieces.length()), (points, first) -> {
                hash.update(points.toBytes(Encoding.EVM));
                return points.scope().powers(rho.pow(first), rho, points.length());
            });
            sums.add(sums.isEmpty() ? more : sums.getLast().add(more));
        }
        return sums;
    }

    /** The sum without its first term must be τ·ρ times that without its last. */
    private boolean arePowers(Ceremony.Series series, List<Point> sums, TauStep.Secrets secrets) {
        long last = series.count(ceremony.power()) - 1;
        Point lower = sums.getLast()
                .sub(ceremony.point(series, last).mul(rho.pow(last)))
                .mul(rho);
        Point upper = sums.getLast().sub(sums.getFirst());
        return series == Ceremony.Series.TAU_G2
                ? KnowledgeProof.haveOneRatio(pairing, pairing.g1().generator(), secrets.tau1(), lower, upper)
                : KnowledgeProof.haveOneRatio(
                        pairing, lower, upper, pairing.g2().generator(), secrets.tau2());
    }

    /** Each prefix sum is a polynomial's value at τ, which its values on a domain must give too. */
    private boolean matchesLagrange(Ceremony.Series series, List<Point> sums) {
        Pieces pieces = ceremony.lagrangePieces(engine, series, progress);
        return IntStream.range(0, sums.size())
                .allMatch(log -> sums.get(log)
                        .equals(pieces.atValues(
                                (1L << log) - 1,
                                ceremony.curve().domain(1L << log),
                                rho,
                                Math.min(1L << log, series.count(ceremony.power())))));
    }
}
