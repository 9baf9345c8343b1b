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
import io.fieldforge.circom.Ptau;
import io.fieldforge.circom.R1cs;
import io.fieldforge.circom.Wtns;
import io.fieldforge.circom.synthetic.KnownCeremony;
import io.fieldforge.circom.synthetic.SquaringCircuit;
import io.fieldforge.cli.files.BlobFile;
import io.fieldforge.cli.files.CellsFile;
import io.fieldforge.cli.files.CurveFile;
import io.fieldforge.cli.files.ElementSyntax;
import io.fieldforge.cli.files.InputFile;
import io.fieldforge.cli.files.Items;
import io.fieldforge.cli.files.Json;
import io.fieldforge.cli.files.PointSyntax;
import io.fieldforge.cli.files.Streams;
import io.fieldforge.compute.Engine;
import io.fieldforge.compute.Scope;
import io.fieldforge.groth16.Groth16Setup;
import io.fieldforge.groth16.Proof;
import io.fieldforge.groth16.ProvingKey;
import io.fieldforge.groth16.VerifyingKey;
import io.fieldforge.groth16.synthetic.SquaringChain;
import io.fieldforge.kzg.Setup;
import io.fieldforge.plonk.PlonkProvingKey;
import io.fieldforge.plonk.PlonkSetup;
import io.fieldforge.poly.SumcheckProof;
import io.fieldforge.runtime.AtomicFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Whatever the bytes, a parser returns or throws {@link InvalidInputException}. The test tries seeded mutations of valid
 * input. The class is also a Jazzer target: {@code jazzer --target_class=io.fieldforge.cli.ParsersFuzzTest}.
 */
public class ParsersFuzzTest {
    private static final Engine ENGINE = Engine.open("cpu");
    private static final String G1 =
            HexFormat.of().formatHex(Bls12381.G1.generator().toBytes(Encoding.ZCASH));
    private static final String G2 =
            HexFormat.of().formatHex(Bls12381.G2.generator().toBytes(Encoding.ZCASH));
    private static final SquaringChain CHAIN = SquaringChain.of(ENGINE.scope(), Bn254.PAIRING, 1, 0);
    private static final SquaringCircuit CIRCUIT = new SquaringCircuit(Bn254.FR, 2, 1);
    private static final byte[] CEREMONY = written(out -> KnownCeremony.write(ENGINE, Bn254.PAIRING, 3, out));

    private record Parser(byte[] valid, BiConsumer<Scope, byte[]> parse) {
        Parser(String valid, BiConsumer<Scope, InputFile> parse) {
            this(
                    valid.getBytes(UTF_8),
                    (Scope scope, byte[] bytes) -> parse.accept(
                            scope,
                            new Streams(new ByteArrayInputStream(bytes), System.out, System.err, false).input("-")));
        }
    }

    private static final List<Parser> PARSERS = List.of(
            new Parser("1, 0x2, -3 # c\n", (_, file) -> new ElementSyntax(Bn254.FR).read(file, 1, Items::count)),
            new Parser("[[1, \"2\"], \"3 4\"]", (_, file) -> new ElementSyntax(Bn254.FP2).read(file, 1, Items::count)),
            new Parser("infinity\n0x" + G1 + "\n0 1 0\n", (scope, file) -> PointSyntax.read(scope, Bls12381.G1, file)),
            new Parser(
                    "{\"p\":97,\"a\":2,\"b\":14,\"gx\":2,\"gy\":[1,2],\"r\":101,\"u2\":5}",
                    (_, file) -> CurveFile.read(file)),
            new Parser(
                    "{\"commitment\":\"" + G1 + "\",\"cells\":[" + "null,".repeat(127) + "\"00\"]}",
                    (_, file) -> Json.readAll(file).forEach(document -> CellsFile.allOf(file, document))),
            new Parser("0x00", (_, file) -> BlobFile.read(file)),
            new Parser(
                    "1 2 " + G1 + " " + G2 + " " + G2,
                    (_, file) -> new Trust().loadSetup(ENGINE, Bls12381.PAIRING, file)),
            new Parser(
                    "{\"g1_monomial\":[\"" + G1 + "\"],\"g2_monomial\":[]}",
                    (_, file) -> new Trust().loadSetup(ENGINE, Bls12381.PAIRING, file)),
            new Parser(
                    "{\"pi_a\":[1,2,1],\"pi_b\":[[0,0],[1,0],[0,0]],\"pi_c\":[\"1\",\"2\"],\"curve\":\"bn128\"}",
                    (_, file) -> Proof.fromJson(Bn254.PAIRING, file.text(), List.of())),
            new Parser(
                    "{\"curve\":\"bn128\",\"nPublic\":0,\"IC\":[[1,2]],\"vk_alpha_1\":[1,2]}",
                    (_, file) -> VerifyingKey.fromJson(file.text())),
            new Parser(
                    CHAIN.zkey(),
                    (_, bytes) -> ProvingKey.loadWithoutSubgroupCheck(ENGINE, MemorySegment.ofArray(bytes))
                            .close()),
            new Parser(
                    CHAIN.wtns(),
                    (scope, bytes) -> Wtns.of(MemorySegment.ofArray(bytes)).toVector(scope)),
            new Parser(CIRCUIT.r1cs(), (_, bytes) -> plonkKey(bytes, CEREMONY)),
            new Parser(CIRCUIT.r1cs(), (_, bytes) -> groth16Key(bytes, CEREMONY)),
            new Parser(CEREMONY, (_, bytes) -> groth16Key(CIRCUIT.r1cs(), bytes)),
            new Parser(
                    CEREMONY,
                    (_, bytes) -> written(_ -> Setup.load(ENGINE, Bn254.PAIRING, new ByteArrayInputStream(bytes)))),
            new Parser(
                    plonkKey(CIRCUIT.r1cs(), CEREMONY),
                    (_, bytes) -> PlonkProvingKey.load(ENGINE, MemorySegment.ofArray(bytes))
                            .close()),
            new Parser(
                    HexFormat.of().parseHex("4646534301010101000000020000000300000005"),
                    (_, bytes) -> SumcheckProof.fromBytes(SmallFields.BABY_BEAR, bytes)),
            new Parser(new byte[] {4, 1}, ParsersFuzzTest::decodePoint));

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
        Random random = new Random(1);
        for (int i = 0; i < 200; i++) {
            byte[] damaged = Arrays.copyOf(seed, i % 4 == 0 ? 2 + random.nextInt(seed.length) : seed.length);
            damaged[1 + random.nextInt(damaged.length - 1)] =
                    i % 2 == 0 ? (byte) random.nextInt() : seed[random.nextInt(seed.length)];
            fuzzerTestOneInput(damaged);
        }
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
}
