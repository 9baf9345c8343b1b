package io.fieldforge.cli.selftest;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Catalogue;
import io.fieldforge.algebra.Field;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.algebra.Secp256k1;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.compute.Device;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.Scope;
import io.fieldforge.hash.ByteHash;
import io.fieldforge.hash.Merkle;
import io.fieldforge.hash.Poseidon2;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.Stream;

/** Runs the checks on all cores, since most of their time is compilation, and reports them in order. */
public final class SelfTest {
    private static final String GREEN = "\u001b[32m";
    private static final String RED = "\u001b[31m";
    private static final String PLAIN = "\u001b[0m";

    private final List<String> words;
    private int failures;

    private record Outcome(String name, long millis, Optional<String> failure) {}

    /** Only the checks whose names contain one of the words, or all if there are none. */
    public SelfTest(List<String> words) {
        this.words = words;
    }

    public void run(Engine engine, PrintWriter report, boolean colour) {
        List<Check> all = checks(engine.device());
        for (String word : words) {
            if (all.stream().noneMatch(check -> check.name().contains(word))) {
                throw new InvalidInputException(
                        "no check on " + engine.device().id() + " has '" + word + "' in its name");
            }
        }
        List<Check> chosen = all.stream()
                .filter(check -> words.isEmpty() || words.stream().anyMatch(check.name()::contains))
                .toList();
        report.println(engine.device());
        try (ExecutorService threads =
                Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors())) {
            List<CompletableFuture<Outcome>> running = chosen.stream()
                    .map(check -> CompletableFuture.supplyAsync(() -> attempt(engine, check), threads))
                    .toList();
            for (CompletableFuture<Outcome> pending : running) {
                Outcome outcome = pending.join();
                failures += outcome.failure.isPresent() ? 1 : 0;
                report.println(line(outcome, colour));
            }
        }
        report.println((chosen.size() - failures) + " of " + chosen.size() + " checks passed");
    }

    public int failures() {
        return failures;
    }

    private static List<Check> checks(Device device) {
        List<Field> fields = Stream.concat(Catalogue.fieldNames().stream(), Catalogue.binomialFieldNames().stream())
                .map(Catalogue::field)
                .toList();
        List<PrimeField> primes = fields.stream()
                .filter(field -> field.degree() == 1)
                .map(Field::primeField)
                .toList();
        List<CurveChecks> curves = Catalogue.curveNames().stream()
                .map(Catalogue::curve)
                .map(CurveChecks::new)
                .toList();
        List<PrimeField> varied = List.of(Bls12381.FR, Secp256k1.FP, SmallFields.GOLDILOCKS, SmallFields.BABY_BEAR);
        return Stream.of(
                        fields.stream().map(FieldChecks::arithmetic),
                        primes.stream()
                                .filter(prime -> !prime.equals(SmallFields.MERSENNE_31))
                                .map(FieldChecks::ntt),
                        Stream.of(Bls12381.FR, SmallFields.GOLDILOCKS, SmallFields.BABY_BEAR)
                                .filter(_ -> device.isGpu())
                                .map(FieldChecks::longNtt),
                        curves.stream().map(CurveChecks::msm),
                        curves.stream().map(CurveChecks::pointFft),
                        curves.stream().map(CurveChecks::decoding),
                        Stream.of(Bls12381.G1, Bls12381.G2, Bn254.G1, Bn254.G2)
                                .filter(_ -> device.isGpu())
                                .map(curve -> new CurveChecks(curve).largeJobs()),
                        varied.stream().map(FieldChecks::scansAndMoves),
                        varied.stream().map(FieldChecks::expressions),
                        varied.stream().map(ProtocolChecks::polynomials),
                        Stream.of(Bls12381.FR, Bn254.FR).map(ProtocolChecks::sumcheck),
                        Stream.of(Bls12381.PAIRING, Bn254.PAIRING).map(ProtocolChecks::fk20),
                        Stream.of(ProtocolChecks.blobs()),
                        Stream.of(Poseidon2.BABY_BEAR_16, Poseidon2.KOALA_BEAR_24, Poseidon2.GOLDILOCKS_12)
                                .map(HashChecks::poseidon2),
                        Stream.of(
                                HashChecks.merkle(Poseidon2.BABY_BEAR_16),
                                HashChecks.opening("poseidon", Merkle.ofPoseidon()),
                                HashChecks.opening("keccak256", Merkle.of(ByteHash.KECCAK_256)),
                                HashChecks.opening("sha256", Merkle.of(ByteHash.SHA_256))),
                        Stream.of(SmallFields.BABY_BEAR, SmallFields.KOALA_BEAR).map(HashChecks::stark),
                        primes.stream()
                                .filter(_ -> device.kind() != Device.Kind.CPU)
                                .map(ProtocolChecks::customKernel),
                        varied.stream().map(FieldChecks::rangeCheck),
                        Stream.of(
                                        FieldChecks.arithmetic(Bls12381.FR),
                                        FieldChecks.ntt(Bls12381.FR),
                                        new CurveChecks(Bls12381.G1).msm())
                                .map(Check::withPlantedError))
                .flatMap(Function.identity())
                .toList();
    }

    private static Outcome attempt(Engine engine, Check check) {
        long start = System.nanoTime();
        Optional<String> failure = Optional.empty();
        try (Scope scope = engine.scope()) {
            check.body().accept(new Trial(scope, false));
        } catch (RuntimeException e) {
            failure = Optional.of(String.valueOf(e.getMessage()));
        }
        return new Outcome(
                check.name(), Duration.ofNanos(System.nanoTime() - start).toMillis(), failure);
    }

    private static String line(Outcome outcome, boolean colour) {
        String verdict = outcome.failure.isEmpty() ? "PASS" : "FAIL";
        String shown = colour ? (outcome.failure.isEmpty() ? GREEN : RED) + verdict + PLAIN : verdict;
        return String.format(
                Locale.ROOT,
                "%s %6d ms  %s%s",
                shown,
                outcome.millis,
                outcome.name,
                outcome.failure.map(": "::concat).orElse(""));
    }
}
