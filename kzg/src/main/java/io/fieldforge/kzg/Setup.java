package io.fieldforge.kzg;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.spi.Lazy;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The powers τⁱ·G of a secret τ on both curves of a pairing. It is an immutable host value, for any engine.
 *
 * <p>Loading checks that every point is in its subgroup, that they are the powers of one secret, and that Lagrange
 * points, if given, belong to the same secret. The engine does that work, and is not kept.
 */
public final class Setup {
    /** The most points that a setup may have on either curve. One from text or from arrays has at most 2^24. */
    public static final int MAX_POINTS = 1 << 28;

    /** A ceremony has as many powers in G2 as rows, and a verifier needs only one more than a coset has points. */
    private static final int G2_POWERS_OF_A_CEREMONY = 257;

    private static final Lazy<Setup> MAINNET = new Lazy<>(Setup::readMainnet);

    private final Pairing pairing;
    private final Encoding g1Encoding;
    private final MemorySegment g1;
    private final byte[] g2;
    private final Map<Integer, Point> decodedG2 = new ConcurrentHashMap<>();
    private final Map<Integer, Pairing.Prepared> preparedG2 = new ConcurrentHashMap<>();

    /** G2 is compressed. The points are known to be valid. */
    Setup(Pairing pairing, Encoding g1Encoding, MemorySegment g1, byte[] g2) {
        this.pairing = pairing;
        this.g1Encoding = g1Encoding;
        this.g1 = g1;
        this.g2 = g2;
    }

    /** Returns the output of Ethereum's KZG ceremony, which comes with this jar: 4,096 points in G1 and 65 in G2. */
    public static Setup mainnet() {
        return MAINNET.get();
    }

    /**
     * Reads c-kzg's text form, with both kinds of G1 points or with either, or the consensus specification's JSON.
     * Points are in their curve's {@link Curve#compressedEncoding}. It also reads snarkjs's .ptau: all its powers in G1, and up to 257 in G2.
     *
     * @throws InvalidInputException if the file is malformed or fails the checks
     * @throws IOException if it cannot be read
     */
    public static Setup load(Engine engine, Pairing pairing, Path file) throws IOException {
        try (InputStream stream = Files.newInputStream(file)) {
            return load(engine, pairing, stream);
        }
    }

    /**
     * Reads a setup as {@link #load(Engine, Pairing, Path)} does. The stream is left open.
     *
     * @param stream the content of a setup file
     * @throws InvalidInputException if the content is malformed or fails the checks
     * @throws IOException if it cannot be read
     */
    public static Setup load(Engine engine, Pairing pairing, InputStream stream) throws IOException {
        return loadInsecure(engine, pairing, stream).requireUnknownSecret();
    }

    /**
     * Reads and checks a setup as {@link #load(Engine, Pairing, InputStream)} does, but also takes one whose secret everyone knows, such
     * as a ceremony with no contribution. Anyone can forge its proofs, so it is for tests.
     *
     * @param stream the file's content, which this does not close
     * @throws IOException if the stream fails
     */
    public static Setup loadInsecure(Engine engine, Pairing pairing, InputStream stream) throws IOException {
        PushbackInputStream start = new PushbackInputStream(stream, Integer.BYTES);
        if (PtauFile.isNext(start)) {
            return of(engine, pairing, PtauFile.read(start, pairing, MAX_POINTS, G2_POWERS_OF_A_CEREMONY));
        }
        SetupFile file = SetupFile.read(start, pairing);
        return checked(engine, pairing, file.g1Monomial(), file.g1Lagrange(), file.g2Monomial());
    }

