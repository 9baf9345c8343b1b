package io.fieldforge.spark.internal;

import io.fieldforge.InvalidInputException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.URI;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;

/** A file that every executor can read by the same name, in any of Hadoop's file systems. It is equal to another until it changes. */
public record StoredFile(String name, String location, long length, long modified) implements Serializable {
    /** A name is a URL only if a slash follows its scheme, so that 11:00.hex is a plain name. */
    public static Path pathOf(String name) {
        if (name.isEmpty()) {
            throw new InvalidInputException("a file's name is empty");
        }
        return name.matches("[a-zA-Z][-+.a-zA-Z0-9]*:/.*") ? new Path(name) : new Path(null, null, name);
    }

    /** Hadoop's local checksums are passed by: it cannot form their names from one with a colon, and no other tool updates them. */
    public static FileSystem fileSystemOf(Path path, Configuration settings) throws IOException {
        FileSystem files = path.getFileSystem(settings);
        return files instanceof LocalFileSystem local ? local.getRawFileSystem() : files;
    }

    /** The file of that name, or else the files of that folder as {@link FolderListing} has them. */
    public static List<StoredFile> list(JavaSparkContext spark, String name) {
        try {
            Path path = pathOf(name);
            FileSystem files = fileSystemOf(path, spark.hadoopConfiguration());
            FileStatus status = files.getFileStatus(path);
            if (!status.isDirectory()) {
                return List.of(of(name, status));
            }
            String folder = name.replaceFirst("/*$", "/");
            List<StoredFile> found = FolderListing.files(folder, files.listStatus(path)).stream()
                    .map(each -> of(folder + each.getPath().getName(), each))
                    .toList();
            if (found.isEmpty()) {
                throw new InvalidInputException(name + ": the folder has no files");
            }
            return found;
        } catch (FileNotFoundException _) {
            throw new InvalidInputException(name + ": no such file or folder");
        } catch (IOException e) {
            throw new InvalidInputException(name + ": " + e.getMessage());
        }
    }

    public static StoredFile single(JavaSparkContext spark, String name) {
        StoredFile first = list(spark, name).getFirst();
        if (!first.name.equals(name)) {
            throw new InvalidInputException(name + ": it is a folder, and a file is needed");
        }
        return first;
    }

    /** Its path on this machine, if it is a local file. */
    public Optional<String> localPath() {
        URI uri = new Path(location).toUri();
        return "file".equals(uri.getScheme()) ? Optional.of(uri.getPath()) : Optional.empty();
    }

    /** What tasks need to open files. It is large, so it is sent once. */
    public static Broadcast<SerializableConfiguration> access(JavaSparkContext spark) {
        return spark.broadcast(new SerializableConfiguration(spark.hadoopConfiguration()));
    }

    public FSDataInputStream open(Broadcast<SerializableConfiguration> access) throws IOException {
        Path path = new Path(location);
        return fileSystemOf(path, access.value().value()).open(path);
    }

    /** Parses the content, mapped from a local copy that is gone afterwards. A refusal names this file. */
    public <T> T parse(Broadcast<SerializableConfiguration> access, Function<MemorySegment, T> parser) {
        try (InputStream content = open(access);
                FileChannel copy = FileChannel.open(
                        Files.createTempFile("fieldforge", ".bin"),
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE);
                Arena arena = Arena.ofShared()) {
            content.transferTo(Channels.newOutputStream(copy));
            return parser.apply(copy.map(FileChannel.MapMode.READ_ONLY, 0, copy.size(), arena));
        } catch (InvalidInputException e) {
            throw new InvalidInputException(name + ": " + e.getMessage());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static StoredFile of(String name, FileStatus status) {
        return new StoredFile(name, status.getPath().toString(), status.getLen(), status.getModificationTime());
    }
}
