package io.fieldforge.spi;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Writes a file so that it appears whole or not at all: first under a hidden name beside it, and then by renaming.
 * The content reaches the disk before the name does, so this holds after a power cut too.
 *
 * <p>A process that is killed leaves its hidden file behind. A writer holds a lock on its own, which the system gives up
 * when the process ends, so the next writer in that folder deletes those that nobody has locked.
 */
public final class AtomicFile {
    private static final String PREFIX = ".fieldforge-";
    private static final Set<PosixFilePermission> OWNER_ONLY = PosixFilePermissions.fromString("rw-------");
    private static final Pattern PARTIAL =
            Pattern.compile("\\.fieldforge-\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    /** Closing any channel of a file drops all of a process's locks on it, so these must not even be opened. */
    private static final Set<Path> IN_PROGRESS = ConcurrentHashMap.newKeySet();

    /** Writes the bytes of a file. */
    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    private AtomicFile() {}

    /** For an application, which may be ended by a signal in mid-write: deletes the hidden files of this process. */
    public static void abandonAll() {
        IN_PROGRESS.forEach(partial -> partial.toFile().delete());
    }

    /** Creates or replaces {@code target}, which must not be a link. A file that was there keeps its permissions. */
    public static void write(Path target, Content content) throws IOException {
        write(
                target,
                content,
                Files.exists(target) && hasPermissions(target) ? Files.getPosixFilePermissions(target) : null);
    }

    /** As {@link #write(Path, Content)}, for a file that no other user may read or change. */
    public static void writePrivately(Path target, Content content) throws IOException {
        write(target, content, hasPermissions(target) ? OWNER_ONLY : null);
    }

    private static boolean hasPermissions(Path file) {
        return file.getFileSystem().supportedFileAttributeViews().contains("posix");
    }

    private static void write(Path target, Content content, @Nullable Set<PosixFilePermission> permissions)
            throws IOException {
        Path partial = target.toAbsolutePath().resolveSibling(PREFIX + UUID.randomUUID());
        deleteAbandoned(Objects.requireNonNull(partial.getParent()));
        IN_PROGRESS.add(partial);

        // Whoever opens a file keeps it open, so it must have its permissions from the start.
        FileAttribute<?>[] attributes = permissions == null
                ? new FileAttribute<?>[0]
                : new FileAttribute<?>[] {PosixFilePermissions.asFileAttribute(OWNER_ONLY)};
        try (FileOutputStream out =
                new FileOutputStream(Files.createFile(partial, attributes).toFile())) {
            if (!isKeptByLock(out.getChannel(), partial)) {
                write(target, content, permissions);
                return;
            }

            if (permissions != null) {
                Files.setPosixFilePermissions(partial, permissions);
            }
            content.writeTo(out);
            out.getChannel().force(true);
            Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
            IN_PROGRESS.remove(partial);
        }
    }

    /** False if another writer took the file for abandoned in the moment before it was locked. */
    private static boolean isKeptByLock(FileChannel channel, Path partial) {
        try {
            return channel.tryLock() != null && Files.exists(partial);
        } catch (IOException _) {
            // This file system has no locks, so no other writer will get one and delete the file.
            return true;
        }
    }

    private static void deleteAbandoned(Path folder) {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, PREFIX + "*")) {
            for (Path file : files) {
                Path name = file.getFileName();
                if (PARTIAL.matcher(name.toString()).matches()
                        && IN_PROGRESS.stream().noneMatch(own -> own.endsWith(name))
                        && Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
                    deleteIfUnlocked(file);
                }
            }
        } catch (IOException | DirectoryIteratorException _) {
            // A folder can be writable without being readable.
        }
    }

    private static synchronized void deleteIfUnlocked(Path file) {
        try (FileChannel channel = FileChannel.open(file)) {
            if (channel.tryLock(0, Long.MAX_VALUE, true) != null) {
                Files.delete(file);
            }
        } catch (IOException _) {
            // It is another user's, or it is gone already.
        }
    }
}