    /**
     * Reads and checks only the first powers of a ceremony, however large its file is.
     *
     * @param ptau snarkjs's .ptau file, prepared for phase 2 or not
     * @throws InvalidInputException if the file is malformed, has fewer powers, or they fail the checks
     * @throws IOException if it cannot be read
     */
    public static Setup load(Engine engine, Pairing pairing, Path ptau, int g1Count, int g2Count) throws IOException {
        SetupCheck.requireCounts(g1Count, g2Count, MAX_POINTS);
        try (InputStream stream = Files.newInputStream(ptau)) {
            Setup setup = of(engine, pairing, PtauFile.read(stream, pairing, g1Count, g2Count));
            requireAtLeast(g1Count, setup.g1Count(), "G1");
            requireAtLeast(g2Count, setup.g2Count(), "G2");
            return setup.requireUnknownSecret();
        }
    }

    /**
     * Makes a setup with no check that its points are the powers of one secret, for a prover that verifies its own proofs.
     *
     * @param g1Powers the powers in G1, which are copied
     * @param secretInG2 the secret times G2's generator
     * @throws InvalidInputException if the points are on other curves, or too many
     */
    public static Setup unchecked(Pairing pairing, PointVector g1Powers, Point secretInG2) {
        SetupCheck.requireCounts(g1Powers.length(), 2, MAX_POINTS);
        if (!g1Powers.curve().equals(pairing.g1()) || !secretInG2.curve().equals(pairing.g2())) {
            throw new InvalidInputException("the points are not those of the " + pairing);
        }
        ByteArrayOutputStream g2 = new ByteArrayOutputStream();
        Stream.of(pairing.g2().generator(), secretInG2)
                .forEach(point -> g2.writeBytes(point.toBytes(pairing.g2().compressedEncoding())));
        return new Setup(pairing, Encoding.MONTGOMERY, onHost(g1Powers), g2.toByteArray());
    }

    /**
     * Makes a setup from c-kzg's three arrays of compressed points. One of the two G1 arrays may be empty. Lagrange
     * points are in natural order.
     *
     * @param g1Monomial the powers in G1, or an empty array
     * @param g1Lagrange the Lagrange points in G1, or an empty array
     * @param g2Monomial the powers in G2
     * @throws InvalidInputException if they fail the checks
     */
    public static Setup of(Engine engine, Pairing pairing, byte[] g1Monomial, byte[] g1Lagrange, byte[] g2Monomial) {
        return checked(engine, pairing, g1Monomial, g1Lagrange, g2Monomial.clone())
                .requireUnknownSecret();
    }

    private static Setup checked(Engine engine, Pairing pairing, byte[] g1Monomial, byte[] g1Lagrange, byte[] g2) {
        engine.prepareMsm(pairing.g1());
        try (Scope scope = engine.scope()) {
            PointVector powers = new SetupCheck(scope, pairing).checkedPowers(g1Monomial, g1Lagrange, g2);
            return new Setup(pairing, Encoding.MONTGOMERY, onHost(powers), g2);
        }
    }

    /**
     * Returns a setup whose secret the caller knows, and so can forge any proof with. It is for tests only.
     *
     * @param secret τ, in the pairing's scalar field
     */
    public static Setup insecure(Engine engine, Pairing pairing, FieldElement secret, int g1Count, int g2Count) {
        SetupCheck.requireCounts(g1Count, g2Count, MAX_POINTS);
        try (Scope scope = engine.scope()) {
            FieldVector powers = scope.powers(pairing.scalarField().one(), secret, g1Count);
            ByteArrayOutputStream g2 = new ByteArrayOutputStream();
            // On the host: they are few, and G2's kernels are slow to compile.
            Stream.iterate(pairing.g2().generator(), point -> point.mul(secret))
                    .limit(g2Count)
                    .forEach(point -> g2.writeBytes(point.toBytes(pairing.g2().compressedEncoding())));
            MemorySegment g1 = onHost(scope.multiples(pairing.g1().generator(), powers));
            return new Setup(pairing, Encoding.MONTGOMERY, g1, g2.toByteArray());
        }
    }

    /** Returns the curves. */
    public Pairing pairing() {
        return pairing;
    }

