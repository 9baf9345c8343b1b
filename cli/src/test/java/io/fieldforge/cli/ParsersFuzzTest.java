package io.fieldforge.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.fieldforge.InvalidInputException;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.P256;
import io.fieldforge.algebra.Pasta;
import io.fieldforge.algebra.SmallFields;
import io.fieldforge.circom.Beacon;
import io.fieldforge.circom.Ptau;
import io.fieldforge.circom.R1cs;
import io.fieldforge.circom.VerificationException;
import io.fieldforge.circom.Wtns;
import io.fieldforge.circom.format.CircuitText;
import io.fieldforge.circom.format.SectionWriter;
import io.fieldforge.circom.format.SnarkJson;
import io.fieldforge.circom.synthetic.SquaringCircuit;
import io.fieldforge.command.Trust;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.Expression;
import io.fieldforge.compute.Monitor;
import io.fieldforge.compute.Scope;
import io.fieldforge.formats.AirFile;
import io.fieldforge.formats.BlobFile;
import io.fieldforge.formats.CellsFile;
import io.fieldforge.formats.CurveFile;
import io.fieldforge.formats.ElementSyntax;
import io.fieldforge.formats.InputFile;
import io.fieldforge.formats.Items;
import io.fieldforge.formats.JsonFiles;
import io.fieldforge.formats.MachineFile;
import io.fieldforge.formats.MerkleFiles;
import io.fieldforge.formats.PointSyntax;
import io.fieldforge.formats.ProofFile;
import io.fieldforge.formats.SignatureFile;
import io.fieldforge.formats.StarkFile;
import io.fieldforge.formats.TensorFile;
import io.fieldforge.formats.TraceFile;
import io.fieldforge.groth16.Groth16Setup;
import io.fieldforge.groth16.Proof;
import io.fieldforge.groth16.ProvingKey;
import io.fieldforge.groth16.VerifyingKey;
import io.fieldforge.hash.Matrix;
import io.fieldforge.hash.Merkle;
import io.fieldforge.hash.Poseidon2;
import io.fieldforge.kzg.EthereumKzg;
import io.fieldforge.kzg.Setup;
import io.fieldforge.plonk.PlonkProof;
import io.fieldforge.plonk.PlonkProvingKey;
import io.fieldforge.plonk.PlonkSetup;
import io.fieldforge.plonk.PlonkVerifyingKey;
import io.fieldforge.poly.SumcheckProof;
import io.fieldforge.spi.AtomicFile;
import io.fieldforge.stark.MachineProof;
import io.fieldforge.stark.Stark;
import io.fieldforge.tensor.Quantisation;
import io.fieldforge.testing.Machine;
import io.fieldforge.testing.PublicVectors;
import io.fieldforge.witness.WitnessCalculator;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Whatever the bytes, a parser returns or throws {@link InvalidInputException}. The test tries seeded mutations of valid
 * input. The class is also a Jazzer target, and {@link #main} writes its seeds into a folder.
 */
public class ParsersFuzzTest {
    private static final Engine ENGINE = Engine.open("cpu");
    private static final String G1 =
            HexFormat.of().formatHex(Bls12381.G1.generator().toBytes(Encoding.ZCASH));
    private static final String G2 =
            HexFormat.of().formatHex(Bls12381.G2.generator().toBytes(Encoding.ZCASH));
    private static final Path STORED = Machine.root().resolve("cli/src/test/resources/format-1");
    private static final byte[] CIRCUIT = stored("circuit.r1cs");
    private static final byte[] CEREMONY = stored("prepared.ptau");
    private static final Beacon BEACON = new Beacon("01", 10);
    private static final byte[] BEACON_CEREMONY = written(out -> Ptau.of(
                    MemorySegment.ofArray(written(first -> Ptau.start(Bn254.PAIRING, 1, first, _ -> {}))))
            .beacon(ENGINE, "name", BEACON, out, Path.of(System.getProperty("java.io.tmpdir")), _ -> {}));
    private static final byte[] FIRST_KEY = groth16Key(CIRCUIT, CEREMONY);
    private static final byte[] BEACON_KEY =
            written(out -> Groth16Setup.beacon(ENGINE, MemorySegment.ofArray(FIRST_KEY), "name", BEACON, out, _ -> {}));
    private static final AirFile AIR = (AirFile) StarkFile.read(InputFile.named(STORED + "/air.json"));
    private static final Stark STARK = Stark.of(AIR.air(), AIR.parameters());
    private static final MachineFile MACHINE = (MachineFile) StarkFile.read(InputFile.named(STORED + "/machine.json"));
    private static final Merkle TREE = Merkle.of(Poseidon2.BABY_BEAR_16);
    private static final MerkleFiles OPENINGS = new MerkleFiles(TREE, SmallFields.BABY_BEAR, false);
    private static final String BLOB = "00".repeat(EthereumKzg.BYTES_PER_BLOB);
    private static final String TWICE_G2 =
            HexFormat.of().formatHex(Bls12381.G2.generator().mul(2).toBytes(Encoding.ZCASH));

    /** It is loaded on first need, so that the other parsers run without the public vectors. */
    private static final class Bus {
        static final WitnessCalculator CIRCUIT = WitnessCalculator.of(
                read(PublicVectors.unpacked("circom-cases").resolve("bus-as-nested-arrays/box.wasm")));
    }

    private record Parser(byte[] valid, BiConsumer<Scope, byte[]> parse) {
        Parser(String valid, BiConsumer<Scope, InputFile> parse) {
            this(
                    valid.getBytes(UTF_8),
                    (Scope scope, byte[] bytes) ->
                            parse.accept(scope, InputFile.of("input", new ByteArrayInputStream(bytes))));
        }
    }

    private static final List<Parser> PARSERS = List.of(
            new Parser("1, 0x2, -3 # c\n", (_, file) -> new ElementSyntax(Bn254.FR).read(file, 1, Items::count)),
            new Parser("[[1, \"2\"], \"3 4\"]", (_, file) -> new ElementSyntax(Bn254.FP2).read(file, 1, Items::count)),
            new Parser("infinity\n0x" + G1 + "\n0 1 0\n", (scope, file) -> PointSyntax.read(scope, Bls12381.G1, file)),
            new Parser(
                    "{\"p\":\"" + Bn254.FP.modulus() + "\",\"a\":0,\"b\":3,\"gx\":1,\"gy\":[2],\"r\":\""
                            + Bn254.FR.modulus() + "\"}",
                    (_, file) -> CurveFile.read(file)),
            new Parser(
                    "{\"commitment\":\"" + G1 + "\",\"cells\":[" + "null,".repeat(127) + "\""
                            + "00".repeat(EthereumKzg.BYTES_PER_CELL) + "\"]}",
                    (_, file) -> JsonFiles.readAll(file).forEach(document -> CellsFile.allOf(file, document))),
            new Parser("0x" + BLOB, (_, file) -> BlobFile.read(file)),
            new Parser(
                    "{\"data\":[{\"blob\":\"" + BLOB + "\",\"kzg_commitment\":\"" + G1 + "\"}]}",
                    (_, file) -> BlobFile.read(file)),
            new Parser(
                    "1 2 " + G1 + " " + G2 + " " + TWICE_G2,
                    (_, file) -> new Trust().loadSetup(ENGINE, Bls12381.PAIRING, file)),
            new Parser(
                    "{\"g1_monomial\":[\"" + G1 + "\"],\"g2_monomial\":[\"" + G2 + "\",\"" + TWICE_G2 + "\"]}",
                    (_, file) -> new Trust().loadSetup(ENGINE, Bls12381.PAIRING, file)),
            new Parser(text("groth16-proof.json"), (_, file) -> Proof.fromJson(Bn254.PAIRING, file.text(), List.of())),
            new Parser(text("groth16-key.json"), (_, file) -> VerifyingKey.fromJson(file.text())),
            new Parser(
                    text("plonk-proof.json"), (_, file) -> PlonkProof.fromJson(Bn254.PAIRING, file.text(), List.of())),
            new Parser(text("plonk-key.json"), (_, file) -> PlonkVerifyingKey.fromJson(file.text())),
            new Parser(text("public.json"), (_, file) -> SnarkJson.publicInputs(Bn254.FR, file.text())),
            new Parser(text("air.json"), (_, file) -> StarkFile.read(file)),
            new Parser(
                    text("trace.csv"),
                    (_, file) -> TraceFile.read(AIR.air().field(), AIR.air().columns(), file, Items::count)),
            new Parser(
                    text("stark-proof.json"),
                    (_, file) -> STARK.verify(
                            file.read(STARK::proofFromJson),
                            LongStream.of(0, 1, 21)
                                    .mapToObj(SmallFields.BABY_BEAR::element)
                                    .toList())),
            new Parser(text("machine.json"), (_, file) -> StarkFile.read(file)),
            new Parser(text("machine-key.json"), (_, file) -> MACHINE.readKey(file)),
            new Parser(text("machine-public.json"), (_, file) -> MACHINE.readPublicValues(file)),
            new Parser(stored("machine-proof.json"), ParsersFuzzTest::verifyMachine),
            new Parser(stored("machine-proof.postcard"), ParsersFuzzTest::verifyMachine),
            new Parser(text("poseidon2-root.txt"), (_, file) -> OPENINGS.readRoot(file)),
            new Parser(text("poseidon2-opening.json"), (_, file) -> {
                MerkleFiles.Opened opened = OPENINGS.readOpening(file);
                TREE.verify(
                        opened.opening().siblings().stream().limit(1).toList(),
                        List.of(new Matrix.Shape(8, 2)),
                        opened.indices(),
                        opened.opening());
            }),
            new Parser(G1 + ",0x01," + G2 + "\n", (_, file) -> SignatureFile.read(file)),
            new Parser("1,2\n3,4\n", (_, file) -> new ElementSyntax(Bn254.FR).read(file, 2, Items::count)),
            new Parser(
                    "(a[1] * -b + 0x1f)^3 - x",
                    (_, file) -> Expression.parse(file.text()).toString()),
            new Parser(
                    "{\"box\": {\"corner\": [\"0b1\", 7e2], \"depth\": true}}",
                    (_, file) -> Bus.CIRCUIT.calculate(file.text())),
            new Parser(
                    stored("groth16.zkey"),
                    (_, bytes) -> ProvingKey.loadWithoutSubgroupCheck(ENGINE, MemorySegment.ofArray(bytes))
                            .close()),
            new Parser(
                    stored("circuit.wtns"),
                    (scope, bytes) -> Wtns.of(MemorySegment.ofArray(bytes)).toVector(scope)),
            new Parser(CIRCUIT, (_, bytes) -> plonkKey(bytes, CEREMONY)),
            new Parser(CIRCUIT, (_, bytes) -> groth16Key(bytes, CEREMONY)),
            new Parser(CEREMONY, (_, bytes) -> groth16Key(CIRCUIT, bytes)),
            new Parser(
                    CEREMONY,
                    (_, bytes) -> written(_ -> Setup.load(ENGINE, Bn254.PAIRING, new ByteArrayInputStream(bytes)))),
            new Parser(
                    stored("plonk.zkey"),
                    (_, bytes) -> PlonkProvingKey.load(ENGINE, MemorySegment.ofArray(bytes))
                            .close()),
            new Parser(
                    BEACON_CEREMONY,
                    (_, bytes) ->
                            verifying(_ -> Ptau.of(MemorySegment.ofArray(bytes)).verify(ENGINE, _ -> {}))),
            new Parser(
                    BEACON_KEY,
                    (_, bytes) -> verifying(_ -> Groth16Setup.verify(
                            ENGINE,
                            MemorySegment.ofArray(FIRST_KEY),
                            Ptau.of(MemorySegment.ofArray(CEREMONY)),
                            MemorySegment.ofArray(bytes),
                            _ -> {}))),
            new Parser(
                    new SquaringCircuit(Bn254.FR, 3, 1).r1cs(),
                    (_, bytes) -> written(out -> {
                        R1cs circuit = R1cs.of(MemorySegment.ofArray(bytes));
                        CircuitText.print(circuit, Map.of(), out);
                        CircuitText.writeJson(circuit, out);
                    })),
            new Parser(
                    "1,1,0,main.a\n2,-1,0,main.b\n",
                    (_, file) -> CircuitText.names(file.text().lines(), R1cs.of(MemorySegment.ofArray(CIRCUIT)))),
            new Parser(
                    TensorFileTest.npy(">f2", "True", "(2, 1)", "3e00c100"),
                    (_, bytes) -> tensors(bytes).read()),
            new Parser(
                    TensorFileTest.safetensors(TensorFileTest.HEADER, TensorFileTest.DATA),
                    (_, bytes) -> tensors(bytes).read("a")),
            new Parser(stored("sumcheck-bn254-fr.bin"), (_, bytes) -> SumcheckProof.fromBytes(Bn254.FR, bytes)),
            new Parser(
                    SectionWriter.join(
                            new byte[] {(byte) Encoding.ZCASH.ordinal(), 0},
                            HexFormat.of().parseHex(G1)),
                    ParsersFuzzTest::decodePoint));

    /** Writes each parser's seed into a folder of its own, under the given one. */
    public static void main(String[] arguments) throws IOException {
        for (byte[] seed : seeds()) {
            Files.write(
                    Files.createDirectories(Path.of(arguments[0], "" + seed[0])).resolve("seed"), seed);
        }
    }

    /** The first byte chooses the parser. */
    public static void fuzzerTestOneInput(byte[] input) {
        try (Scope scope = ENGINE.scope()) {
            PARSERS.get(input.length == 0 ? 0 : Math.floorMod(input[0], PARSERS.size()))
                    .parse
                    .accept(scope, Arrays.copyOfRange(input, Math.min(1, input.length), input.length));
        } catch (InvalidInputException e) {
            assertFalse(e.reason().isBlank());
        }
    }

    static List<byte[]> seeds() {
        return IntStream.range(0, PARSERS.size())
                .mapToObj(i -> ByteBuffer.allocate(1 + PARSERS.get(i).valid.length)
                        .put((byte) i)
                        .put(PARSERS.get(i).valid)
                        .array())
                .toList();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void damagedInputIsTakenOrRefused(byte[] seed) {
        // Mutations of a seed that is refused would all stop at its first fault.
        try (Scope scope = ENGINE.scope()) {
            PARSERS.get(seed[0]).parse.accept(scope, PARSERS.get(seed[0]).valid);
        }
        Random random = new Random(1);
        for (int i = 0; i < 200; i++) {
            byte[] damaged = Arrays.copyOf(seed, i % 4 == 0 ? 2 + random.nextInt(seed.length) : seed.length);
            damaged[1 + random.nextInt(damaged.length - 1)] =
                    i % 2 == 0 ? (byte) random.nextInt() : seed[random.nextInt(seed.length)];
            fuzzerTestOneInput(damaged);
        }
    }

    private static void verifyMachine(Scope unused, byte[] bytes) {
        MachineProof proof = ProofFile.read(
                InputFile.of("input", new ByteArrayInputStream(bytes)),
                MACHINE.machine()::proofFromJson,
                MACHINE.machine()::proofFromPostcard);
        MACHINE.machine()
                .verify(
                        MACHINE.readKey(InputFile.named(STORED + "/machine-key.json")),
                        proof,
                        MACHINE.readPublicValues(InputFile.named(STORED + "/machine-public.json")),
                        MACHINE.machine().rowsOf(proof));
    }

    private static TensorFile tensors(byte[] bytes) {
        return TensorFile.of(InputFile.of("input", new ByteArrayInputStream(bytes)))
                .quantised(new Quantisation(2, 16));
    }

    private static byte[] read(Path file) {
        return written(out -> Files.copy(file, out));
    }

    private static byte[] stored(String name) {
        return read(STORED.resolve(name));
    }

    private static String text(String name) {
        return new String(stored(name), UTF_8);
    }

    private static byte[] plonkKey(byte[] r1cs, byte[] ptau) {
        return written(out -> PlonkSetup.key(
                ENGINE, R1cs.of(MemorySegment.ofArray(r1cs)), Ptau.of(MemorySegment.ofArray(ptau)), out, _ -> {}));
    }

    private static byte[] groth16Key(byte[] r1cs, byte[] ptau) {
        return written(out -> Groth16Setup.firstKey(
                ENGINE, R1cs.of(MemorySegment.ofArray(r1cs)), Ptau.of(MemorySegment.ofArray(ptau)), out, _ -> {}));
    }

    private static byte[] written(AtomicFile.Content content) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try {
            content.writeTo(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toByteArray();
    }

    /** What decodes must encode to the same bytes. */
    private static void decodePoint(Scope scope, byte[] bytes) {
        if (bytes.length >= 2) {
            Encoding encoding = Encoding.values()[Math.floorMod(bytes[0], Encoding.values().length)];
            Curve curve = List.of(Bls12381.G1, Bn254.G1, Bn254.G2, P256.CURVE, Pasta.PALLAS)
                    .get(Math.floorMod(bytes[1], 5));
            byte[] point = Arrays.copyOfRange(bytes, 2, 2 + curve.byteLength(encoding));
            assertArrayEquals(point, scope.points(curve, point, encoding).toBytes(encoding));
        }
    }

    /** A file that fails its verification has been read without a fault. One that claims a long beacon or a large ceremony is cut short. */
    private static void verifying(AtomicFile.Content check) {
        Monitor monitor = new Monitor();
        CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS).execute(monitor::cancel);
        try {
            monitor.run(() -> written(check));
        } catch (VerificationException e) {
            throw new InvalidInputException(e.getMessage());
        } catch (CancellationException _) {
            return;
        }
    }
}
