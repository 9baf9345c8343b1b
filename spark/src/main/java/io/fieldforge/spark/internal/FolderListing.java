package io.fieldforge.spark.internal;

import io.fieldforge.InvalidInputException;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;

/** Which entries of a folder are its files, and in what order. Nothing is left out in silence that could be a user's data. */
final class FolderListing {
    /** What Hadoop's committers, its checksums, Git and file browsers leave beside the data. */
    private static final Pattern MARKER = Pattern.compile(
            "_(SUCCESS|temporary|metadata|common_metadata|(started|committed)_.*)|\\..*\\.crc|.*_\\$folder\\$|\\.DS_Store|\\.git(keep|ignore)");

    private static final Pattern DIGITS = Pattern.compile("\\d+");

    /** A file's name has no number with more digits. */
    private static final int WIDEST_NUMBER = 255;

    private FolderListing() {}

    static List<FileStatus> files(String folder, FileStatus[] entries) {
        List<FileStatus> files = Stream.of(entries)
                .filter(entry -> !MARKER.matcher(nameOf(entry)).matches())
                .toList();
        for (FileStatus file : files) {
            if (file.isDirectory() || nameOf(file).matches("[._].*")) {
                throw new InvalidInputException(
                        "%s%s: %s is not read as a part of its folder; move it away, or name it by itself"
                                .formatted(folder, nameOf(file), file.isDirectory() ? "a subfolder" : "a hidden file"));
            }
        }
        UnaryOperator<String> key = areCodes(files) ? UnaryOperator.identity() : FolderListing::withWideNumbers;
        return files.stream()
                .map(file -> Map.entry(key.apply(nameOf(file)) + "\0" + nameOf(file), file))
                .sorted(Map.Entry.comparingByKey())
                .map(Map.Entry::getValue)
                .toList();
    }

    /** Names of one length with digits and letters in changing places, such as 09, 0a and 10, are in order as they are. */
    private static boolean areCodes(List<FileStatus> files) {
        return files.stream().map(file -> nameOf(file).length()).distinct().count() == 1
                && files.stream()
                                .map(file -> DIGITS.matcher(nameOf(file)).replaceAll("0"))
                                .distinct()
                                .count()
                        > 1;
    }

    /** With all numbers equally wide, the order of the texts is that of their values. */
    private static String withWideNumbers(String name) {
        return DIGITS.matcher(name)
                .replaceAll(number ->
                        "0".repeat(Math.max(0, WIDEST_NUMBER - number.group().length())) + number.group());
    }

    private static String nameOf(FileStatus file) {
        return file.getPath().getName();
    }
}
