package io.fieldforge.groth16;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.circom.WitnessSource;
import io.fieldforge.circom.format.Sections;
import io.fieldforge.circom.format.SnarkJson;
import io.fieldforge.circom.proving.Overlap;
import io.fieldforge.circom.proving.ProverChecks;
import io.fieldforge.compute.Device;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Ordering;
import io.fieldforge.compute.PointVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.compute.SparseMatrix;
import io.fieldforge.groth16.Zkey.Part;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/**
 * A circuit's key on one engine's device. It serves any number of proofs, from any number of threads.
 *
 * {@snippet :
 * try (ProvingKey key = ProvingKey.load(engine, Path.of("circuit.zkey"))) {
 *     Proof proof = key.prove(Witness.read(Path.of("witness.wtns")));
 *     Files.writeString(Path.of("proof.json"), proof.toJson());
 * }
 * }
 */
public final class ProvingKey implements AutoCloseable {
    private static final SecureRandom RANDOM = new SecureRandom();

    /** Several times what two MSMs take at once, so that other proofs find room too. */
    private static final long PLENTY_BYTES_PER_WIRE = 16 << 10;

    private final Engine engine;

    private final Zkey.Header key;

    private final Map<Part, PointVector> points = new EnumMap<>(Part.class);
    private final SparseMatrix matrices;
    private final VerifyingKey verifyingKey;
    private final AtomicBoolean warned = new AtomicBoolean();

