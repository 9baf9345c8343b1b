package io.fieldforge.groth16;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Pairing;
import io.fieldforge.algebra.Point;
import io.fieldforge.circom.Beacon;
import io.fieldforge.circom.Contribution;
import io.fieldforge.circom.Ptau;
import io.fieldforge.circom.R1cs;
import io.fieldforge.circom.VerificationException;
import io.fieldforge.circom.ceremony.Blake2b;
import io.fieldforge.circom.ceremony.KnowledgeProof;
import io.fieldforge.circom.ceremony.Pieces;
import io.fieldforge.circom.ceremony.Progress;
import io.fieldforge.circom.ceremony.Remarks;
import io.fieldforge.circom.ceremony.SeededDraws;
import io.fieldforge.circom.ceremony.Spool;
import io.fieldforge.circom.format.Ceremony;
import io.fieldforge.circom.format.SectionWriter;
import io.fieldforge.circom.format.SnarkJson;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.Scope;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import java.util.function.Function;

/**
 * Makes Groth16 keys, and verifies them, as snarkjs's {@code groth16 setup} and {@code zkey} do. A key is safe once someone who forgets their
 * secret has contributed to it.
 *
 * {@snippet :
 * try (java.io.OutputStream key = Files.newOutputStream(Path.of("first.zkey"))) {
 *     Groth16Setup.firstKey(engine, R1cs.read(Path.of("circuit.r1cs")), Ptau.read(Path.of("powers.ptau")), key, _ -> {});
 * }
 * }
 */
public final class Groth16Setup {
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
        return contribute(
                engine,
                new Zkey(zkey),
                Remarks.checked(name, Optional.empty()),
                SeededDraws.of(new SecureRandom(), entropy),
                out,
                progress);
    }

    /**
     * Contributes the public secret of a beacon, byte for byte as snarkjs would.
     *
     * @throws InvalidInputException if the key is damaged or not for Groth16, or the name is too long
     * @throws IOException if the stream fails
     */
    public static byte[] beacon(
            Engine engine, MemorySegment zkey, String name, Beacon beacon, OutputStream out, DoubleConsumer progress)
            throws IOException {
        return contribute(
                engine,
                new Zkey(zkey),
                Remarks.checked(name, Optional.of(beacon)),
                SeededDraws.of(beacon),
                out,
                progress);
    }

    /**
     * Checks that a key is a circuit's, from this ceremony and the contributions that it returns. Look for a hash that you trust among those.
     * The ceremony has its own {@link Ptau#verify}.
     *
     * @param scratch a folder with room for the circuit's first key
     * @throws VerificationException if it is not
     * @throws InvalidInputException if a file is malformed, or the ceremony does not serve the circuit
     * @throws IOException if the folder fails
     */
    public static List<Contribution> verify(
            Engine engine, R1cs circuit, Ptau ceremony, MemorySegment zkey, Path scratch, DoubleConsumer progress)
            throws IOException {
        Zkey key = new Zkey(zkey);
        engine.prepareMsm(key.header.pairing().g1());
        try (FileChannel spool = Spool.open(scratch);
                Arena arena = Arena.ofShared()) {
            firstKey(
                    engine,
                    circuit,
                    ceremony.insecure(),
                    Channels.newOutputStream(spool),
                    fraction -> progress.accept(fraction / 2));
            Zkey first = new Zkey(spool.map(FileChannel.MapMode.READ_ONLY, 0, spool.size(), arena));
            return new KeyCheck(engine, first, key, fraction -> progress.accept((1 + fraction) / 2))
                    .run(new Ceremony(ceremony.bytes()));
        }
    }

    /**
     * Checks the same against the circuit's first key, which is trusted.
     *
     * @throws VerificationException if the key does not come from that one
     * @throws InvalidInputException if a file is malformed
     */
    public static List<Contribution> verify(
            Engine engine, MemorySegment firstKey, Ptau ceremony, MemorySegment zkey, DoubleConsumer progress) {
        return new KeyCheck(
                        engine, SnarkJson.named("the first key", () -> new Zkey(firstKey)), new Zkey(zkey), progress)
                .run(new Ceremony(ceremony.bytes()));
    }

    /** A point outside the subgroup would give some of the secret away, so each that it multiplies is checked in full. */
    private static byte[] contribute(
            Engine engine, Zkey old, Remarks remarks, SeededDraws draws, OutputStream out, DoubleConsumer listener)
            throws IOException {
        Pairing pairing = old.header.pairing();
        engine.preparePointFft(pairing.g1());
        checkCopiedParts(engine, old);
        DeltaStep.History history = DeltaStep.History.of(old);
        FieldElement secret = draws.element(pairing.scalarField());
        Zkey.Header header = old.header.withDelta(
                old.header.delta1().mul(secret), old.header.delta2().mul(secret));
        Function<List<Point>, byte[]> challenge =
                history.challengeAfter(history.steps().size());
        KnowledgeProof proof = KnowledgeProof.of(pairing, secret, draws, challenge);
        DeltaStep step = new DeltaStep(header.delta1(), proof, challenge.apply(proof.inG1()), remarks);

        SectionWriter file = header.writeTo(out);
        for (int section = Zkey.Part.IC.section; section < Zkey.Part.C.section; section++) {
            file.section(section, old.sections.whole(section));
        }
        Progress progress = new Progress(
                listener,
                old.bytesOf(Zkey.Part.C).byteSize() + old.bytesOf(Zkey.Part.H).byteSize());
        for (Zkey.Part part : List.of(Zkey.Part.C, Zkey.Part.H)) {
            Pieces pieces = old.pieces(engine, part, progress);
            file.begin(part.section, old.bytesOf(part).byteSize());
            pieces.forEach(0, pieces.length(), (points, _) -> file.write(points.mul(secret.inverse())));
        }
        byte[] earlier = old.sections
                .whole(Zkey.CONTRIBUTIONS)
                .asSlice(Blake2b.DIGEST_BYTES + Integer.BYTES)
                .toArray(JAVA_BYTE);
        file.section(
                Zkey.CONTRIBUTIONS,
                history.circuitHash(),
                SectionWriter.ints(history.steps().size() + 1),
                earlier,
                step.toBytes());
        return step.hash();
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
}
