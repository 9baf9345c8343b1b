package io.fieldforge.spark.command;

import static io.fieldforge.spark.Fixtures.JAVA;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Curve;
import io.fieldforge.algebra.Domain;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.circom.synthetic.KnownCeremony;
import io.fieldforge.circom.synthetic.SquaringCircuit;
import io.fieldforge.command.Streams;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.Scope;
import io.fieldforge.groth16.synthetic.SquaringChain;
import io.fieldforge.spark.Fixtures;
import io.fieldforge.testing.Machine;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each command beside the plain one. */
class CommandTest {
    @TempDir
    Path folder;

    private record Result(int status, String out, String err) {}

    @Test
    void vectorsComeFromTextFoldersAndParquet() throws IOException {
        Path data = Machine.root().resolve("examples/data");
        succeed("ntt --field bls12-381-fr " + data.resolve("coefficients.txt") + " --expect "
                + data.resolve("evaluations.txt"));
        try (Scope scope = JAVA.scope()) {
            FieldVector scalars = scope.random(Bn254.FR, 512, 1);
            write("scalars/a", scalars.slice(0, 100).toBytes(Encoding.BIG_ENDIAN));
            write("scalars/b", scalars.slice(100, 512).toBytes(Encoding.BIG_ENDIAN));
            write("scalars/.DS_Store", new byte[3]);
            write("whole", scalars.toBytes(Encoding.BIG_ENDIAN));
            write("points", scope.multiples(Bn254.G1.generator(), scalars).toBytes(Encoding.BIG_ENDIAN));
        }
        String ntt = "ntt --field bn254-fr --coset 5 --format binary ";
        succeed(ntt + "@scalars -o @values.parquet");
        succeed(ntt + "--inverse @values.parquet --expect @whole");
        assertRefused("it is there already", ntt + "@whole -o @values.parquet");
        plain("msm --curve bn254-g1 --format binary @points @whole -o @sum");
        succeed("msm --curve bn254-g1 --format binary @points @scalars --expect @sum");

        byte[] bad = Files.readAllBytes(folder.resolve("scalars/b"));
        bad[32 * 7] = -1;
        write("scalars/b", bad);
        assertRefused("scalars/b: at index 7: ", ntt + "@scalars -o @none.parquet");
        assertRefused(
                "scalars/b: at index 7: scalars", "msm --curve bn254-g1 --format binary @points @scalars -o @none");
        Files.writeString(folder.resolve("p.txt"), "1 2\n# off the curve\n1 3\n");
        Files.writeString(folder.resolve("s.txt"), "1\n1\n");
        assertRefused("p.txt:3: ", "msm --curve bn254-g1 @p.txt @s.txt");
        try (Stream<Path> files = Files.list(folder)) {
            assertTrue(files.noneMatch(file -> file.getFileName().toString().startsWith("none")));
        }
    }

    @Test
    void eachBlobHasThePlainLineOrItsError() throws IOException {
        write("blobs/a", Fixtures.blob(1));
        write("blobs/b", new byte[9]);
        write("blobs/c", HexFormat.of().formatHex(Fixtures.blob(2)).getBytes(UTF_8));
        List<String> expected = plain("kzg cells @blobs/a @blobs/c").lines().toList();
        Result result = run("kzg cells @blobs");
        List<String> lines = result.out.lines().toList();
        assertEquals(2, result.status, result.err);
        assertEquals(expected, List.of(lines.get(0), lines.get(2)));
        assertTrue(lines.get(1).startsWith("{\"error\":\"" + folder.resolve("blobs/b") + ": a blob is"), lines.get(1));

        Files.write(folder.resolve("cells"), expected);
        succeed("kzg recover @cells --expect @cells");
        assertEquals(plain("kzg verify @cells"), succeed("kzg verify @cells"));
        succeed("kzg commit @blobs/a @blobs/c -o @commitments.parquet");
        succeed("kzg verify @commitments.parquet -o @verdicts.parquet");
    }

