package io.fieldforge.benchmarks.survey;

import io.fieldforge.algebra.Bls12381;
import io.fieldforge.algebra.Bn254;
import io.fieldforge.algebra.Encoding;
import io.fieldforge.algebra.Point;
import io.fieldforge.algebra.PrimeField;
import io.fieldforge.checks.cases.PairingCases;
import io.fieldforge.circom.synthetic.KnownCeremony;
import io.fieldforge.circom.synthetic.SquaringCircuit;
import io.fieldforge.compute.FieldVector;
import io.fieldforge.compute.PointVector;
import io.fieldforge.ethereum.Bls;
import io.fieldforge.hash.HashToCurve;
import io.fieldforge.kzg.EthereumKzg;
import io.fieldforge.spi.Workers;
import io.fieldforge.witness.rehearsal.Samples;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The commands, each in a process of its own. A bound is the time of the least command on that device, with the work and its files. */
final class CommandCalls {
    /** Converting between decimal and binary takes about a product for this many digits. */
    private static final int DIGITS_PER_PRODUCT = 16;

    private static final int COSET = 16;
    private static final int WIDTH = 16;

    private final Sample s;
    private final Path folder;
    private final Cost start;

    private interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    CommandCalls(Sample sample) {
        s = sample;
        try {
            folder = Files.createTempDirectory("fieldforge-survey");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        folder.toFile().deleteOnExit();
        write("two", "1\n2\n");
        Row least = new Row("", Cost.NONE, () -> {}, () -> run("ntt --field " + s.field.name() + " two"));
        start = new Cost(0, 0, 0, 0, Timing.of(s.scope, least, Duration.ZERO).bestNanos());
    }

    void onElements() {
        String field = " --field " + s.field.name();
        for (String name : List.of("a", "b")) {
            FieldVector values = s.vector(s.field, name.hashCode());
            write(name + ".binary", out -> out.write(values.toBytes(Encoding.BIG_ENDIAN)));
            write(name + ".text", lines(values.toList()));
        }
        add("devices", Cost.NONE, "");
        add("generate", Cost.NONE, "--fft " + s.field.name() + " --target cuda");
        addForms("ntt", s.ntt(), 2, field + " a.$");
        addForms("poly add", s.each(0, 3), 3, field + " a.$ b.$");
        addForms("poly sub", s.each(0, 3), 3, field + " a.$ b.$");
        addForms("poly mul", s.ntt().times(6), 4, field + " a.$ b.$");
        addForms("poly div", s.each(1, 3), 2, field + " a.$ b.$");
        addForms("poly rem", s.each(1, 3), 3, field + " a.$ b.$");
        addForms("poly eval", s.each(1, 1), 1, field + " --at 5 a.$");
        addForms("eval", s.each(2, 3), 3, field + " a*b+a*x a=a.$ b=b.$");

        boolean isWide = s.field.equals(Bn254.FR);
        String function = field + (isWide ? " --function poseidon" : "");
        String tree = function + " --columns " + (isWide ? 2 : WIDTH);
        Cost hashes = s.each(isWide ? 300 : 70, 2);
        addForms("hash", hashes, isWide ? 1.5 : 2, function + (isWide ? " --inputs 2" : "") + " a.$");
        addForms("merkle open", hashes.times(3), 1, tree + " --index 0 a.$");
        addForms("merkle commit", hashes.times(3), 1, tree + " a.$");
        s.add("merkle-verify", start, () -> {
            if (Files.notExists(folder.resolve("root"))) {
                run("merkle commit" + tree + " a.text -o root");
                run("merkle open" + tree + " --index 0 a.text -o opening");
            }
            return run("merkle verify" + tree + " --rows " + s.length / (isWide ? 2 : WIDTH) + " root opening");
        });
        if (!isWide) {
            write("air", """
                    {"field": "%s", "columns": ["c"], "public": [], "constraints": ["is_transition * (c[1] - 3 * c)"]}""".formatted(s.field.name()));
            write(
                    "trace",
                    lines(s.scope
                            .powers(s.field.one(), s.field.element(3), s.length)
                            .toList()));
            // Three trees of twice the rows, and FRI's, at three permutations for each row.
            add("stark prove", s.each(8 * 3 * 1100, 64).plus(text("trace")), "air trace stark");
            add("stark verify", Cost.onHost(100 * 100 * 110), "air stark --rows any");
            write("machine", """
                    {"field": "%s", "tables": [{"name": "t", "columns": ["a"], "fixed": ["c"], "constraints": ["a - c"]}]}""".formatted(s.field.name()));
            write(
                    "t.fixed.csv",
                    lines(s.scope
                            .powers(s.field.one(), s.field.element(3), s.length)
                            .toList()));
            add("stark setup", s.each(2 * 2 * 1100, 16).plus(text("t.fixed.csv")), "machine . key");
        }
    }

    void onPoints() {
        PrimeField field = Bls12381.FR;
        FieldVector scalars = s.vector(field, 1);
        PointVector points = s.scope.multiples(Bls12381.G1.generator(), s.vector(field, 2));
        PointVector few = points.slice(0, s.length / 8);
        Map.of("p", points, "few", few).forEach((name, some) -> {
            write(name + ".binary", out -> out.write(some.toBytes(Encoding.BIG_ENDIAN)));
            write(name + ".text", lines(some.toList()));
        });
        write("a.binary", out -> out.write(scalars.toBytes(Encoding.BIG_ENDIAN)));
        write("a.text", lines(scalars.toList()));
        addForms("msm", s.each(1000 + PointCalls.msm(s.length, field.bits()), 2), 4, "--curve bls12-381-g1 p.$ a.$");
        addForms(
                "ec-fft",
                s.each(1000 + PointCalls.SCALING * Sample.log2(few.length()) / 2, 4)
                        .times(1.0 / 8),
                1,
                "--curve bls12-381-g1 few.$");
        addForms(
                "fk20",
                s.each(2 * 6 * 32 + 2 * PointCalls.SCALING * Sample.log2(s.length), 0),
                1,
                "--insecure-secret 5 --coset-size " + Math.min(COSET, s.length / 2) + " a.$");

        int blobs = (int) Math.max(1, s.length >> 11);
        Cost forEachBlob = new Cost(blobs * EthereumKzg.FIELD_ELEMENTS_PER_BLOB, 0, 0, 0);
        write(
                "blob",
                HexFormat.of()
                        .formatHex(s.scope
                                .random(field, EthereumKzg.FIELD_ELEMENTS_PER_BLOB, 1)
                                .toBytes(Encoding.BIG_ENDIAN)));
        add("kzg commit", forEachBlob.times(180), "blob ".repeat(blobs));
        add("kzg cells", forEachBlob.times(900), "blob ".repeat(blobs) + "-o cells");
        add("kzg verify", forEachBlob.times(70), "cells");
        add("kzg recover", forEachBlob.times(950), "cells");
        List<Point> keys = s.scope
                .multiples(Bls12381.G1.generator(), scalars.slice(0, few.length()))
                .toList();
        List<byte[]> messages = PairingCases.messages(new Random(1), keys.size(), keys.size());
        List<Point> signatures = HashToCurve.of(Bls12381.G2, Bls.CIPHERSUITE)
                .hashAll(s.scope, messages)
                .mul(scalars.slice(0, keys.size()))
                .toList();
        write(
                "signed",
                lines(IntStream.range(0, keys.size())
                        .mapToObj(i -> Stream.of(
                                        keys.get(i).toBytes(Encoding.ZCASH),
                                        messages.get(i),
                                        signatures.get(i).toBytes(Encoding.ZCASH))
                                .map(HexFormat.of()::formatHex)
                                .collect(Collectors.joining(" ")))
                        .toList()));
        add("bls verify", new Cost(16_500.0 * keys.size(), 0, 0, 0), "signed");
    }

    void onCircuits() {
        SquaringCircuit circuit = new SquaringCircuit(Bn254.FR, (int) s.length - 4, 1);
        write("r1cs", out -> out.write(circuit.r1cs()));
        write("wtns", out -> out.write(circuit.wtns(Bn254.FR.element(5))));
        write("ptau", out -> KnownCeremony.write(s.scope.engine(), Bn254.PAIRING, (int) Sample.log2(s.length), out));
        write("wasm", out -> out.write(Samples.wasm()));
        write("input", "{}");
        // A product in the field of G2 is three in that of G1.
        Cost msm = s.each(PointCalls.msm(s.length, Bn254.FR.bits()), 2);
        Cost scaling = s.each(PointCalls.SCALING, 4);
        add("wtns calculate", Cost.NONE, "wasm input calculated");
        add("wtns check", s.each(4, 8), "r1cs wtns");
        add("powersoftau prepare phase2", scaling.times(9 * Sample.log2(s.length)), "ptau prepared");
        add("groth16 setup", scaling.times(10), "r1cs ptau first");
        add("zkey contribute", scaling.times(2), "first groth16 -e survey");
        add("r1cs info", Cost.NONE, "r1cs");
        write("sym", "1,1,0,main.out\n");
        add("r1cs print", s.each(0, 100), "r1cs sym");
        add("r1cs export json", s.each(0, 100), "r1cs exported");
        add("wtns export json", s.each(0, 4), "wtns exported");
        add("powersoftau new", s.each(0, 12), "bn128 " + (int) Sample.log2(s.length) + " started");
        add("powersoftau contribute", scaling.times(8), "started contributed");
        add("powersoftau beacon", scaling.times(8), "contributed ended 00 10");
        add("powersoftau verify", msm.times(7).plus(scaling), "ended");
        add("zkey beacon", scaling.times(2), "groth16 final 00 10");
        add("zkey verify r1cs", scaling.times(10).plus(msm.times(5)), "r1cs ptau final");
        add("zkey verify init", msm.times(5), "first ptau final");
        add("plonk setup", msm.times(8), "r1cs ptau plonk");
        for (String system : List.of("groth16", "plonk")) {
            add(system + " prove", msm.times(system.equals("plonk") ? 12 : 8), system + " wtns proof public");
            add("zkey export verificationkey", Cost.NONE, system + " key");
            add("zkey export solidityverifier", Cost.NONE, system + " contract");
            add(system + " verify", Cost.onHost(40_000), "key public proof");
            add("zkey export soliditycalldata", Cost.NONE, "public proof");
        }
    }

    /** With text and with binary files, which hold so many elements for each of the sample's items. */
    private void addForms(String command, Cost work, double elements, String arguments) {
        double digits = elements
                * (double) s.length
                * s.field.primeField().modulus().toString().length();
        Cost bytes = s.transfer(elements * s.field.byteLength(Encoding.BIG_ENDIAN));
        for (String form : List.of("text", "binary")) {
            Cost files = form.equals("text")
                    ? Cost.onHost(digits / DIGITS_PER_PRODUCT / Workers.threads())
                            .plus(new Cost(0, 0, digits, 0))
                    : bytes;
            String line = command + " " + arguments.replace("$", form) + " --format " + form + " -o result";
            s.add(command.replace(' ', '-') + "/" + form, start.plus(work).plus(files), () -> run(line));
        }
    }

    private void add(String command, Cost work, String arguments) {
        s.add(command.replace(' ', '-'), start.plus(work), () -> run(command + " " + arguments));
    }

    private Cost text(String file) {
        return Cost.onHost((double) folder.resolve(file).toFile().length() / DIGITS_PER_PRODUCT / Workers.threads());
    }

    private boolean run(String line) {
        List<String> words = Stream.of(("fieldforge " + line + " --device "
                                + s.scope.engine().device().id())
                        .split(" +"))
                .toList();
        try {
            Process process = new ProcessBuilder(words)
                    .directory(folder.toFile())
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            String errors = process.errorReader(StandardCharsets.UTF_8).readAllAsString();
            if (process.onExit().join().exitValue() != 0) {
                throw new IllegalStateException("'" + line + "' failed: " + errors);
            }
            try (Stream<Path> files = Files.list(folder)) {
                files.forEach(file -> file.toFile().deleteOnExit());
            }
            return true;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String lines(List<?> items) {
        return items.stream().map(item -> item + "\n").collect(Collectors.joining());
    }

    private void write(String name, String text) {
        write(name, out -> out.write(text.getBytes(StandardCharsets.UTF_8)));
    }

    private void write(String name, Content content) {
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(folder.resolve(name)))) {
            content.writeTo(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