    /** Returns the number of powers in G1: the most coefficients of a polynomial. */
    public int g1Count() {
        return (int) (g1.byteSize() / pairing.g1().byteLength(g1Encoding));
    }

    /** Returns the number of powers in G2. Verifying a coset of L points takes L + 1. */
    public int g2Count() {
        return g2.length / pairing.g2().byteLength(pairing.g2().compressedEncoding());
    }

    /** Returns the first {@code count} powers in G1, as a new vector. */
    public PointVector g1Powers(Scope scope, int count) {
        requireAtLeast(notNegative(count, "a count"), g1Count(), "G1");
        long bytes = (long) count * pairing.g1().byteLength(g1Encoding);
        return scope.uncheckedPoints(pairing.g1(), g1.asSlice(0, bytes), g1Encoding);
    }

    /**
     * Returns τ^power·G in G2.
     *
     * @param power the exponent, from 0
     * @throws InvalidInputException if the setup has no such power
     */
    public Point g2Power(int power) {
        requireAtLeast(notNegative(power, "a power") + 1L, g2Count(), "G2");
        Encoding encoding = pairing.g2().compressedEncoding();
        int size = pairing.g2().byteLength(encoding);
        return decodedG2.computeIfAbsent(
                power, _ -> pairing.g2().fromBytes(Arrays.copyOfRange(g2, power * size, (power + 1) * size), encoding));
    }

    @Override
    public String toString() {
        return "setup of " + g1Count() + " and " + g2Count() + " powers on " + pairing.g1();
    }

    /** Names the secret, which fixes every other power. */
    String identity() {
        return pairing.g1() + " " + g2Power(1);
    }

    /** Whether e(left, τ^power·G₂) = e(right, G₂): the equation that every KZG verification ends in. */
    boolean isShiftedBy(int power, Point left, Point right) {
        return pairing.pairs()
                .add(left, prepared(power))
                .add(right.neg(), prepared(0))
                .product()
                .isOne();
    }

    private Pairing.Prepared prepared(int power) {
        return preparedG2.computeIfAbsent(
                power, _ -> pairing.prepare(power == 0 ? pairing.g2().generator() : g2Power(power)));
    }

    private static Setup of(Engine engine, Pairing pairing, PtauFile file) {
        try (Scope scope = engine.scope()) {
            return new Setup(pairing, Encoding.MONTGOMERY, file.g1(), new SetupCheck(scope, pairing).checkedG2(file));
        }
    }

    private Setup requireUnknownSecret() {
        if (g2Power(1).x().equals(pairing.g2().generator().x())) {
            throw new InvalidInputException("the setup's secret is 1 or -1, so anyone can forge its proofs;"
                    + " a ceremony needs a contribution (for a test: --insecure, or Setup.loadInsecure)");
        }
        return this;
    }

    private static MemorySegment onHost(PointVector points) {
        MemorySegment bytes =
                Arena.ofAuto().allocate(points.length() * points.curve().byteLength(Encoding.MONTGOMERY));
        points.copyTo(bytes, Encoding.MONTGOMERY);
        return bytes;
    }

    private static int notNegative(int value, String what) {
        if (value < 0) {
            throw new InvalidInputException(what + " cannot be negative, as " + value + " is");
        }
        return value;
    }

    private static void requireAtLeast(long needed, int present, String group) {
        if (needed > present) {
            throw new InvalidInputException(
                    "this needs " + needed + " powers in " + group + ", and the setup has " + present);
        }
    }

    /** The build checks the file's hash, so its points need no checks here. */
    private static Setup readMainnet() {
        try (InputStream stream = Objects.requireNonNull(Setup.class.getResourceAsStream("trusted_setup.txt"))) {
            SetupFile file = SetupFile.read(stream, Bls12381.PAIRING);
            return new Setup(
                    Bls12381.PAIRING, Encoding.ZCASH, MemorySegment.ofArray(file.g1Monomial()), file.g2Monomial());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