    @ParameterizedTest
    @ValueSource(strings = {"groth16", "plonk"})
    void aBadWitnessSpoilsNoOtherAndABadKeyEndsTheJob(String system) throws IOException {
        SquaringCircuit circuit = new SquaringCircuit(Bn254.FR, 5, 1);
        ByteArrayOutputStream ceremony = new ByteArrayOutputStream();
        KnownCeremony.write(JAVA, Bn254.PAIRING, 3, ceremony);
        write("ptau", ceremony.toByteArray());
        write("r1cs", circuit.r1cs());
        plain(system + " setup @r1cs @ptau @" + (system.equals("plonk") ? "key" : "first"));
        if (system.equals("groth16")) {
            plain("zkey contribute @first @key");
        }
        plain("zkey export verificationkey @key @vk");
        byte[] wrong = circuit.wtns(Bn254.FR.one());
        wrong[76 + 32 * 3] ^= 1;
        write("witnesses/a", wrong);
        write("witnesses/b", circuit.wtns(Bn254.FR.element(9)));
        Result result = run(system + " prove @key @witnesses");
        assertTrue(result.status == 2 && result.err.contains("witnesses/a: the witness does not satisfy"), result.err);
        JsonNode line = new JsonMapper().readTree(result.out.lines().toList().get(1));
        assertEquals("[\"9\"]", line.get("public").toString());
        Files.writeString(folder.resolve("proof"), line.get("proof").toString());
        Files.writeString(folder.resolve("public"), line.get("public").toString());
        assertEquals("OK\n", plain(system + " verify @vk @public @proof"));
        assertRefused("r1cs: ", system + " prove @r1cs @witnesses -o @none");
        assertFalse(Files.exists(folder.resolve("none")));
    }

    @Test
    void inputsAreProvedFromTheCircuit() throws IOException {
        Machine.require(Machine.hasProgram("circom2"), "circom2");
        Files.writeString(
                folder.resolve("c.circom"),
                "pragma circom 2.0.0; template T() { signal input a; signal output b <== a * a; } component main = T();");
        Machine.succeed(new ProcessBuilder("circom2", "c.circom", "--r1cs", "--wasm").directory(folder.toFile()));
        try (OutputStream out = Files.newOutputStream(folder.resolve("ptau"))) {
            KnownCeremony.write(JAVA, Bn254.PAIRING, 3, out);
        }
        plain("plonk setup @c.r1cs @ptau @key");
        Files.writeString(folder.resolve("input"), "{\"a\": 12}");
        succeed("plonk fullprove @input @c_js/c.wasm @key @proof @public");
        assertTrue(Files.readString(folder.resolve("public")).contains("\"144\""));
    }

    @Test
    void aFolderIsReadInTheOrderOfItsNumbersAndNothingIsSkipped() throws IOException {
        try (Scope scope = JAVA.scope()) {
            FieldVector values = scope.random(Bn254.FR, 16, 1);
            for (int i = 0; i < 16; i++) {
                write("parts/part" + i + ".bin", values.slice(i, i + 1).toBytes(Encoding.BIG_ENDIAN));
                write("codes/%02x".formatted(i + 5), values.slice(i, i + 1).toBytes(Encoding.BIG_ENDIAN));
            }
            write("parts/_SUCCESS", new byte[0]);
            write("11:00.bin", values.toBytes(Encoding.BIG_ENDIAN));
            write("expected", values.ntt(Domain.of(Bn254.FR, 16)).toBytes(Encoding.BIG_ENDIAN));
        }
        String ntt = "ntt --field bn254-fr --format binary ";
        succeed(ntt + "@parts --expect @expected");
        succeed(ntt + "@codes --expect @expected");
        succeed(ntt + "@11:00.bin -o @out[1]:{a}.parquet");
        succeed(ntt + "--inverse @out[1]:{a}.parquet --expect @11:00.bin");
        assertRefused("would be lost", ntt + "@parts -o @parts/part3.bin");
        write("parts/_c.json", new byte[0]);
        assertRefused("parts/_c.json: a hidden file", "kzg verify @parts");
        write("codes/more/c.json", new byte[0]);
        assertRefused("codes/more: a subfolder", "kzg verify @codes");
    }

