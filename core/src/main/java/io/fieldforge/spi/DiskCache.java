package io.fieldforge.spi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Keeps what is slow to build, in files named by the SHA-256 of a key. A file is SHA-256(name ‖ content) followed by
 * the content, and appears atomically. A damaged one is rebuilt, and a folder that cannot be written only costs time.
 */
public final class DiskCache {
    private static final System.Logger LOG = System.getLogger("io.fieldforge");
    private static final int DIGEST_BYTES = 32;

    private final Path directory;

    public DiskCache(Path directory) {
        this.directory = directory;
    }

    /** FIELDFORGE_CACHE, else fieldforge in XDG_CACHE_HOME, else ~/.cache/fieldforge. */
    public static Path defaultDirectory() {
        String own = System.getenv().getOrDefault("FIELDFORGE_CACHE", "");
        String shared = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
        if (!own.isEmpty()) {
            return Path.of(own);
        }
        return (shared.isEmpty() ? Path.of(System.getProperty("user.home"), ".cache") : Path.of(shared))
                .resolve("fieldforge");
    }

    /** The content under this key, which is built and kept if there is none. */
    public byte[] get(List<String> key, Supplier<byte[]> build) {
        return find(key).orElseGet(() -> {
            byte[] content = Waits.during("building tables, which are kept for later runs", build);
            put(key, content);
            return content;
        });
    }

    /** Where the content under this key is, or would be. */
    public Path file(List<String> key) {
        return directory.resolve(nameOf(key));
    }

    public Optional<byte[]> find(List<String> key) {
        String name = nameOf(key);
        try (InputStream file = Files.newInputStream(directory.resolve(name))) {
            byte[] checksum = file.readNBytes(DIGEST_BYTES);
            byte[] content = file.readAllBytes();
            if (Arrays.equals(checksum, digest(name, content))) {
                return Optional.of(content);
            }
            LOG.log(System.Logger.Level.INFO, "Rebuilding the damaged cache entry {0}", directory.resolve(name));
        } catch (IOException e) {
            LOG.log(System.Logger.Level.DEBUG, "Not in the cache: {0}", e);
        }
        return Optional.empty();
    }

    public void put(List<String> key, byte[] content) {
        String name = nameOf(key);
        try {
            // A user with no home has "?" for one, which must not become a folder.
            if (directory.startsWith("?")) {
                throw new NoSuchFileException("the home directory");
            }
            AtomicFile.writePrivately(Files.createDirectories(directory).resolve(name), file -> {
                file.write(digest(name, content));
                file.write(content);
            });
        } catch (IOException e) {
            LOG.log(
                    System.Logger.Level.INFO,
                    "Cannot cache in {0} ({1}); set FIELDFORGE_CACHE to start faster",
                    directory,
                    e);
        }
    }

    private static String nameOf(List<String> key) {
        return HexFormat.of().formatHex(digest(String.join("\0", key), new byte[0]));
    }

    private static byte[] digest(String text, byte[] content) {
        MessageDigest sha256 = sha256();
        sha256.update(text.getBytes(UTF_8));
        return sha256.digest(content);
    }

    public static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JVM has SHA-256", e);
        }
    }
}