    private ProvingKey(Engine engine, Zkey file, boolean checksSubgroups) {
        this.engine = engine;
        this.key = file.header;
        engine.prepare(key.pairing().scalarField());
        engine.prepareMsm(key.pairing().g1());
        engine.prepareMsm(key.pairing().g2());
        verifyingKey = file.verifyingKey();
        // These come first, as they take several times their size for a moment.
        try (Scope scope = engine.scope()) {
            matrices = SnarkJson.named("the coefficients", () -> file.matrices(scope));
        }
        try (Scope scope = engine.scope()) {
            for (Part part : Part.values()) {
                Curve curve = part.curve(key.pairing());
                Function<MemorySegment, PointVector> upload = bytes -> checksSubgroups
                        ? scope.points(curve, bytes, Encoding.MONTGOMERY)
                        : scope.pointsWithoutSubgroupCheck(curve, bytes, Encoding.MONTGOMERY);
                points.put(
                        part,
                        SnarkJson.named("the " + part + " points", () -> file.read(part, upload))
                                .share());
            }
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /**
     * Maps a .zkey file, and uploads and checks its content.
     *
     * @param engine the engine that does the work
     * @param zkey the .zkey file
     * @throws InvalidInputException if it is damaged, or not a Groth16 key
     * @throws IOException if it cannot be read
     */
    public static ProvingKey load(Engine engine, Path zkey) throws IOException {
        try (Arena arena = Arena.ofShared()) {
            return load(engine, Sections.map(zkey, arena));
        }
    }

    /**
     * Uploads and checks a key from the bytes of its file, which are not kept.
     *
     * @param engine the engine that does the work
     * @param zkey the .zkey file
     * @throws InvalidInputException if it is damaged, or not a Groth16 key
     */
    public static ProvingKey load(Engine engine, MemorySegment zkey) {
        return new ProvingKey(engine, new Zkey(zkey), true);
    }

    /**
     * Loads a key, but checks only that its points are on their curves, since the rest costs more than a proof. The
     * points of each proof are still checked.
     *
     * @param engine the engine that does the work
     * @param zkey the .zkey file
     * @throws InvalidInputException if it is damaged, or not a Groth16 key
     */
    public static ProvingKey loadWithoutSubgroupCheck(Engine engine, MemorySegment zkey) {
        return new ProvingKey(engine, new Zkey(zkey), false);
    }

    /** Returns the key that verifies this one's proofs. */
    public VerifyingKey verifyingKey() {
        return verifyingKey;
    }

    /**
     * Proves as {@link #prove(FieldVector)} does, from a witness file.
     *
     * @param witness the value of every wire
     * @throws InvalidInputException if the witness is not one of this circuit
     */
    public Proof prove(Witness witness) {
        return verified(proveUnverified(witness));
    }

    /**
     * Proves, with fresh blinding, and verifies the proof. The first wire is 1, and the public ones follow it.
     *
     * @param wires the value of every wire
     * @throws InvalidInputException if the wires are of another number or field, or do not satisfy the circuit
     */
    public Proof prove(FieldVector wires) {
        return verified(proveUnverified(wires));
    }

    /**
     * Computes the witness of some inputs, and proves as {@link #prove(FieldVector)} does.
     *
     * @param circuit computes witnesses of this key's circuit
     * @param inputs the text of an input.json
     * @throws InvalidInputException if the inputs do not fit the circuit, or the circuit is not this key's
     */
    public Proof fullProve(WitnessSource circuit, String inputs) {
        return prove(Witness.of(circuit.calculate(inputs).bytes()));
    }

    /**
     * Returns a proof for each of many inputs. A few are under way at once, so that witnesses are computed while the device proves.
     *
     * @param circuit computes witnesses of this key's circuit
     * @param inputs the text of each input.json
     * @throws InvalidInputException with the index of the first inputs that fail
     */
    public List<Proof> fullProveAll(WitnessSource circuit, List<String> inputs) {
        return Overlap.map(inputs, each -> fullProve(circuit, each));
    }

    /**
     * Proves as {@link #proveUnverified(FieldVector)} does, from a witness file.
     *
     * @param witness the value of every wire
     */
    public Proof proveUnverified(Witness witness) {
        try (Scope scope = engine.scope()) {
            return proveUnverified(witness.toVector(scope));
        }
    }

    /**
     * Proves without verifying. Wires that do not satisfy the circuit then give a wrong proof, and no error.
     *
     * @param wires the value of every wire
     */
    public Proof proveUnverified(FieldVector wires) {
        return wires.withScope(this::proveInScope);
    }

    private Proof proveInScope(FieldVector wires) {
        PrimeField field = key.pairing().scalarField();
        ProverChecks.requireWires(wires, field, key.wires());
        if (key.delta2().equals(key.gamma()) && !warned.getAndSet(true)) {
            System.getLogger("io.fieldforge")
                    .log(
                            System.Logger.Level.WARNING,
                            "This key has no contribution, so anyone can forge its proofs; run 'zkey contribute' on it");
        }
        FieldElement r = field.random(RANDOM);
        FieldElement s = field.random(RANDOM);
        List<Point> sums = workOut(
                wires,
                List.of(
                        own -> part(Part.B2)
                                .msm(own)
                                .add(key.beta2())
                                .add(key.delta2().mul(s)),
                        own -> part(Part.A)
                                .msm(own)
                                .add(key.alpha())
                                .add(key.delta1().mul(r)),
                        // The r·s·δ of r·B cancels the one that the proof must subtract.
                        own -> part(Part.B1).msm(own).add(key.beta1()).mul(r),
                        own -> own.scope()
                                .tidyAll(() -> part(Part.H).msm(own.scope().tidy(() -> defectOnCoset(own)))),
                        own -> part(Part.C).msm(own.slice(key.publicInputs() + 1L, key.wires()))));
        Point a = sums.get(1);
        Point c = sums.subList(2, sums.size()).stream().reduce(a.mul(s), Point::add);
        return new Proof(
                ProverChecks.requireInSubgroup(a),
                ProverChecks.requireInSubgroup(sums.getFirst()),
                ProverChecks.requireInSubgroup(c),
                wires.slice(1, key.publicInputs() + 1L).toList());
    }

    /** An MSM ends in steps that leave a GPU idle, and in work of the host. So where memory is plentiful, the next runs beside it. */
    private List<Point> workOut(FieldVector wires, List<Function<FieldVector, Point>> parts) {
        long room = engine.memoryBudget() - engine.memoryInUse();
        if (engine.device().kind() == Device.Kind.CPU
                || room
                        < PLENTY_BYTES_PER_WIRE
                                * Math.max(wires.length(), key.domain().size())) {
            return parts.stream().map(part -> part.apply(wires)).toList();
        }
        try (FieldVector shared = wires.copy().share()) {
            return Overlap.map(parts, shared::withScope);
        }
    }

    /** Frees the device memory. The engine stays open. */
    @Override
    public void close() {
        points.values().forEach(PointVector::close);
        matrices.close();
    }

    /** a·b − c on the coset. The H points are scaled so that it needs no division by the vanishing polynomial. */
    private FieldVector defectOnCoset(FieldVector wires) {
        long size = key.domain().size();
        FieldVector abc = wires.scope()
                .tidy(() -> {
                    FieldVector ab = matrices.mul(wires);
                    return ab.concat(ab.slice(0, size).mul(ab.slice(size, 2 * size)));
                })
                .inverseNttInPlace(key.domain(), Ordering.NATURAL_TO_REVERSED)
                .nttInPlace(key.coset(), Ordering.REVERSED_TO_NATURAL);
        return abc.slice(0, size).mul(abc.slice(size, 2 * size)).subInPlace(abc.slice(2 * size, 3 * size));
    }

    private Proof verified(Proof proof) {
        return ProverChecks.verified(proof, verifyingKey::verify);
    }

    private PointVector part(Part part) {
        return Objects.requireNonNull(points.get(part));
    }
}
