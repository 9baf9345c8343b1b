package io.fieldforge.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;

/** Public test vectors, from the folder FIELDFORGE_TEST_DATA, or else shared/data beside the checkout. */
public final class PublicVectors {
    private static final int MAX_CASE_CHARACTERS = 64 << 20;

    /** One of Ethereum's KZG cases. A null output means that the input must be refused. */
    public record KzgCase(
            String name, Map<?, ?> input, @Nullable Object output) {
        public byte[] bytes(String key) {
            return hex(Objects.requireNonNull(input.get(key), key));
        }

        public List<byte[]> byteArrays(String key) {
            return list(key).stream().map(PublicVectors::hex).toList();
        }

        public long[] longs(String key) {
            return list(key).stream()
                    .mapToLong(number -> ((Number) number).longValue())
                    .toArray();
        }

        public List<?> list(String key) {
            return (List<?>) Objects.requireNonNull(input.get(key), key);
        }
    }

    private PublicVectors() {}

    public static Path file(String name) {
        String folder = System.getenv("FIELDFORGE_TEST_DATA");
        Path file = (folder == null ? Machine.root().resolveSibling("shared/data") : Path.of(folder)).resolve(name);
        Machine.require(Files.exists(file), "the test vectors " + name);
        return file;
    }

    /** The folder of the archive NAME.tar.xz, unpacked under target/ on first use. */
    public static synchronized Path unpacked(String name) {
        Path archive = file(name + ".tar.xz");
        Path folder = Machine.root().resolve("target/test-data").resolve(name);
        try {
            if (!Files.exists(folder)) {
                Path partial = Files.createTempDirectory(Files.createDirectories(folder.getParent()), "partial");
                Machine.succeed(new ProcessBuilder("tar", "-xJf", archive.toString(), "-C", partial.toString()));
                Files.move(partial.resolve(name), folder);
            }
            return folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The folders of one suite's cases, in order of name. */
    public static List<Path> kzgSuite(String suite) {
        try (Stream<Path> cases = Files.list(unpacked("kzg-vectors").resolve("tests/" + suite + "/kzg-mainnet"))) {
            return cases.sorted().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static KzgCase kzgCase(Path folder) {
        Map<?, ?> data = document(folder.resolve("data.yaml"));
        return new KzgCase(
                folder.getFileName().toString(),
                (Map<?, ?>) Objects.requireNonNull(data.get("input")),
                data.get("output"));
    }

    /** A file of YAML or JSON. */
    public static Map<?, ?> document(Path file) {
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(MAX_CASE_CHARACTERS);
        try {
            return new Yaml(options).load(Files.readString(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The bytes of a string of hex digits, with or without 0x. */
    public static byte[] hex(Object text) {
        return HexFormat.of().parseHex(text.toString().replaceFirst("^0x", ""));
    }
}
