package io.fieldforge.server;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.FieldElement;
import io.fieldforge.circom.ProofSystem;
import io.fieldforge.circom.SnarkProof;
import io.fieldforge.circom.SnarkProvingKey;
import io.fieldforge.circom.SnarkVerifyingKey;
import io.fieldforge.circom.Wtns;
import io.fieldforge.circom.format.KnownCurve;
import io.fieldforge.circom.format.Protocol;
import io.fieldforge.circom.format.SnarkJson;
import io.fieldforge.compute.Engine;
import io.fieldforge.groth16.Groth16;
import io.fieldforge.plonk.Plonk;
import io.fieldforge.spi.Workers;
import io.fieldforge.spi.sections.Sections;
import io.fieldforge.witness.WitnessCalculator;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One circuit, with its key on every device. */
final class ServedCircuit<P extends SnarkProof> implements AutoCloseable {
    /** A body may always be this large, or else an eighth of the key, which is more than its witness. */
    private static final int MIN_BODY_LIMIT = 16 << 20;

    private static final int MAX_BODY_LIMIT = 1 << 30;

    final JobQueue jobs;

    private final ProofSystem<P> system;
    private final List<SnarkProvingKey<P>> keys;
    private final SnarkVerifyingKey<P> verifyingKey;
    private final @Nullable WitnessCalculator calculator;
    private final DeviceTurns turns;
    private final long keyBytes;

    private ServedCircuit(
            ProofSystem<P> system,
            MemorySegment zkey,
            @Nullable WitnessCalculator calculator,
            List<Engine> engines,
            DeviceTurns turns,
            ServerSettings settings) {
        this.system = system;
        this.calculator = calculator;
        this.turns = turns;
        keys = engines.stream().map(engine -> system.load(engine, zkey)).toList();
        verifyingKey = settings.insecure()
                ? keys.getFirst().verifyingKey().insecure()
                : keys.getFirst().verifyingKey();
        keyBytes = zkey.byteSize();
        jobs = new JobQueue(Workers.threads() + turns.count(), settings);
    }

    /** Each NAME.zkey of a folder, by its name. Nothing reads the folder after this. */
    static SortedMap<String, ServedCircuit<?>> allIn(Path folder, List<Engine> engines, ServerSettings settings) {
        DeviceTurns turns = new DeviceTurns(engines.size());
        SortedMap<String, ServedCircuit<?>> circuits = new TreeMap<>();
        for (Path key : reading(folder, () -> keysIn(folder))) {
            String name = key.getFileName().toString().replaceFirst("\\.zkey$", "");
            Path wasm = key.resolveSibling(name + ".wasm");
            WitnessCalculator calculator =
                    Files.exists(wasm) ? reading(wasm, () -> WitnessCalculator.of(Files.readAllBytes(wasm))) : null;
            circuits.put(name, reading(key, () -> {
                try (Arena arena = Arena.ofShared()) {
                    MemorySegment zkey = Sections.map(key, arena);
                    ProofSystem<?> system = Protocol.of(zkey) == Protocol.PLONK ? Plonk.SYSTEM : Groth16.SYSTEM;
                    return new ServedCircuit<>(system, zkey, calculator, engines, turns, settings);
                }
            }));
        }
        if (circuits.isEmpty()) {
            throw new InvalidInputException(folder + ": it has no .zkey file");
        }
        return circuits;
    }

    int bodyLimit() {
        return Math.clamp(keyBytes / 8, MIN_BODY_LIMIT, MAX_BODY_LIMIT);
    }

    ObjectNode describe(String name) {
        return JsonNodeFactory.instance
                .objectNode()
                .put("name", name)
                .put("protocol", system == Plonk.SYSTEM ? SnarkJson.PLONK : SnarkJson.GROTH16)
                .put("curve", KnownCurve.of(verifyingKey.pairing()).jsonName())
                .put("publicSignals", verifyingKey.publicInputCount())
                .put("keyBytes", keyBytes)
                .put("maxBodyBytes", bodyLimit())
                .put("takesInputs", calculator != null);
    }

    String verificationKey() {
        return verifyingKey.toJson();
    }

    String proveInputs(String inputs) throws InterruptedException {
        if (calculator == null) {
            throw new InvalidInputException(
                    "this circuit has no .wasm, so it takes only a .wtns, as application/octet-stream");
        }
        return prove(calculator.calculate(inputs));
    }

    String prove(Wtns witness) throws InterruptedException {
        P proof = turns.take(device -> keys.get(device).prove(witness));
        return "{\"proof\": " + proof.toJson().strip() + ", \"publicSignals\": "
                + proof.publicInputsToJson().strip() + "}";
    }

    String verify(String proved) {
        JsonNode parts = SnarkJson.parse(proved);
        if (!parts.hasNonNull("proof") || !parts.hasNonNull("publicSignals")) {
            throw new InvalidInputException("expected an object with proof and publicSignals");
        }
        List<FieldElement> signals =
                verifyingKey.publicInputsFromJson(parts.get("publicSignals").toString());
        return "{\"valid\": "
                + verifyingKey.verify(system.proofFromJson(
                        verifyingKey.pairing(), parts.get("proof").toString(), signals))
                + "}";
    }

    @Override
    public void close() {
        jobs.close();
        keys.forEach(SnarkProvingKey::close);
    }

    private interface Reading<T> {
        T get() throws IOException;
    }

    private static List<Path> keysIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.getFileName().toString().matches("[^.].*\\.zkey"))
                    .toList();
        }
    }

    private static <T> T reading(Path file, Reading<T> reading) {
        try {
            return reading.get();
        } catch (InvalidInputException e) {
            throw new InvalidInputException(file + ": " + e.getMessage());
        } catch (IOException e) {
            throw new InvalidInputException(
                    file + ": cannot read: " + e.getClass().getSimpleName());
        }
    }
}
