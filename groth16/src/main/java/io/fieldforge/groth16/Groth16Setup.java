package io.fieldforge.groth16;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.circom.Ptau;
import io.fieldforge.circom.R1cs;
import io.fieldforge.circom.format.Ceremony;
import io.fieldforge.circom.format.SectionWriter;
import io.fieldforge.circom.format.SnarkJson;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.Scope;
import io.fieldforge.spi.sections.Cursor;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * Makes Groth16 keys, as snarkjs's {@code groth16 setup} and {@code zkey contribute} do. A key is safe once someone who forgets their
 * secret has contributed to it.
 *
 * {@snippet :
 * try (java.io.OutputStream key = Files.newOutputStream(Path.of("first.zkey"))) {
 *     Groth16Setup.firstKey(engine, R1cs.read(Path.of("circuit.r1cs")), Ptau.read(Path.of("powers.ptau")), key, _ -> {});
 * }
 * }
 */
public final class Groth16Setup {
    /** The most characters of a contributor's name. */
    static final int MAX_NAME_LENGTH = 64;

    private static final int POINTS_AT_ONCE = 1 << 18;
    private static final byte NAME_TAG = 1;

    private Groth16Setup() {}

    /**
     * Writes a circuit's first key, byte for byte as snarkjs would. Anyone can forge its proofs until it has a contribution.
     *
     * @param ceremony the powers of tau, prepared for phase 2
     * @param out where the .zkey file goes; it stays open
     * @param progress hears the fraction that is done
     * @throws InvalidInputException if the ceremony has no contribution, is on another curve, not prepared, or too small, with the power that is needed
     * @throws IOException if the stream fails
     */
    public static void firstKey(Engine engine, R1cs circuit, Ptau ceremony, OutputStream out, DoubleConsumer progress)
            throws IOException {
        try (Scope scope = engine.scope()) {
            new FirstKey(scope, circuit, Ceremony.trusted(ceremony)).writeTo(out, progress);
        }
    }

    /**
     * Multiplies a key's δ by a secret from {@link SecureRandom}, which is not kept, and returns the contribution's hash for the
     * contributor to publish. Nothing here is constant-time, so contribute where nobody can time the work.
     *
     * @param zkey the old .zkey file
     * @param name the contributor's name, which may be empty
     * @param out where the new file goes; it stays open
     * @param progress hears the fraction that is done
     * @throws InvalidInputException if the key is damaged or not for Groth16, or the name is too long
     * @throws IOException if the stream fails
     */
    public static byte[] contribute(
            Engine engine, MemorySegment zkey, String name, OutputStream out, DoubleConsumer progress)
            throws IOException {
        return contribute(engine, zkey, name, "", out, progress);
    }