    @Test
    void parquetThatAReleaseWroteIsRead() {
        Path stored = Machine.root().resolve("cli/src/test/resources/format-1");
        succeed("ntt --field bls12-381-fr --format binary --inverse " + stored.resolve("values.parquet") + " --expect "
                + stored.resolve("elements.bin"));
    }

    @Test
    void anInputThatIsNamedByItsUrlIsNotOverwritten() throws IOException {
        write("a.hex", Fixtures.blob(1));
        assertRefused("would be lost", "kzg commit file://@a.hex -o @a.hex");
        assertArrayEquals(Fixtures.blob(1), Files.readAllBytes(folder.resolve("a.hex")));
    }

    @Test
    void secretRowsPassThroughNoShuffle() throws IOException {
        try (Scope scope = JAVA.scope();
                SparkSession spark = SparkSession.builder()
                        .config(Fixtures.configuration("local[1]"))
                        .getOrCreate()) {
            SquaringChain circuit = SquaringChain.of(scope, Bn254.PAIRING, 3, 1);
            write("zkey", circuit.zkey());
            Fixtures.numbered(spark, "witness", Collections.nCopies(11, circuit.wtns()), 1)
                    .write()
                    .parquet(folder + "/in.parquet");
        }
        succeed("groth16 prove @zkey @in.parquet -o @out.parquet -v --conf spark.extraListeners="
                + ShuffleCounter.class.getName());
        assertEquals(0, ShuffleCounter.BYTES.get());
        try (SparkSession spark = SparkSession.builder()
                .config(Fixtures.configuration("local[1]"))
                .getOrCreate()) {
            assertEquals(
                    IntStream.range(0, 11).boxed().toList(),
                    spark.read().parquet(folder + "/out.parquet").where("proof is not null").collectAsList().stream()
                            .map(row -> row.<Integer>getAs("id"))
                            .sorted()
                            .toList());
        }
    }

    public static final class ShuffleCounter extends SparkListener {
        static final AtomicLong BYTES = new AtomicLong();

        @Override
        public void onTaskEnd(SparkListenerTaskEnd task) {
            BYTES.addAndGet(task.taskMetrics().shuffleWriteMetrics().bytesWritten());
        }
    }

    @Test
    void aSetupWhoseSecretIsOneIsTakenOnlyForTests() throws IOException {
        Function<Curve, String> generator =
                curve -> HexFormat.of().formatHex(curve.generator().toBytes(curve.compressedEncoding())) + "\n";
        write(
                "setup",
                ("4096\n65\n" + generator.apply(Bls12381.G1).repeat(4096)
                                + generator.apply(Bls12381.G2).repeat(65))
                        .getBytes(UTF_8));
        write("blob", Fixtures.blob(1));
        assertRefused("anyone can forge", "kzg commit @blob --setup @setup");
        succeed("kzg commit @blob --setup @setup --insecure");
    }

    private Result run(String line) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Streams streams = new Streams(InputStream.nullInputStream(), out, new PrintStream(err, true, UTF_8), false);
        int status = Main.run(streams, words(line + " --conf spark.fieldforge.blockSize=4k"));
        return new Result(status, out.toString(UTF_8), err.toString(UTF_8));
    }

    private String succeed(String line) {
        Result result = run(line);
        assertEquals(0, result.status, result.err);
        return result.out;
    }

    private void assertRefused(String cause, String line) {
        Result result = run(line);
        assertTrue(result.status == 2 && result.err.contains(cause) && result.out.isEmpty(), result.err);
    }

    private String plain(String line) {
        return Machine.succeed(Machine.java(io.fieldforge.cli.Main.class, words(line + " --device cpu")));
    }

    private String[] words(String line) {
        return line.replace("@", folder + "/").split(" ");
    }

    private void write(String name, byte[] content) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.write(folder.resolve(name), content);
    }
}