    /**
     * Contributes a secret that is hashed from some text of the contributor's and from {@link SecureRandom}, so that it is safe if either
     * is.
     *
     * @throws InvalidInputException if the key is damaged or not for Groth16, or the name is too long
     * @throws IOException if the stream fails
     */
    public static byte[] contribute(
            Engine engine, MemorySegment zkey, String name, String entropy, OutputStream out, DoubleConsumer progress)
            throws IOException {
        if (name.length() > MAX_NAME_LENGTH) {
            throw new InvalidInputException(
                    "a name has at most " + MAX_NAME_LENGTH + " characters, not " + name.length());
        }
        Zkey old = new Zkey(zkey);
        Pairing pairing = old.header.pairing();
        checkCopiedParts(engine, old);
        Cursor history = old.sections.open(Zkey.CONTRIBUTIONS);
        byte[] circuitHash = history.bytes(Blake2b.DIGEST_BYTES);
        int count = history.count();
        byte[] earlier = history.rest().toArray(JAVA_BYTE);
        SecureRandom random = new SecureRandom();
        FieldElement secret = secret(pairing.scalarField(), random, entropy);
        Zkey.Header header = old.header.withDeltaTimes(secret);
        // The proof that the contributor knows the secret: two pairs of points in that ratio, of which the second
        // depends on all before.
        Point base = pairing.g1().generator().mul(pairing.scalarField().random(random));
        byte[] transcript = hashOfHistory(pairing, circuitHash, count, earlier)
                .update(List.of(base, base.mul(secret)))
                .digest();
        List<Point> points = List.of(
                header.delta1(),
                base,
                base.mul(secret),
                HashToG2.of(pairing, transcript).mul(secret));

        SectionWriter file = header.writeTo(out);
        for (int section = Zkey.Part.IC.section; section < Zkey.Part.C.section; section++) {
            file.section(section, old.sections.whole(section));
        }
        divide(engine, old, Zkey.Part.C, secret, file, fraction -> progress.accept(fraction / 2));
        divide(engine, old, Zkey.Part.H, secret, file, fraction -> progress.accept((1 + fraction) / 2));
        byte[] text = name.getBytes(UTF_8);
        byte[] remarks = name.isEmpty() ? text : SectionWriter.join(new byte[] {NAME_TAG, (byte) text.length}, text);
        file.section(
                Zkey.CONTRIBUTIONS,
                circuitHash,
                SectionWriter.ints(count + 1),
                earlier,
                SectionWriter.points(points),
                transcript,
                SectionWriter.ints(0, remarks.length),
                remarks);
        return new Blake2b().update(points).update(transcript).digest();
    }

    static FieldElement secret(PrimeField field, RandomGenerator random, String entropy) {
        byte[] drawn = new byte[Blake2b.DIGEST_BYTES];
        random.nextBytes(drawn);
        return field.reduce(new BigInteger(
                1, new Blake2b().update(drawn).update(entropy.getBytes(UTF_8)).digest()));
    }

    /** A contributor vouches for the new key, so damage must not pass into it unseen. */
    private static void checkCopiedParts(Engine engine, Zkey old) {
        old.verifyingKey();
        old.matrices(engine).close();
        for (Zkey.Part part : List.of(Zkey.Part.A, Zkey.Part.B1, Zkey.Part.B2)) {
            try (Scope scope = engine.scope()) {
                old.upload(part, scope, Scope::pointsWithoutSubgroupCheck);
            }
        }
    }

    /** A contribution is three points of G1 and one of G2, its transcript's hash, its kind, and some remarks. */
    private static Blake2b hashOfHistory(Pairing pairing, byte[] circuitHash, int count, byte[] contributions) {
        Blake2b hash = new Blake2b().update(circuitHash);
        Cursor cursor = new Cursor(MemorySegment.ofArray(contributions), "the list of contributions");
        for (int i = 0; i < count; i++) {
            hash.update(Stream.of(pairing.g1(), pairing.g1(), pairing.g1(), pairing.g2())
                    .map(cursor::point)
                    .toList());
            hash.update(cursor.bytes(Blake2b.DIGEST_BYTES));
            cursor.take(Integer.BYTES);
            cursor.take(cursor.count());
        }
        cursor.items(0, 1);
        return hash;
    }

    /** A point outside the subgroup would give some of the secret away, so each is checked in full. */
    private static void divide(
            Engine engine, Zkey old, Zkey.Part part, FieldElement secret, SectionWriter file, DoubleConsumer progress)
            throws IOException {
        Curve curve = part.curve(old.header.pairing());
        MemorySegment all = old.sections.whole(part.section);
        long step = (long) POINTS_AT_ONCE * curve.byteLength(Encoding.MONTGOMERY);
        file.begin(part.section, all.byteSize());
        for (long done = 0; done < all.byteSize(); done += step) {
            MemorySegment piece = all.asSlice(done, Math.min(step, all.byteSize() - done));
            try (Scope scope = engine.scope()) {
                file.write(SnarkJson.named(
                                "the " + part + " points", () -> scope.points(curve, piece, Encoding.MONTGOMERY))
                        .mul(secret.inverse()));
            }
            progress.accept((double) (done + piece.byteSize()) / all.byteSize());
        }
    }
}
